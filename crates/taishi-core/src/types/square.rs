//! The 81 squares, and their names in each protocol.

use std::fmt;

use crate::macros::indexed;

indexed! {
    /// A square, named as in USI: `S7g` is file 7, rank `g`. Its index is 9 × file + rank.
    ///
    /// ```
    /// use taishi_core::{File, Rank, Square};
    ///
    /// assert_eq!((Square::S7g.file(), Square::S7g.rank()), (File::F7, Rank::G));
    /// assert_eq!(Square::S7g.to_string(), "7g");
    /// assert_eq!(Square::S7g.to_uci(), "c3");
    /// assert_eq!(Square::from_usi("5e"), Some(Square::at(File::F5, Rank::E)));
    /// ```
    Square {
        S1a, S1b, S1c, S1d, S1e, S1f, S1g, S1h, S1i,
        S2a, S2b, S2c, S2d, S2e, S2f, S2g, S2h, S2i,
        S3a, S3b, S3c, S3d, S3e, S3f, S3g, S3h, S3i,
        S4a, S4b, S4c, S4d, S4e, S4f, S4g, S4h, S4i,
        S5a, S5b, S5c, S5d, S5e, S5f, S5g, S5h, S5i,
        S6a, S6b, S6c, S6d, S6e, S6f, S6g, S6h, S6i,
        S7a, S7b, S7c, S7d, S7e, S7f, S7g, S7h, S7i,
        S8a, S8b, S8c, S8d, S8e, S8f, S8g, S8h, S8i,
        S9a, S9b, S9c, S9d, S9e, S9f, S9g, S9h, S9i,
    }
}

impl Square {
    /// The square on a file and a rank, both counted from 0, if it is on the board.
    #[inline]
    pub const fn new(file: usize, rank: usize) -> Option<Self> {
        if file < 9 && rank < 9 { Some(Self::ALL[9 * file + rank]) } else { None }
    }

    /// The square with this index. It skips the range check, which would otherwise be paid for every move generated.
    ///
    /// # Safety
    /// `index` must be below 81.
    #[inline(always)]
    pub(crate) const unsafe fn from_index_unchecked(index: u8) -> Self {
        debug_assert!(index < 81);
        // SAFETY: the enum is `repr(u8)` with the values 0 to 80.
        unsafe { std::mem::transmute(index) }
    }

    /// The number of king's steps to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> usize {
        let files = self.file().index().abs_diff(other.file().index());
        let ranks = self.rank().index().abs_diff(other.rank().index());
        files.max(ranks)
    }

    /// The square so many files and ranks away, if it is on the board. A coordinate that falls below
    /// zero wraps around to a huge one, which `new` refuses.
    pub(crate) const fn offset(self, files: isize, ranks: isize) -> Option<Self> {
        Self::new(
            self.file().index().wrapping_add_signed(files),
            self.rank().index().wrapping_add_signed(ranks),
        )
    }

    /// Reads a USI square such as `7g`.
    pub fn from_usi(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'1'..=b'9', rank @ b'a'..=b'i'] => {
                Self::new((file - b'1').into(), (rank - b'a').into())
            }
            _ => None,
        }
    }

    /// Reads a square as UCI and XBoard write it: `c3` is USI's `7g`.
    pub fn from_uci(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'a'..=b'i', rank @ b'1'..=b'9'] => {
                Self::new((b'i' - file).into(), (b'9' - rank).into())
            }
            _ => None,
        }
    }

    /// The square as UCI and XBoard write it.
    pub fn to_uci(self) -> String {
        let file = char::from(b'i' - self.file() as u8);
        let rank = 9 - self.rank().index();
        format!("{file}{rank}")
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file(), self.rank())
    }
}
