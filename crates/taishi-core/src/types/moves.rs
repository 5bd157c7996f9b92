//! A move, its packing into 16 bits, and its text.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use arrayvec::ArrayVec;

use crate::{Square, excerpt};

/// No position has more moves than this.
// Even if nothing blocked them, the pieces would have at most these moves, promotions included:
// rook and bishop 32 each, lances 22, knights 12, silvers 20, elephant 14, golds 12, king 8, pawns 54.
pub const MAX_MOVES: usize = 256;

/// A list of moves that needs no allocation.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move: two squares, and whether the piece promotes. It displays and parses as in USI.
///
/// ```
/// use taishi_core::{Move, Square};
///
/// let mv: Move = "8h2b+".parse()?;
/// assert_eq!((mv.from(), mv.to(), mv.is_promotion()), (Square::S8h, Square::S2b, true));
/// assert_eq!(mv.to_uci(), "b2h8+");
/// # Ok::<(), taishi_core::ParseMoveError>(())
/// ```
// Invariant: bits 0-6 hold the destination and bits 7-13 the origin, each the index of a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

const SQUARE_MASK: u16 = 0x7f;
const FROM_SHIFT: u32 = 7;
const PROMOTION_SHIFT: u32 = 14;
/// This bit keeps a move from being zero, so that an `Option<Move>` takes only two bytes too.
const ALWAYS_SET: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

/// Why a text is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseMoveError {
    /// The text drops a piece from the hand, as in standard shogi.
    #[error("{0} is a drop, and shō shōgi has none. Is this a standard shogi game?")]
    Drop(String),
    /// The text is not two squares and an optional `+`.
    #[error("'{text}' is not a move: expected two squares and an optional '+', as in {example}")]
    Malformed {
        /// What was read.
        text: String,
        /// A move in the expected notation.
        example: &'static str,
    },
}

impl Move {
    /// The move between two squares. Whether it is legal is for a position to say.
    #[inline(always)]
    pub fn new(from: Square, to: Square, promotion: bool) -> Self {
        let bits =
            to as u16 | (from as u16) << FROM_SHIFT | u16::from(promotion) << PROMOTION_SHIFT;
        Self(ALWAYS_SET | bits)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        // SAFETY: by the type's invariant these bits hold a square.
        unsafe { Square::from_index_unchecked((self.0.get() >> FROM_SHIFT & SQUARE_MASK) as u8) }
    }

    /// The square that the piece reaches.
    #[inline(always)]
    pub const fn to(self) -> Square {
        // SAFETY: by the type's invariant these bits hold a square.
        unsafe { Square::from_index_unchecked((self.0.get() & SQUARE_MASK) as u8) }
    }

    /// Whether the piece promotes.
    #[inline(always)]
    pub const fn is_promotion(self) -> bool {
        self.0.get() & (1 << PROMOTION_SHIFT) != 0
    }

    /// The move in 15 bits, for storage: destination + 128 × origin + 16384 × promotion.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get() & !ALWAYS_SET.get()
    }

    /// The inverse of [`to_bits`](Self::to_bits). It refuses bits that are no move, such as zero.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        let from = bits >> FROM_SHIFT & SQUARE_MASK;
        let to = bits & SQUARE_MASK;
        let is_a_move = from < 81 && to < 81 && from != to && bits < ALWAYS_SET.get();
        is_a_move.then(|| Self(ALWAYS_SET | bits))
    }

    /// Reads a move as UCI and XBoard write it, such as `c3c4`, `b2h8+` or `b4b3=`.
    pub fn from_uci(text: &str) -> Result<Self, ParseMoveError> {
        Self::parse(text, Square::from_uci, "c3c4")
    }

    /// The move as UCI and XBoard write it.
    pub fn to_uci(self) -> String {
        format!("{}{}{}", self.from().to_uci(), self.to().to_uci(), self.suffix())
    }

    fn suffix(self) -> &'static str {
        if self.is_promotion() { "+" } else { "" }
    }

    /// Reads a move in the notation whose squares `read_square` knows. An error shows the `example`.
    fn parse(
        text: &str,
        read_square: fn(&str) -> Option<Square>,
        example: &'static str,
    ) -> Result<Self, ParseMoveError> {
        // A drop is `P*5e` in USI, and `P@e5` in UCI.
        if matches!(text.as_bytes(), [_, b'*' | b'@', _, _]) {
            return Err(ParseMoveError::Drop(excerpt(text)));
        }
        Self::parse_board_move(text, read_square)
            .ok_or_else(|| ParseMoveError::Malformed { text: excerpt(text), example })
    }

    fn parse_board_move(text: &str, read_square: fn(&str) -> Option<Square>) -> Option<Self> {
        let from = read_square(text.get(..2)?)?;
        let to = read_square(text.get(2..4)?)?;
        let promotion = match text.get(4..)? {
            "" | "=" => false,
            "+" => true,
            _ => return None,
        };
        Some(Self::new(from, to, promotion))
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        Self::parse(text, Square::from_usi, "7g7f")
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.from(), self.to(), self.suffix())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
