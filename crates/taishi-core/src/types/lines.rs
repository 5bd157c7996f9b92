//! Files and ranks.

use std::fmt;

use crate::{Bitboard, Square};

macro_rules! lines {
    ($(#[$doc:meta])* $name:ident, $first:literal, $of:ident, $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum $name { $($variant),* }

        impl $name {
            /// All nine, in order of [`index`](Self::index).
            pub const ALL: [Self; 9] = [$(Self::$variant),*];


            /// From 0 to 8.
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The one that is as far from the other edge.
            pub const fn opposite(self) -> Self {
                Self::ALL[8 - self.index()]
            }
        }

        impl From<$name> for Bitboard {
            fn from(line: $name) -> Self {
                Square::ALL.into_iter().filter(|&square| square.$of() == line).collect()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                char::from($first + *self as u8).fmt(f)
            }
        }
    };
}

lines! {
    /// A file, as in USI: from `1`, on Black's right, to `9`.
    ///
    /// ```
    /// use taishi_core::{Bitboard, File, Rank, Square};
    ///
    /// assert_eq!(Square::at(File::F7, Rank::G), Square::S7g);
    /// assert_eq!(Square::S7g.file().opposite(), "3".parse()?);
    /// assert!(Bitboard::from(File::F7).contains(Square::S7a));
    /// # Ok::<(), taishi_core::ParseNameError>(())
    /// ```
    File, b'1', file, F1 F2 F3 F4 F5 F6 F7 F8 F9
}

lines! {
    /// A rank, as in USI: from `a`, White's back rank, to `i`.
    Rank, b'a', rank, A B C D E F G H I
}

impl Square {
    /// The file that it is on.
    #[inline(always)]
    pub const fn file(self) -> File {
        File::ALL[self.index() / 9]
    }

    /// The rank that it is on.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.index() % 9]
    }

    /// The square on a file and a rank.
    pub const fn at(file: File, rank: Rank) -> Self {
        Self::ALL[9 * file.index() + rank.index()]
    }
}
