//! A bitboard in one vector register.
//!
//! The compiler keeps a `u128` in two ordinary registers, which doubles the work and soon uses them all up.
//! Moving a bitboard into a vector register has a cost too, so only the attack map, which combines many
//! bitboards at once, gains from vector registers.

use std::ops::{BitAnd, BitOr};

use wide::u64x2;

use crate::{Bitboard, Color};

/// A bitboard as two lanes of 64 bits, the low half first. A shift may leave stray bits above the 81st,
/// which are dropped when it is turned back into a [`Bitboard`].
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
    /// The same as `<<` on a `u128`. Lanes shift separately, so the bits that cross between them are
    /// carried over by a second shift.
    #[inline(always)]
    fn shifted_up(self, bits: u32) -> Self {
        let [low, _] = self.0.to_array();
        let carried = u64x2::from([0, low]) >> (64 - bits);
        Self(self.0 << bits | carried)
    }

    /// The same as `>>` on a `u128`.
    #[inline(always)]
    fn shifted_down(self, bits: u32) -> Self {
        let [_, high] = self.0.to_array();
        let carried = u64x2::from([high, 0]) << (64 - bits);
        Self(self.0 >> bits | carried)
    }

    /// The squares one file to the left of these, and those one file to the right.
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
