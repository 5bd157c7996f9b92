//! The engine's errors.

use taishi_core::{Color, Rules};
use taishi_search::{NetworkError, ResourceError};

/// Why the engine cannot do as it is asked. After an error, the engine is unchanged.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("unknown option '{0}'")]
    UnknownOption(String),
    #[error("option {name}: {cause}")]
    OptionValue { name: String, cause: String },
    #[error("cannot read {name}: {cause}")]
    File { name: String, cause: std::io::Error },
    #[error("cannot load the network {name}: {cause}")]
    Network { name: String, cause: NetworkError },
    #[error("cannot load the book {name}: {cause}")]
    Book { name: String, cause: String },
    #[error(
        "the book's scores are for the preset {own}, and would be false under {wanted}. Start another book"
    )]
    BookPreset { own: Rules, wanted: Rules },
    #[error(transparent)]
    Tables(#[from] taishi_tablebase::Error),
    #[error(transparent)]
    Resources(#[from] ResourceError),
    #[error(
        "{0} is in check already, with the other side to move, so its royal could simply be taken. Is it {0}'s move?"
    )]
    DefenderInCheck(Color),
    /// The caller stopped work that has no partial answer.
    #[error("it was stopped")]
    Stopped,
}
