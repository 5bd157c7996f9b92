//! The two players.

use std::fmt;
use std::ops::Not;

use crate::macros::indexed;

indexed! {
    /// One of the two players. `!color` is the other.
    Color {
        /// Sente: moves first, towards rank `a`, and is upper case in an SFEN.
        Black,
        /// Gote: moves second, towards rank `i`.
        White,
    }
}

impl Color {
    /// The name in lower case: `black` or `white`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}
