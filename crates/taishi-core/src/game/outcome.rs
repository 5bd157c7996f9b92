//! The result of a game: who won, and by which rule.
//!
//! A *royal* is a king or a prince, which is a promoted elephant.

use std::fmt;

use crate::Color;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// The winner, or none for a draw.
    pub winner: Option<Color>,
    /// The rule that ended the game.
    pub reason: Reason,
}

/// A rule that ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// The loser is in check and has no legal move.
    Checkmate,
    /// The loser has no legal move, though not in check.
    Stalemate,
    /// The loser's last royal has been taken.
    RoyalCaptured,
    /// A side has only a royal, and has had its last move. The game is drawn if both sides have only a royal.
    BareKing,
    /// A position occurred for the fourth time.
    Repetition,
    /// A position occurred for the fourth time, and the loser had checked with every move.
    PerpetualCheck,
    /// The game reached its limit of plies.
    MoveLimit,
}

impl Reason {
    /// A few lower-case words, such as `perpetual check`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::RoyalCaptured => "royal captured",
            Self::BareKing => "bare king",
            Self::Repetition => "repetition",
            Self::PerpetualCheck => "perpetual check",
            Self::MoveLimit => "move limit",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins: {}", self.reason.name()),
            None => write!(f, "Draw: {}", self.reason.name()),
        }
    }
}
