//! Why a match cannot be played or read.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use taishi_core::ParseRulesError;
use taishi_record::GameLineError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a match cannot be played or read. The text of each error includes its cause.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// A setting, an opening or a stored file is not valid. The sentence says why.
    #[error("{0}")]
    Invalid(String),
    /// An error in a part of a longer text, such as one engine's keys or one line of a file.
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Self> },
    /// A file or a folder cannot be read or written, or does not hold what it should.
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: Box<Self> },
    #[error("another match is running in {}. Give each shard its own folder", .0.display())]
    Claimed(PathBuf),
    /// The match cannot be resumed in this folder.
    #[error(
        "the match in {} was begun with other settings: {}. To resume it, give the earlier settings. To start a new match, give --out another folder",
        folder.display(),
        differences.join("; ")
    )]
    OtherSettings { folder: PathBuf, differences: Vec<String> },
    /// A folder's games cannot be pooled with those of the first folder.
    #[error(
        "{} is not part of the match in {}: {}. Report on each folder alone, or rate their games together with `taishi stats`",
        folder.display(),
        first.display(),
        differences.join("; ")
    )]
    OtherMatch { folder: PathBuf, first: PathBuf, differences: Vec<String> },
    #[error("the engine {name} cannot start: {cause}")]
    Engine { name: String, cause: String },
    /// The system refused the referees' threads.
    #[error("cannot play {count} games at once: {cause}")]
    Threads { count: usize, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Output(#[from] taishi_output::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    GameLine(#[from] GameLineError),
    #[error(transparent)]
    Rules(#[from] ParseRulesError),
}

impl Error {
    pub(crate) fn invalid(sentence: impl Display) -> Self {
        Self::Invalid(sentence.to_string())
    }

    pub(crate) fn at(self, place: impl Into<String>) -> Self {
        Self::At { place: place.into(), cause: Box::new(self) }
    }
}

/// Names the action and the file in an error.
pub(crate) trait OrCannot<T> {
    fn or_cannot(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> OrCannot<T> for Result<T, E> {
    fn or_cannot(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File {
            action,
            path: path.to_owned(),
            cause: Box::new(cause.into()),
        })
    }
}
