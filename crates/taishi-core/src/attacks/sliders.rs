//! Sliding attacks by kindergarten bitboards, whose two 18 KB tables are small enough to stay in the cache.
//!
//! A line (a file, a rank or a diagonal) has up to nine squares, and only the inner seven can block a slide.
//! Those seven bits, with the slider's place on the line, index a table. An entry holds the whole files (or
//! ranks) that the slider gets to, so one table serves every line, and masking with the line leaves the attacks.

use crate::attacks::geometry::{MAX_SLIDE, reach};
use crate::macros::table;
use crate::types::bitboard::{FILE_1, RANK_A};
use crate::{Bitboard, Color, File, Rank, Square};

/// The number of ways in which the seven inner squares of a line can be occupied.
const OCCUPANCIES: usize = 1 << 7;
/// A multiplication gathers the seven bits of a line's inner squares at the top of a `u64`, from this bit up.
const GATHER_SHIFT: u32 = 64 - 7;

/// A rank or a diagonal: a line with at most one square on each file.
#[derive(Clone, Copy)]
struct Line {
    squares: Bitboard,
    /// The line's squares on the seven inner files, in the form that [`without_first_file`] gives.
    inner_mask: u64,
    /// Multiplying by this gathers the squares of `inner_mask`, in file order, into the top seven bits.
    multiplier: u64,
}

/// The squares from file `2` on, shifted down. The seven inner files then fit the low 63 bits.
#[inline(always)]
const fn without_first_file(squares: Bitboard) -> u64 {
    (squares.bits() >> 9) as u64
}

impl Line {
    const NONE: Self = Self { squares: Bitboard::EMPTY, inner_mask: 0, multiplier: 0 };

    /// The line through a square that climbs `slope` ranks for each file, less that square itself.
    const fn through(square: Square, slope: isize) -> Self {
        let squares = reach(Color::Black, square, &[(1, slope), (-1, -slope)], MAX_SLIDE);
        let inner_mask = without_first_file(squares) & (u64::MAX >> 1);
        let mut multiplier = 0;
        let mut bit = 0;
        while bit < 63 {
            if inner_mask >> bit & 1 != 0 {
                // This term of the multiplier moves `bit` to the place of its file.
                let destination = GATHER_SHIFT + bit / 9;
                multiplier |= 1 << (destination - bit);
            }
            bit += 1;
        }
        Self { squares, inner_mask, multiplier }
    }

    /// The squares of this line that a slider on `from` attacks.
    #[inline(always)]
    fn attacks(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let blockers = without_first_file(occupied) & self.inner_mask;
        let occupancy = blockers.wrapping_mul(self.multiplier) >> GATHER_SHIFT;
        let (file, _) = COORDINATES[from.index()];
        FILES_REACHED[file.index()][occupancy as usize] & self.squares
    }
}

/// The three lines through a square that cross the files.
#[derive(Clone, Copy)]
struct Lines {
    rank: Line,
    rising: Line,
    falling: Line,
}

impl Lines {
    const NONE: Self = Self { rank: Line::NONE, rising: Line::NONE, falling: Line::NONE };
}

static LINES: [Lines; 81] = table!(Lines::NONE, |index| {
    let square = Square::ALL[index];
    Lines {
        rank: Line::through(square, 0),
        rising: Line::through(square, 1),
        falling: Line::through(square, -1),
    }
});

/// The other squares on each square's file.
static FILES: [Bitboard; 81] = table!(Bitboard::EMPTY, |index| {
    reach(Color::Black, Square::ALL[index], &[(0, 1), (0, -1)], MAX_SLIDE)
});

/// Each square's file and rank, which saves dividing by nine.
static COORDINATES: [(File, Rank); 81] =
    table!((File::F1, Rank::A), |index| (Square::ALL[index].file(), Square::ALL[index].rank()));

/// The whole files that a slide along a rank or a diagonal gets to, by its own file and the occupancy.
static FILES_REACHED: [[Bitboard; OCCUPANCIES]; 9] = reached_table(FILE_1, 9);
/// The whole ranks that a slide along a file gets to, by its own rank and the occupancy.
static RANKS_REACHED: [[Bitboard; OCCUPANCIES]; 9] = reached_table(RANK_A, 1);

/// Builds `FILES_REACHED` or `RANKS_REACHED`. A slide crosses *stripes*, which are files or ranks: stripe `n` is
/// `first_stripe << (spacing × n)`. In each direction it goes up to and including the first blocker.
const fn reached_table(first_stripe: u128, spacing: usize) -> [[Bitboard; OCCUPANCIES]; 9] {
    table!([Bitboard::EMPTY; OCCUPANCIES], |start| {
        table!(Bitboard::EMPTY, |occupancy| {
            // Bit `n` says that the line is blocked on stripe `n`. The slider does not block itself.
            let blockers = (occupancy << 1) & !(1 << start);
            let mut reached = 0;
            let mut stripe = start;
            while stripe < 8 && blockers >> stripe & 1 == 0 {
                stripe += 1;
                reached |= first_stripe << (spacing * stripe);
            }
            stripe = start;
            while stripe > 0 && blockers >> stripe & 1 == 0 {
                stripe -= 1;
                reached |= first_stripe << (spacing * stripe);
            }
            Bitboard::from_bits(reached)
        })
    })
}

/// The whole ranks that a slide from `from` along its file gets to.
#[inline(always)]
pub(crate) fn whole_ranks_reached(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = COORDINATES[from.index()];
    // A file's inner squares are already seven bits in a row, and they never straddle the two halves
    // of the `u128`.
    let first_inner_square = 9 * file.index() + 1;
    let occupancy = occupied.rest_of_half(first_inner_square) as usize % OCCUPANCIES;
    RANKS_REACHED[rank.index()][occupancy]
}

/// The squares that a rook on `from` attacks.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let along_rank = LINES[from.index()].rank.attacks(from, occupied);
    let along_file = whole_ranks_reached(from, occupied) & FILES[from.index()];
    along_rank | along_file
}

/// The squares that a bishop on `from` attacks.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let Lines { rising, falling, .. } = &LINES[from.index()];
    rising.attacks(from, occupied) | falling.attacks(from, occupied)
}
