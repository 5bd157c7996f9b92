use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use crate::macros::table;
use crate::{Color, Square};

/// A set of squares: bit 9 × file + rank of a `u128`. `a - b` is the set difference.
///
/// ```
/// use taishi_core::{Color, Position, Role, Square};
///
/// let rooks = Position::start().pieces(Color::Black, Role::Rook);
/// assert_eq!(rooks.into_iter().collect::<Vec<_>>(), [Square::S2h]);
/// ```
// Invariant: only the low 81 bits are ever set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(u128);

/// The bits of rank `a`: one square of each file.
pub const RANK_A: u128 = Bitboard::FULL.0 / 0x1ff;

// A load is faster than a 128-bit shift by a variable.
static SINGLE_SQUARES: [Bitboard; 81] = table!(Bitboard::EMPTY, |index| Bitboard(1 << index));

const FAR_RANKS: &[[Bitboard; 2]; 10] = &table!([Bitboard::EMPTY; 2], |count| {
    let ranks = RANK_A * ((1 << count) - 1);
    [Bitboard(ranks), Bitboard(ranks << (9 - count))]
});

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self((1 << 81) - 1);

    /// The squares of the low 81 bits.
    #[inline(always)]
    pub const fn from_bits(bits: u128) -> Self {
        Self(bits & Self::FULL.0)
    }

    /// The set as a number.
    #[inline(always)]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// The set of one square.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        SINGLE_SQUARES[square.index()]
    }

    /// The three ranks in which `color` promotes.
    #[inline(always)]
    pub const fn promotion_zone(color: Color) -> Self {
        Self::far_ranks(color, 3)
    }

    /// The `count` ranks furthest from `color`'s side.
    #[inline(always)]
    pub(crate) const fn far_ranks(color: Color, count: u32) -> Self {
        FAR_RANKS[count as usize][color.index()]
    }

    /// Whether the set has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has `square`.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.rest_of_half(square.index()) & 1 != 0
    }

    /// The bits from `index` to the end of its half, which is quicker than shifting the whole `u128`.
    #[inline(always)]
    pub(crate) const fn rest_of_half(self, index: usize) -> u64 {
        let half = if index < 64 { self.0 as u64 } else { (self.0 >> 64) as u64 };
        half >> (index % 64)
    }

    /// Whether the two sets share a square.
    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the set has two squares or more.
    #[inline(always)]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The square with the lowest index.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        // SAFETY: a bit is set, and by the type's invariant it is one of the low 81.
        Some(unsafe { Square::from_index_unchecked(self.0.trailing_zeros() as u8) })
    }

    /// `|` for constants.
    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Every square moved `ranks` ranks forward for `color`, if that is on the board.
    #[inline(always)]
    pub(crate) const fn advanced(self, color: Color, ranks: u32) -> Self {
        let staying = self.0 & !Self::far_ranks(color, ranks).0;
        // A branch on the colour would be mispredicted.
        Self(staying << ((2 * ranks * color.index() as u32) % 64) >> ranks)
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $op for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($bits)
            }
        }

        impl $assign for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::FULL ^ self
    }
}

/// The squares of a [`Bitboard`], in order of index.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() as usize, Some(self.0.len() as usize))
    }
}

impl ExactSizeIterator for Squares {}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}
