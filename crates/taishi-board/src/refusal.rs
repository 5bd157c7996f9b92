//! An error or a note as the page gets it.

use serde::Serialize;
use taishi_record::{Message, ReadError};

use crate::Error;

/// Why a request failed, or what it passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    /// All of it, in English.
    pub error: String,
    /// Its kind, by which the page translates it.
    pub code: &'static str,
    /// What the translation names.
    pub values: Vec<String>,
    /// The line of the file that it is about.
    pub line: Option<usize>,
    /// The move of a `position` command that it is about.
    pub r#move: Option<usize>,
}

impl From<Message> for Refusal {
    fn from(Message { code, values, move_number, text }: Message) -> Self {
        Self { error: text, code, values, line: None, r#move: move_number }
    }
}

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        let line = (error.line > 0).then_some(error.line);
        Self { error: error.to_string(), line, ..error.cause.into() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let message: Message = match error {
            Error::Record(error) => return error.into(),
            Error::Request(message) => message,
            Error::Game(error) => (&error).into(),
            Error::Position(error) => (&error).into(),
            Error::Setup(error) => (&error).into(),
            Error::Move(error) => (&error).into(),
            Error::Illegal(error) => (&error).into(),
            other => other.to_string().into(),
        };
        message.into()
    }
}
