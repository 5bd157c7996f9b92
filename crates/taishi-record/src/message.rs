//! What is wrong with a user's input, in a form that a front-end can translate.

use std::fmt;

use taishi_core::{IllegalMove, ParseGameError, ParseMoveError, SetupError, SfenError, Violation};

/// An error or a note. It displays as English. A front-end that speaks another language looks up
/// its own sentence by the `code`, and fills in the `values`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The kind of message, such as `not-a-move`. The kind `other` has its English as its only value.
    pub code: &'static str,
    /// The moves, numbers and names that fill the gaps in the English, in their order there.
    pub values: Vec<String>,
    /// Which move of a `position` command the message is about, counted from 1.
    pub move_number: Option<usize>,
    /// The whole message in English.
    pub text: String,
}

/// Makes a [`Message`] from its code, its English as for `format!`, and its values.
///
/// ```
/// let message = taishi_record::message!("not-a-move", "'{}' is not a move", "7g");
/// assert_eq!((message.to_string(), message.values), ("'7g' is not a move".into(), vec!["7g".into()]));
/// ```
#[macro_export]
macro_rules! message {
    ($code:literal, $english:literal $(, $value:expr)* $(,)?) => {
        $crate::Message {
            code: $code,
            values: vec![$($value.to_string()),*],
            move_number: None,
            text: format!($english $(, $value)*),
        }
    };
}

impl Message {
    /// Replaces the English, as for an error that wraps this one, and keeps the code and the values.
    pub fn worded(self, text: impl fmt::Display) -> Self {
        Self { text: text.to_string(), ..self }
    }

    /// The message that a move breaks a rule. It quotes the move as the user has `written` it.
    pub fn illegal(written: &str, violation: Violation) -> Self {
        let code = match violation {
            Violation::NoRoyal => "game-over",
            Violation::WrongSide(_) => "wrong-side",
            Violation::CannotPromote(_) | Violation::OutsideZone => "cannot-promote",
            Violation::MustPromote(_) => "must-promote",
            Violation::ExposesRoyal => "exposes-royal",
            _ => "cannot-move",
        };
        Self::new(code, &[&written], &format_args!("{written} is illegal: {violation}"))
    }

    fn new(code: &'static str, values: &[&dyn fmt::Display], text: &dyn fmt::Display) -> Self {
        let values = values.iter().map(ToString::to_string).collect();
        Self { code, values, move_number: None, text: text.to_string() }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Message {}

impl From<String> for Message {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::new("other", &[&text], &text)
    }
}

impl From<&SetupError> for Message {
    fn from(error: &SetupError) -> Self {
        match error {
            SetupError::TooMany { kind, limit, .. } => {
                Self::new("too-many-pieces", &[kind, limit], error)
            }
            SetupError::Stuck { square, .. } => Self::new("stuck-piece", &[square], error),
            SetupError::SharedSquare(square) => Self::new("shared-square", &[square], error),
            SetupError::NoRoyal => Self::new("no-royal", &[], error),
        }
    }
}

impl From<&SfenError> for Message {
    fn from(error: &SfenError) -> Self {
        match error {
            SfenError::Empty | SfenError::Trailing(_) => Self::new("bad-position", &[], error),
            SfenError::RankCount(ranks) => Self::new("rank-count", &[ranks], error),
            SfenError::RankWidth { files, .. } => Self::new("rank-width", &[files], error),
            SfenError::UnknownPiece { symbol, .. } => Self::new("not-a-piece", &[symbol], error),
            SfenError::MissingSide | SfenError::UnknownSide(_) => Self::new("bad-side", &[], error),
            SfenError::PiecesInHand(hand) => Self::new("pieces-in-hand", &[hand], error),
            SfenError::MoveNumber(_) => Self::new("bad-move-number", &[], error),
            SfenError::Impossible(error) => error.into(),
        }
    }
}

impl From<&ParseMoveError> for Message {
    fn from(error: &ParseMoveError) -> Self {
        match error {
            ParseMoveError::Drop(text) => Self::new("drop", &[text], error),
            ParseMoveError::Malformed { text, .. } => Self::new("not-a-move", &[text], error),
        }
    }
}

impl From<&IllegalMove> for Message {
    fn from(error: &IllegalMove) -> Self {
        Self::illegal(&error.mv.to_string(), error.violation)
    }
}

impl From<&ParseGameError> for Message {
    fn from(whole: &ParseGameError) -> Self {
        let (move_number, cause) = match whole {
            ParseGameError::NoStart { .. } | ParseGameError::NoMovesKeyword(_) => {
                (None, Self::new("bad-position", &[], whole))
            }
            ParseGameError::Position { error, .. } => (None, error.into()),
            ParseGameError::Unreadable { number, error } => (Some(*number), error.into()),
            ParseGameError::Illegal { number, text, error } => {
                (Some(*number), Self::illegal(text, error.violation))
            }
        };
        Self { move_number, ..cause.worded(whole) }
    }
}
