//! What can be known from an empty board. The compiler builds these tables, so start-up is free.

use crate::macros::table;
use crate::{Bitboard, Color, Role, Square};

/// Files aside and ranks forward.
type Step = (isize, isize);

const STRAIGHT: &[Step] = &[(0, 1), (0, -1), (1, 0), (-1, 0)];
const DIAGONAL: &[Step] = &[(1, 1), (-1, 1), (1, -1), (-1, -1)];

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

const fn reach_table(color: Color, steps: &[Step], range: isize) -> BySquare {
    table!(Bitboard::EMPTY, |from| reach(color, Square::ALL[from], steps, range))
}

/// The moves that are not slides, by colour, role and square.
pub(crate) static STEPS: [[BySquare; 11]; 2] = table!([NONE; 11], |color| {
    table!(NONE, |role| reach_table(Color::ALL[color], steps_of(Role::ALL[role]), 1))
});

/// The squares straight ahead, by colour and square.
pub(crate) static AHEAD: [BySquare; 2] =
    table!(NONE, |color| reach_table(Color::ALL[color], &[(0, 1)], 8));

/// Where a role may stand without promoting, by colour and role.
pub(crate) static HABITABLE: [[Bitboard; 11]; 2] = table!([Bitboard::EMPTY; 11], |color| {
    table!(Bitboard::EMPTY, |role| {
        let dead_ranks = match Role::ALL[role] {
            Role::Pawn | Role::Lance => 1,
            Role::Knight => 2,
            _ => 0,
        };
        Bitboard::from_bits(!Bitboard::far_ranks(Color::ALL[color], dead_ranks).bits())
    })
});

/// Where a move from a square may end in promotion, by colour and square.
pub(crate) static PROMOTION_TARGETS: [BySquare; 2] = table!(NONE, |color| {
    let zone = Bitboard::promotion_zone(Color::ALL[color]);
    table!(zone, |from| if zone.contains(Square::ALL[from]) { Bitboard::FULL } else { zone })
});

/// The squares from which each way of moving could attack some target, were the board empty.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Origins {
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
        bishops: reach(Color::Black, Square::ALL[square], DIAGONAL, 8),
        rooks: reach(Color::Black, Square::ALL[square], STRAIGHT, 8),
    })
});

/// The same for a square together with its neighbours: all that can hinder a royal there.
pub(crate) static ZONE_ORIGINS: [[Origins; 81]; 2] = table!([Origins::NONE; 81], |color| {
    table!(Origins::NONE, |square| {
        let mut origins = ORIGINS[color][square];
        let mut neighbours = STEPS[color][Role::Royal.index()][square];
        while let Some(neighbour) = neighbours.first() {
            origins = origins.union(ORIGINS[color][neighbour.index()]);
            neighbours = Bitboard::from_bits(neighbours.bits() & (neighbours.bits() - 1));
        }
        origins
    })
});

/// The squares strictly between two squares that share a line.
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
