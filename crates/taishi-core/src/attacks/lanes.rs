//! A bitboard in one vector register. The compiler keeps a `u128` in two ordinary ones, which
//! doubles the work and soon runs out of them. Only the attack map does enough at once to gain.

use std::ops::{BitAnd, BitOr};

use wide::u64x2;

use crate::{Bitboard, Color};

#[derive(Clone, Copy, Default)]
pub(super) struct Lanes(u64x2);

impl From<Bitboard> for Lanes {
    #[inline(always)]
    fn from(squares: Bitboard) -> Self {
        Self(bytemuck::cast(squares.bits()))
    }
}

impl From<Lanes> for Bitboard {
    #[inline(always)]
    fn from(lanes: Lanes) -> Self {
        Self::from_bits(bytemuck::cast((lanes & Self::FULL.into()).0))
    }
}

impl Lanes {
    #[inline(always)]
    fn shifted_up(self, bits: u32) -> Self {
        let low = u64x2::from([0, self.0.to_array()[0]]);
        Self(self.0 << bits | low >> (64 - bits))
    }

    #[inline(always)]
    fn shifted_down(self, bits: u32) -> Self {
        let high = u64x2::from([self.0.to_array()[1], 0]);
        Self(self.0 >> bits | high << (64 - bits))
    }

    /// The squares to the left of these, and those to the right.
    #[inline(always)]
    pub(super) fn beside(self) -> [Self; 2] {
        [self.shifted_up(9), self.shifted_down(9)]
    }

    /// As [`Bitboard::advanced`].
    #[inline(always)]
    pub(super) fn advanced(self, color: Color, ranks: u32) -> Self {
        let staying = Self(self.0 & !Self::from(Bitboard::far_ranks(color, ranks)).0);
        match color {
            Color::Black => staying.shifted_down(ranks),
            Color::White => staying.shifted_up(ranks),
        }
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
