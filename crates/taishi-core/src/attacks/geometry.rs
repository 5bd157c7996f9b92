//! Tables of what can be known from an empty board. The compiler builds them, so start-up is free.
//!
//! A *role* is a way of moving, which several kinds of piece may share. A *royal* is a king or a prince.

use crate::macros::table;
use crate::{Bitboard, Color, Role, Square};

/// A direction as its owner sees it: `(files aside, ranks forward)`.
type Step = (isize, isize);

const STRAIGHT: &[Step] = &[(0, 1), (0, -1), (1, 0), (-1, 0)];
const DIAGONAL: &[Step] = &[(1, 1), (-1, 1), (1, -1), (-1, -1)];

/// The longest slide, from one edge of the board to the other.
pub(crate) const MAX_SLIDE: isize = 8;

/// A role's moves other than its slides.
const fn steps_of(role: Role) -> &'static [Step] {
    match role {
        Role::Lance | Role::Bishop | Role::Rook => &[],
        Role::Pawn => &[(0, 1)],
        Role::Knight => &[(1, 2), (-1, 2)],
        Role::Silver => &[(0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1)],
        Role::Gold => &[(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1)],
        Role::Elephant => &[(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (1, -1), (-1, -1)],
        Role::Royal => &[(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (0, -1)],
        Role::Horse => STRAIGHT,
        Role::Dragon => DIAGONAL,
    }
}

/// The squares that `steps` reach from `from` when each is repeated up to `range` times.
pub(crate) const fn reach(color: Color, from: Square, steps: &[Step], range: isize) -> Bitboard {
    let forward = if matches!(color, Color::Black) { -1 } else { 1 };
    let mut reached = Bitboard::EMPTY;
    let mut index = 0;
    while index < steps.len() {
        let (aside, ahead) = steps[index];
        let mut distance = 1;
        while distance <= range {
            if let Some(to) = from.offset(aside * distance, ahead * forward * distance) {
                reached = reached.union(Bitboard::of(to));
            }
            distance += 1;
        }
        index += 1;
    }
    reached
}

type BySquare = [Bitboard; 81];
const NONE: BySquare = [Bitboard::EMPTY; 81];

/// The [`reach`] of each square.
const fn reach_table(color: Color, steps: &[Step], range: isize) -> BySquare {
    table!(Bitboard::EMPTY, |from| reach(color, Square::ALL[from], steps, range))
}

/// The moves that are not slides, by colour, role and square.
pub(crate) static STEPS: [[BySquare; 11]; 2] = table!([NONE; 11], |color| {
    table!(NONE, |role| reach_table(Color::ALL[color], steps_of(Role::ALL[role]), 1))
});

/// The squares straight ahead, by colour and square.
pub(crate) static AHEAD: [BySquare; 2] =
    table!(NONE, |color| reach_table(Color::ALL[color], &[(0, 1)], MAX_SLIDE));

/// The squares from which a piece could still move, by colour and role. On any other square a pawn, lance or
/// knight would have no move left, so it must promote to go there.
pub(crate) static LIVE_SQUARES: [[Bitboard; 11]; 2] = table!([Bitboard::EMPTY; 11], |color| {
    table!(Bitboard::EMPTY, |role| {
        let dead_ranks = match Role::ALL[role] {
            Role::Pawn | Role::Lance => 1,
            Role::Knight => 2,
            _ => 0,
        };
        let dead_squares = Bitboard::far_ranks(Color::ALL[color], dead_ranks);
        Bitboard::from_bits(!dead_squares.bits())
    })
});

/// The destinations at which a piece may promote, by its colour and the square that it leaves.
/// A move that starts in the promotion zone may promote wherever it ends.
pub(crate) static PROMOTION_TARGETS: [BySquare; 2] = table!(NONE, |color| {
    let zone = Bitboard::promotion_zone(Color::ALL[color]);
    table!(zone, |from| if zone.contains(Square::ALL[from]) { Bitboard::FULL } else { zone })
});

/// The squares from which a target could be attacked on an empty board, for each way of moving. Most pieces
/// stand on none of these squares, and need no closer look. The four sets fill one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Origins {
    /// The adjacent squares, and the two from which a knight jumps to the target.
    pub(crate) steppers: Bitboard,
    pub(crate) lances: Bitboard,
    pub(crate) bishops: Bitboard,
    pub(crate) rooks: Bitboard,
}

impl Origins {
    const NONE: Self = Self {
        steppers: Bitboard::EMPTY,
        lances: Bitboard::EMPTY,
        bishops: Bitboard::EMPTY,
        rooks: Bitboard::EMPTY,
    };

    const fn union(self, other: Self) -> Self {
        Self {
            steppers: self.steppers.union(other.steppers),
            lances: self.lances.union(other.lances),
            bishops: self.bishops.union(other.bishops),
            rooks: self.rooks.union(other.rooks),
        }
    }
}

/// Where attacks on a square can come from, by the defender's colour and the square.
pub(crate) static ORIGINS: [[Origins; 81]; 2] = table!([Origins::NONE; 81], |color| {
    table!(Origins::NONE, |square| Origins {
        steppers: STEPS[color][Role::Royal.index()][square]
            .union(STEPS[color][Role::Knight.index()][square]),
        lances: AHEAD[color][square],
        bishops: reach(Color::Black, Square::ALL[square], DIAGONAL, MAX_SLIDE),
        rooks: reach(Color::Black, Square::ALL[square], STRAIGHT, MAX_SLIDE),
    })
});

/// The [`ORIGINS`] of a square and of its eight neighbours together. Only from these can a piece check a royal
/// on that square, pin a piece to it, or take away one of its escape squares.
pub(crate) static KING_RING_ORIGINS: [[Origins; 81]; 2] = table!([Origins::NONE; 81], |color| {
    table!(Origins::NONE, |square| {
        let mut origins = ORIGINS[color][square];
        let mut neighbours = STEPS[color][Role::Royal.index()][square];
        while let Some(neighbour) = neighbours.first() {
            origins = origins.union(ORIGINS[color][neighbour.index()]);
            neighbours = neighbours.without_first();
        }
        origins
    })
});

/// The squares strictly between two squares, or none if they share no line.
pub(crate) static BETWEEN: [BySquare; 81] = table!(NONE, |from| {
    let mut row = NONE;
    let directions = steps_of(Role::Royal);
    let mut index = 0;
    while index < directions.len() {
        let (files, ranks) = directions[index];
        let mut passed = Bitboard::EMPTY;
        let mut square = Square::ALL[from];
        while let Some(next) = square.offset(files, ranks) {
            row[next.index()] = passed;
            passed = passed.union(Bitboard::of(next));
            square = next;
        }
        index += 1;
    }
    row
});
