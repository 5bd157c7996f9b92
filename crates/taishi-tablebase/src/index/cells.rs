//! A set of the positions of one slab, so that 81 of them are stepped back at once.

use std::ops::{BitAndAssign, BitOrAssign, SubAssign};

use taishi_core::{Bitboard, Color, RANK_A, Role, Square, attacks};

use crate::Value;
use crate::index::placement::Placement;
use crate::index::slab::Slab;

/// For each square of Black's king, squares of White's.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(16))]
pub(crate) struct Cells(pub(crate) [Bitboard; 81]);

impl Cells {
    pub(crate) const EMPTY: Self = Self([Bitboard::EMPTY; 81]);

    /// The positions that a table holds: those in which the mover cannot take the last royal.
    pub(crate) fn legal(placement: &Placement, mover: Color) -> Self {
        let (free, mut cells) = (!placement.occupied(), Self::EMPTY);
        for black in free {
            cells.0[black.index()] = free - Bitboard::of(black);
        }
        cells -= &Self::checked(placement, !mover);
        cells
    }

    /// Where `color` is in check.
    pub(crate) fn checked(placement: &Placement, color: Color) -> Self {
        if placement.prince(color).is_some() {
            return Self::EMPTY;
        }
        let mut cells = Self(Square::ALL.map(|king| attacks::steps(color, Role::Royal, king)));
        for attacker in placement.of(!color) {
            let (role, from) = (attacker.role, attacker.square);
            for king in attacks::of(!color, role, from, placement.occupied()) {
                // The attacker's own king may stand in the way.
                let others = !attacks::between(from, king);
                match color {
                    Color::Black => cells.0[king.index()] |= others,
                    Color::White => others
                        .into_iter()
                        .for_each(|black| cells.0[black.index()] |= Bitboard::of(king)),
                }
            }
        }
        cells
    }

    pub(crate) fn complement(&self) -> Self {
        Self(self.0.map(|row| !row))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|row| row.is_empty())
    }

    /// The set, if it has anything.
    pub(crate) fn boxed(self) -> Option<Box<Self>> {
        (!self.is_empty()).then(|| Box::new(self))
    }

    /// Gives these positions a value.
    pub(crate) fn mark(&self, slab: &mut Slab, value: Value) {
        for (values, &row) in slab.iter_mut().zip(&self.0) {
            row.into_iter().for_each(|white| values[white.index()] = value);
        }
    }

    /// Adds the positions from which a step of `color`'s king leads into `targets`.
    pub(crate) fn add_king_steps(&mut self, color: Color, targets: &Self) {
        match color {
            Color::Black => {
                for black in Square::ALL.into_iter().filter(|to| !targets.0[to.index()].is_empty())
                {
                    let row = targets.0[black.index()];
                    let origins = attacks::steps(color, Role::Royal, black);
                    origins.into_iter().for_each(|from| self.0[from.index()] |= row);
                }
            }
            Color::White => {
                self.0.iter_mut().zip(&targets.0).for_each(|(row, &to)| *row |= neighbours(to));
            }
        }
    }

    /// Adds those of `targets` in which neither king stands on `path`.
    pub(crate) fn add_unblocked(&mut self, targets: &Self, path: Bitboard) {
        let mut kept = [Bitboard::EMPTY; 7];
        path.into_iter().zip(&mut kept).for_each(|(black, row)| *row = self.0[black.index()]);
        self.0.iter_mut().zip(&targets.0).for_each(|(row, &target)| *row |= target - path);
        path.into_iter().zip(kept).for_each(|(black, row)| self.0[black.index()] = row);
    }

    /// Adds the mirror image of `other`.
    pub(crate) fn add_mirrored(&mut self, other: &Self) {
        for black in Square::ALL {
            self.0[black.mirrored().index()] |= other.0[black.index()].mirrored();
        }
    }
}

/// The squares that are a king's step from any of these.
#[inline]
fn neighbours(squares: Bitboard) -> Bitboard {
    let bits = squares.bits();
    let along_the_file = (bits & !RANK_A) >> 1 | (bits & !(RANK_A << 8)) << 1;
    let column = bits | along_the_file;
    Bitboard::from_bits(along_the_file | column << 9 | column >> 9)
}

macro_rules! row_by_row {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator<&Cells> for Cells {
            #[inline]
            fn $method(&mut self, other: &Self) {
                self.0.iter_mut().zip(&other.0).for_each(|(row, &other)| row.$method(other));
            }
        }
    )*};
}

row_by_row!(BitAndAssign bitand_assign, BitOrAssign bitor_assign, SubAssign sub_assign);
