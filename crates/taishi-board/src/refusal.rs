//! An error or a warning, in the form that the page receives.

use serde::Serialize;
use taishi_record::{Message, ReadError};

use crate::Error;

/// The reason why a request failed, or a warning about input that was skipped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    /// The whole message, in English.
    pub error: String,
    /// The code by which the page looks up the message's translation.
    pub code: &'static str,
    /// The values to insert into the translation.
    pub values: Vec<String>,
    /// The number of the file's line that the message is about.
    pub line: Option<usize>,
    /// The number of the move, in a `position` command, that the message is about.
    pub r#move: Option<usize>,
}

impl From<Message> for Refusal {
    fn from(Message { code, values, move_number, text }: Message) -> Self {
        Self { error: text, code, values, line: None, r#move: move_number }
    }
}

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        // Line 0 means that the error belongs to no particular line of the file.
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
