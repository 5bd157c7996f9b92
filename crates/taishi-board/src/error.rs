//! Why a request is refused.

use taishi_core::{
    IllegalMove, ParseGameError, ParseMoveError, ParseNameError, ParseRulesError, SetupError,
    SfenError,
};
use taishi_record::{Message, ReadError};

/// The reason why a request failed. The page receives the error as a [`Refusal`](crate::Refusal).
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each case only wraps an error that explains itself")]
pub enum Error {
    /// The request is malformed, or exceeds a limit.
    #[error(transparent)]
    Request(#[from] Message),
    #[error("the request's JSON is wrong: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Record(#[from] ReadError),
    #[error(transparent)]
    Game(#[from] ParseGameError),
    #[error(transparent)]
    Position(#[from] SfenError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Rules(#[from] ParseRulesError),
    #[error(transparent)]
    Name(#[from] ParseNameError),
    #[error(transparent)]
    Move(#[from] ParseMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    Engine(#[from] taishi_engine::Error),
}
