//! Files and ranks.

use std::fmt;

use crate::Square;
use crate::macros::indexed;

indexed! {
    /// A file, as in USI: from `1`, on Black's right, to `9`.
    File { F1, F2, F3, F4, F5, F6, F7, F8, F9 }
}

indexed! {
    /// A rank, as in USI: from `a`, White's back rank, to `i`.
    Rank { A, B, C, D, E, F, G, H, I }
}

/// Gives `File` or `Rank` its `opposite`, and displays it as one character, counted from `$first_symbol`.
macro_rules! impl_line {
    ($name:ident, $first_symbol:literal) => {
        impl $name {
            /// The file or rank that is as far from the other edge of the board.
            pub const fn opposite(self) -> Self {
                Self::ALL[8 - self.index()]
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                char::from($first_symbol + *self as u8).fmt(f)
            }
        }
    };
}

impl_line!(File, b'1');
impl_line!(Rank, b'a');

impl Square {
    /// The file that the square is on.
    #[inline(always)]
    pub const fn file(self) -> File {
        File::ALL[self.index() / 9]
    }

    /// The rank that the square is on.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.index() % 9]
    }

    /// The square on a file and a rank.
    pub const fn at(file: File, rank: Rank) -> Self {
        Self::ALL[9 * file.index() + rank.index()]
    }
}
