//! A set of the positions of one slab. The set is held as bitboards, so that one operation can undo
//! a move in 81 positions at once.

use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use taishi_core::{Bitboard, Color, RANK_A, Role, Square, attacks};

use crate::Value;
use crate::index::placement::Placement;
use crate::index::slab::Slab;

/// The most squares that a sliding move passes over.
const LONGEST_PATH: usize = 7;

#[derive(Clone, PartialEq, Eq)]
#[repr(align(16))]
pub(crate) struct PositionSet {
    /// For each square of Black's king, the squares of White's king.
    pub(crate) rows: [Bitboard; 81],
}

impl PositionSet {
    pub(crate) const EMPTY: Self = Self { rows: [Bitboard::EMPTY; 81] };

    /// The positions that a table holds: each king is on a free square, and the mover cannot take
    /// the opponent's last royal.
    pub(crate) fn legal(placement: &Placement, mover: Color) -> Self {
        let free = !placement.occupied();
        let mut legal = Self::EMPTY;
        for black in free {
            legal.rows[black.index()] = free - Bitboard::of(black);
        }
        legal -= &Self::checked(placement, !mover);
        legal
    }

    /// The positions in which `color` is in check.
    pub(crate) fn checked(placement: &Placement, color: Color) -> Self {
        // A side with two royals is never in check.
        if placement.prince(color).is_some() {
            return Self::EMPTY;
        }
        let kings_adjoin = Square::ALL.map(|king| attacks::steps(color, Role::Royal, king));
        let mut checked = Self { rows: kings_adjoin };
        for attacker in placement.of(!color) {
            let from = attacker.square;
            for king in attacks::of(!color, attacker.role, from, placement.occupied()) {
                // The king is in check unless the attacker's own king blocks the line.
                let other_kings = !attacks::between(from, king);
                match color {
                    Color::Black => checked.rows[king.index()] |= other_kings,
                    Color::White => {
                        for black in other_kings {
                            checked.rows[black.index()] |= Bitboard::of(king);
                        }
                    }
                }
            }
        }
        checked
    }

    pub(crate) fn complement(&self) -> Self {
        Self { rows: self.rows.map(|row| !row) }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.iter().all(|row| row.is_empty())
    }

    pub(crate) fn into_sparse(self) -> SparseSet {
        (!self.is_empty()).then(|| Box::new(self))
    }

    /// Gives each of these positions of a slab the same value.
    pub(crate) fn assign(&self, slab: &mut Slab, value: Value) {
        for (values, &row) in slab.iter_mut().zip(&self.rows) {
            for white in row {
                values[white.index()] = value;
            }
        }
    }

    /// Adds the positions from which a step of `color`'s king leads into `targets`.
    pub(crate) fn add_king_steps(&mut self, color: Color, targets: &Self) {
        match color {
            // A step of Black's king leads from one row to another.
            Color::Black => {
                for (to, &target_row) in Square::ALL.into_iter().zip(&targets.rows) {
                    if target_row.is_empty() {
                        continue;
                    }
                    for from in attacks::steps(color, Role::Royal, to) {
                        self.rows[from.index()] |= target_row;
                    }
                }
            }
            // A step of White's king stays within its row.
            Color::White => {
                for (row, &target_row) in self.rows.iter_mut().zip(&targets.rows) {
                    *row |= king_steps_from(target_row);
                }
            }
        }
    }

    /// Adds those of `targets` in which neither king stands on `path`.
    pub(crate) fn add_unblocked(&mut self, targets: &Self, path: Bitboard) {
        // The rows in which Black's king blocks must not change. Saving and restoring those few
        // rows leaves the main loop without a branch.
        let mut saved_rows = [Bitboard::EMPTY; LONGEST_PATH];
        for (black, saved) in path.into_iter().zip(&mut saved_rows) {
            *saved = self.rows[black.index()];
        }
        for (row, &target_row) in self.rows.iter_mut().zip(&targets.rows) {
            *row |= target_row - path;
        }
        for (black, saved) in path.into_iter().zip(saved_rows) {
            self.rows[black.index()] = saved;
        }
    }

    /// Adds the mirror image of `other`.
    pub(crate) fn add_mirrored(&mut self, other: &Self) {
        for black in Square::ALL {
            self.rows[black.mirrored().index()] |= other.rows[black.index()].mirrored();
        }
    }
}

/// A set that is `None` when it is empty. The solver keeps some for every slab, and most are empty.
pub(crate) type SparseSet = Option<Box<PositionSet>>;

/// The squares that are a king's step from any of these. A shift by 1 changes the rank, and one by
/// 9 the file.
#[inline]
fn king_steps_from(squares: Bitboard) -> Bitboard {
    const RANK_I: u128 = RANK_A << 8;
    let bits = squares.bits();
    let up_or_down = (bits & !RANK_A) >> 1 | (bits & !RANK_I) << 1;
    let column = bits | up_or_down;
    Bitboard::from_bits(up_or_down | column << 9 | column >> 9)
}

/// Implements the operators of sets, by applying each to every row.
macro_rules! row_by_row {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator<&PositionSet> for PositionSet {
            #[inline]
            fn $method(&mut self, other: &Self) {
                for (row, &other_row) in self.rows.iter_mut().zip(&other.rows) {
                    row.$method(other_row);
                }
            }
        }
    )*};
}

row_by_row!(BitAndAssign bitand_assign, BitOrAssign bitor_assign, SubAssign sub_assign);
