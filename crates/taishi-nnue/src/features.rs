//! The network's inputs. Each side sees every piece twice: on its square, and at its offset from
//! that side's king. Offsets let what is learned about one king's shelter serve on all squares.

use taishi_core::{Color, Kind, Position, Role, Square};

/// Ours or theirs, by role.
const PIECES: usize = 2 * Role::ALL.len();
/// Offsets from -8 to 8 fall in bands, which are wider far from the king.
const BANDS: [u8; 17] = [0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 10];
pub(crate) const CELLS: usize = 81 + 11 * 11;

/// The number of inputs.
pub const FEATURES: usize = PIECES * CELLS;

/// The two cells of a square, by side, by the square of that side's king, and by square.
/// The board is turned to face the side, and mirrored to keep its king on one half.
static CELLS_OF: [[[[u8; 2]; 81]; 81]; 2] = {
    let mut table = [[[[0; 2]; 81]; 81]; 2];
    let mut index = 0;
    while index < 2 * 81 * 81 {
        let (side, anchor, square) = (index / (81 * 81), index / 81 % 81, index % 81);
        let (king, piece) = if side == 0 { (anchor, square) } else { (80 - anchor, 80 - square) };
        let (king_file, file) =
            if king / 9 > 4 { (8 - king / 9, 8 - piece / 9) } else { (king / 9, piece / 9) };
        let offset = 11 * BANDS[8 + file - king_file] + BANDS[8 + piece % 9 - king % 9];
        table[side][anchor][square] = [(9 * file + piece % 9) as u8, 81 + offset];
        index += 1;
    }
    table
};

/// The pairs of inputs that are for one piece on adjoining cells, the lower first.
pub fn neighbours() -> impl Iterator<Item = [usize; 2]> {
    let grids = (0..PIECES).flat_map(|piece| [(piece * CELLS, 9), (piece * CELLS + 81, 11)]);
    grids.flat_map(|(first, side)| {
        (0..side * side).flat_map(move |cell| {
            let along_the_file = (cell % side + 1 < side).then_some(1);
            let along_the_rank = (cell / side + 1 < side).then_some(side);
            along_the_file
                .into_iter()
                .chain(along_the_rank)
                .map(move |step| [first + cell, first + cell + step])
        })
    })
}

/// The board as one side sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    /// The side's king, or its prince once the king has gone.
    anchor: Square,
}

impl Perspective {
    /// How `side` sees a position.
    #[inline(always)]
    pub fn new(position: &Position, side: Color) -> Self {
        let mut royals = position.pieces(side, Role::Royal).into_iter();
        let first = royals.next().unwrap_or(Square::S5e);
        let is_king = position.kind_at(first) == Some(Kind::King);
        Self::around(side, if is_king { first } else { royals.next().unwrap_or(first) })
    }

    /// The view from a known king.
    #[inline(always)]
    pub const fn around(side: Color, anchor: Square) -> Self {
        Self { side, anchor }
    }

    /// The square that offsets are taken from.
    pub const fn anchor(self) -> Square {
        self.anchor
    }

    /// Each square's two cells: one of 81 on the board, and a later one by its offset from the anchor.
    #[inline(always)]
    pub(crate) fn cells(self) -> &'static [[u8; 2]; 81] {
        &CELLS_OF[self.side.index()][self.anchor.index()]
    }

    /// The two inputs that a piece turns on.
    #[inline(always)]
    pub fn features(self, owner: Color, role: Role, square: Square) -> [usize; 2] {
        let piece = usize::from(owner != self.side) * Role::ALL.len() + role.index();
        let [on_board, by_king] = self.cells()[square.index()];
        [piece * CELLS + usize::from(on_board), piece * CELLS + usize::from(by_king)]
    }
}
