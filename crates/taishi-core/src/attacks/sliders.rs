//! Sliding attacks from two 18 KB tables, small enough to stay in the cache.
//!
//! A line has nine squares, and only the inner seven can block. Those seven bits index a table
//! of whole files (or ranks) that the slider reaches, and masking with the line leaves its moves.

use crate::attacks::geometry::reach;
use crate::macros::table;
use crate::{Bitboard, Color, File, Rank, Square};

/// A rank or a diagonal: a line with at most one square on each file.
#[derive(Clone, Copy)]
struct Line {
    squares: Bitboard,
    /// The line's squares on the seven inner files, which fit 63 bits once the edge is shifted out.
    inner: u64,
    /// Multiplying by this gathers those squares, in file order, into the top seven bits.
    gather: u64,
}

impl Line {
    const NONE: Self = Self { squares: Bitboard::EMPTY, inner: 0, gather: 0 };

    const fn through(square: Square, slope: isize) -> Self {
        let squares = reach(Color::Black, square, &[(1, slope), (-1, -slope)], 8);
        let inner = (squares.bits() >> 9) as u64 & (u64::MAX >> 1);
        let mut gather = 0;
        let mut bit = 0;
        while bit < 63 {
            if inner >> bit & 1 != 0 {
                gather |= 1 << (57 + bit / 9 - bit);
            }
            bit += 1;
        }
        Self { squares, inner, gather }
    }

    #[inline(always)]
    fn attacks(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let blockers = (occupied.bits() >> 9) as u64 & self.inner;
        let index = blockers.wrapping_mul(self.gather) >> 57;
        FILES_REACHED[COORDINATES[from.index()].0.index()][index as usize] & self.squares
    }
}

/// The rank and the two diagonals through each square.
static LINES: [[Line; 3]; 81] = table!([Line::NONE; 3], |square| {
    let square = Square::ALL[square];
    [Line::through(square, 0), Line::through(square, 1), Line::through(square, -1)]
});

static FILES: [Bitboard; 81] = table!(Bitboard::EMPTY, |square| reach(
    Color::Black,
    Square::ALL[square],
    &[(0, 1), (0, -1)],
    8
));

/// Each square's file and rank, which saves dividing by nine.
static COORDINATES: [(File, Rank); 81] =
    table!((File::F1, Rank::A), |square| (Square::ALL[square].file(), Square::ALL[square].rank()));

/// For a slider at each place on a line and each set of inner blockers: the union of `unit`,
/// moved by `stride` bits a place, over the places that it reaches.
const fn reached_table(unit: u128, stride: usize) -> [[Bitboard; 128]; 9] {
    table!([Bitboard::EMPTY; 128], |place| {
        table!(Bitboard::EMPTY, |inner| {
            let blockers = inner << 1;
            let mut bits = 0;
            let mut up = place;
            while up < 8 && (up == place || blockers >> up & 1 == 0) {
                up += 1;
                bits |= unit << (stride * up);
            }
            let mut down = place;
            while down > 0 && (down == place || blockers >> down & 1 == 0) {
                down -= 1;
                bits |= unit << (stride * down);
            }
            Bitboard::from_bits(bits)
        })
    })
}

static FILES_REACHED: [[Bitboard; 128]; 9] = reached_table(0x1ff, 9);
static RANKS_REACHED: [[Bitboard; 128]; 9] =
    reached_table(Bitboard::far_ranks(Color::Black, 1).bits(), 1);

/// The whole ranks that a slide along the file reaches.
#[inline(always)]
pub(crate) fn ranks_reached(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = COORDINATES[from.index()];
    // No file's inner squares straddle the two halves of the `u128`.
    RANKS_REACHED[rank.index()][occupied.rest_of_half(9 * file.index() + 1) as usize % 128]
}

/// The squares that a rook on `from` attacks.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    LINES[from.index()][0].attacks(from, occupied)
        | (ranks_reached(from, occupied) & FILES[from.index()])
}

/// The squares that a bishop on `from` attacks.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let [_, rising, falling] = &LINES[from.index()];
    rising.attacks(from, occupied) | falling.attacks(from, occupied)
}
