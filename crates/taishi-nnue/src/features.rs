//! The network's features: which inputs a piece turns on.
//!
//! Each side has its own perspective, in which the board is turned to face that side, and mirrored if need be to
//! keep its king on files 1 to 5. A piece turns on two features in each perspective: one for its square, and one
//! for its offset from that side's king. Offsets let what is learned about one king's shelter apply wherever the
//! king stands.
//!
//! The squares and the offsets are both called *cells*, and a feature's index is
//! `CELLS × piece + cell`, where `piece` counts our 11 roles and then theirs.
//!
//! A *role* is a way of moving, which several kinds of piece may share. A *royal* is a king or a prince, which
//! is a promoted elephant.

use taishi_core::{Color, Kind, Position, Role, Square};

/// A piece is ours or theirs, and has a role.
const PIECES: usize = 2 * Role::ALL.len();

/// The bands into which a distance in files or in ranks is sorted.
const BANDS: usize = 11;
/// The band of each distance from -8 to 8. Far from the king, several distances share a band.
const BAND_OF_DISTANCE: [u8; 17] = [0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 10];

/// The cells that stand for squares. They come first.
pub(crate) const BOARD_CELLS: usize = 81;
/// The cells that stand for offsets from the king: a band of files and a band of ranks.
pub(crate) const OFFSET_CELLS: usize = BANDS * BANDS;
pub(crate) const CELLS: usize = BOARD_CELLS + OFFSET_CELLS;

/// The number of features in one perspective.
pub const FEATURES: usize = PIECES * CELLS;

/// Offsets depend on the king's exact square, so each square of each side's king is a king bucket.
/// Unlike those of most engines, the buckets all share one set of weights.
pub(crate) const KING_BUCKETS: usize = 2 * 81;

/// The two cells of a square in some perspective.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    /// The cell of the square itself, which is below `BOARD_CELLS`.
    pub(crate) on_board: u8,
    /// The cell of its offset from the king, which is in `BOARD_CELLS..CELLS`.
    pub(crate) from_king: u8,
}

impl Cells {
    const fn new(side: Color, mut king: Square, mut square: Square) -> Self {
        const MIDDLE_FILE: usize = 4;
        if matches!(side, Color::White) {
            king = king.flipped();
            square = square.flipped();
        }
        if king.file().index() > MIDDLE_FILE {
            king = king.mirrored();
            square = square.mirrored();
        }
        let file_band = BAND_OF_DISTANCE[8 + square.file().index() - king.file().index()];
        let rank_band = BAND_OF_DISTANCE[8 + square.rank().index() - king.rank().index()];
        Self {
            on_board: square.index() as u8,
            from_king: BOARD_CELLS as u8 + BANDS as u8 * file_band + rank_band,
        }
    }
}

/// The cells of each square, by side, by the square of that side's king, and by square.
static CELLS_OF: [[[Cells; 81]; 81]; 2] = {
    let mut table = [[[Cells { on_board: 0, from_king: 0 }; 81]; 81]; 2];
    let mut index = 0;
    while index < 2 * 81 * 81 {
        let side = index / (81 * 81);
        let king = index / 81 % 81;
        let square = index % 81;
        table[side][king][square] =
            Cells::new(Color::ALL[side], Square::ALL[king], Square::ALL[square]);
        index += 1;
    }
    table
};

/// Each pair of features that stand for the same piece on adjoining cells, the lower index first.
/// The trainer pulls the weights of such a pair towards each other.
pub fn neighbours() -> impl Iterator<Item = [usize; 2]> {
    (0..PIECES).flat_map(|piece| {
        let squares = neighbours_in_grid(piece * CELLS, 9);
        let offsets = neighbours_in_grid(piece * CELLS + BOARD_CELLS, BANDS);
        squares.chain(offsets)
    })
}

/// The adjoining pairs in a grid of `width` × `width` features that is numbered file by file.
fn neighbours_in_grid(first_feature: usize, width: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..width * width).flat_map(move |cell| {
        let feature = first_feature + cell;
        let (file, rank) = (cell / width, cell % width);
        let with_next_rank = (rank + 1 < width).then_some([feature, feature + 1]);
        let with_next_file = (file + 1 < width).then_some([feature, feature + width]);
        with_next_rank.into_iter().chain(with_next_file)
    })
}

/// The board as one side sees it, from the square of its king.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    king: Square,
}

impl Perspective {
    /// How `side` sees a position. If the side's king has been taken, offsets are measured from its prince. If
    /// the side has no royal at all, they are measured from the centre.
    #[inline(always)]
    pub fn new(position: &Position, side: Color) -> Self {
        let mut royals = position.pieces(side, Role::Royal).into_iter();
        let first = royals.next().unwrap_or(Square::S5e);
        // If the first royal is the prince, then a second one can only be the king.
        let is_king = position.kind_at(first) == Some(Kind::King);
        let king = if is_king { first } else { royals.next().unwrap_or(first) };
        Self::around(side, king)
    }

    /// How `side` would see the board if its king stood on `king`.
    #[inline(always)]
    pub const fn around(side: Color, king: Square) -> Self {
        Self { side, king }
    }

    /// The square that offsets are taken from.
    pub const fn king(self) -> Square {
        self.king
    }

    /// The index of the king bucket, which is below `KING_BUCKETS`. While the bucket stays the same, so do the
    /// features of unmoved pieces.
    #[inline(always)]
    pub(crate) const fn king_bucket(self) -> usize {
        81 * self.side.index() + self.king.index()
    }

    /// The cells of each square.
    #[inline(always)]
    pub(crate) fn cells(self) -> &'static [Cells; 81] {
        &CELLS_OF[self.side.index()][self.king.index()]
    }

    /// The two features that a piece turns on: that of its square, and that of its offset.
    #[inline(always)]
    pub fn features(self, owner: Color, role: Role, square: Square) -> [usize; 2] {
        let piece = usize::from(owner != self.side) * Role::ALL.len() + role.index();
        let Cells { on_board, from_king } = self.cells()[square.index()];
        [piece * CELLS + usize::from(on_board), piece * CELLS + usize::from(from_king)]
    }
}
