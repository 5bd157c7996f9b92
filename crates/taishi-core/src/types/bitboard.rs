//! Sets of squares.
//!
//! The 81 squares are the low bits of a `u128`, and each file is nine bits in a row. So a step along
//! a file is a shift by 1, and a step to the next file is a shift by 9.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use crate::macros::table;
use crate::{Color, Square};

/// A set of squares, in which a square is bit 9 × file + rank of a `u128`.
///
/// `&`, `|` and `^` work as usual, `!a` is the rest of the board, and `a - b` is the set difference.
///
/// ```
/// use taishi_core::{Color, Position, Role, Square};
///
/// let rooks = Position::start().pieces(Color::Black, Role::Rook);
/// assert_eq!(rooks.into_iter().collect::<Vec<_>>(), [Square::S2h]);
///
/// let generals = Position::start().by_role(Role::Gold) | Position::start().by_role(Role::Silver);
/// let white_generals = generals - Position::start().by_color(Color::Black);
/// assert_eq!(white_generals.len(), 4);
/// assert!(white_generals.contains(Square::S4a));
/// ```
// Invariant: only the low 81 bits are ever set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(u128);

/// The bits of rank `a`, which are the lowest bit of each file: 2^0 + 2^9 + … + 2^72.
/// Multiplying a pattern of nine bits by this repeats it on every file.
pub const RANK_A: u128 = Bitboard::FULL.0 / FILE_1;

/// The bits of file `1`.
pub(crate) const FILE_1: u128 = 0x1ff;

/// The set of each single square. A load is faster than a 128-bit shift by a variable.
static SINGLE_SQUARES: [Bitboard; 81] = table!(Bitboard::EMPTY, |index| Bitboard(1 << index));

/// The ranks furthest from a side, by their number and by that side's colour.
const FAR_RANKS: &[[Bitboard; 2]; 10] = &table!([Bitboard::EMPTY; 2], |count| {
    let from_rank_a = RANK_A * ((1 << count) - 1);
    let up_to_rank_i = from_rank_a << (9 - count);
    [Bitboard(from_rank_a), Bitboard(up_to_rank_i)]
});

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self((1 << 81) - 1);

    /// The set that a number stands for. Any bits above the low 81 are dropped.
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

    /// The bits from `index` to the end of the 64-bit half that it lies in, shifted down to bit 0.
    /// This is quicker than shifting the whole `u128`.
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
        !self.without_first().is_empty()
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

    /// The set without its [first](Self::first) square.
    #[inline(always)]
    pub(crate) const fn without_first(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// The same as `|`, which a `const fn` cannot call.
    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Every square moved `ranks` ranks forward for `color`. Those that would leave the board are dropped.
    #[inline(always)]
    pub(crate) const fn advanced(self, color: Color, ranks: u32) -> Self {
        let staying = self.0 & !Self::far_ranks(color, ranks).0;
        // Black moves down by `ranks` bits, and White moves up. A branch on the colour would be
        // mispredicted, so White first goes up by twice as much, and then both go down. The `% 64`
        // changes nothing, but tells the compiler that the shift is a short one.
        let up = (2 * ranks * color.index() as u32) % 64;
        Self(staying << up >> ranks)
    }
}

/// Implements an operator and its assigning form, such as `&` and `&=`, from a formula on the bits.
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
pub struct Squares {
    remaining: Bitboard,
}

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.remaining.first()?;
        self.remaining = self.remaining.without_first();
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.remaining.len() as usize;
        (len, Some(len))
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
        Squares { remaining: self }
    }
}
