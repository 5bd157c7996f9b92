//! Why a table cannot be made or used.

use std::path::Path;

use taishi_core::Rules;

use crate::{MAX_PIECES, Material};

/// Why a table cannot be made or used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// The system refused to read or write.
    #[error("{path}: {cause}")]
    System { path: String, cause: String },
    /// The file is damaged, truncated, or not the table that its name says.
    #[error("{path} cannot be used: {cause}. `taishi tables build` makes it again")]
    Unusable { path: String, cause: String },
    /// A capture or a promotion leads to a table that is not there.
    #[error("there is no usable table {name}, and another leads to it")]
    Missing { name: String },
    /// The folder has tables, but lacks those that a game's preset needs.
    #[error(
        "{folder} lacks tables for the preset {rules}. Make them with: taishi tables build {folder} --rules {rules}"
    )]
    OtherPreset { folder: String, rules: Rules },
    /// The file is intact, but a value in it contradicts the rules.
    #[error("{path} is wrong at {sfen}: {cause}")]
    Wrong { path: String, sfen: String, cause: String },
    #[error("{0} has more than the {MAX_PIECES} pieces that a table can hold")]
    TooManyPieces(Material),
    #[error("the system refused the memory for {0}")]
    Memory(Material),
}

impl Error {
    pub(crate) fn system(path: &Path, cause: &dyn std::error::Error) -> Self {
        Self::System { path: path.display().to_string(), cause: cause.to_string() }
    }

    pub(crate) fn unusable(path: &Path, cause: impl Into<String>) -> Self {
        Self::Unusable { path: path.display().to_string(), cause: cause.into() }
    }
}
