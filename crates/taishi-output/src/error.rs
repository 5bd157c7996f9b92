//! Why an output cannot be written.

use std::io;
use std::path::{Path, PathBuf};

use crate::Shortfall;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an output cannot be written. The text of each error includes its cause.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// The system refused to write, use or remove a file.
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    /// The system refused to write to a stream or a temporary file, which have no path.
    #[error("cannot {action}: {cause}")]
    Stream { action: &'static str, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Our own checks refuse a file, as they do one that is read-only.
    #[error("cannot {action} {}: {reason}", path.display())]
    Unsuitable { action: &'static str, path: PathBuf, reason: &'static str },
    #[error("another process is working on {}", .0.display())]
    Claimed(PathBuf),
    #[error(
        "{} is also an input ({}), and would lose what it holds. Write to another file",
        output.display(),
        input.display()
    )]
    IsInput { output: PathBuf, input: PathBuf },
    #[error("standard output is also an input ({}). Write to another file", input.display())]
    StdoutIsInput { input: PathBuf },
    #[error("{} is left as it was, because {shortfall}", path.display())]
    Incomplete { path: PathBuf, shortfall: Shortfall },
    #[error("{} has been changed by another program, and is left as that made it", .0.display())]
    ChangedMeanwhile(PathBuf),
    /// A finished result could not take its place, and has been kept in another file.
    #[error("{cause}. This result is in {}", kept_in.display())]
    Rescued { kept_in: PathBuf, cause: Box<Self> },
    /// A numbered file is in the way. The user did not name it, so it is not replaced.
    #[error(
        "a KIF file holds one game, so one would go to {}, which exists already. Choose another name",
        .0.display()
    )]
    NumberedFileExists(PathBuf),
    /// A game does not fit its format, or a part of a book cannot be read back.
    #[error("{0}")]
    Contents(String),
}

impl Error {
    /// The kind of the system's error, if this is one. A closed pipe shows here, for example.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::File { cause, .. } | Self::Stream { cause, .. } | Self::Io(cause) => {
                Some(cause.kind())
            }
            _ => None,
        }
    }

    pub(crate) fn cannot(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self::File { action, path: path.to_owned(), cause }
    }

    pub(crate) fn unsuitable(action: &'static str, path: &Path, reason: &'static str) -> Self {
        Self::Unsuitable { action, path: path.to_owned(), reason }
    }
}

/// Names the action and the file in an I/O error.
pub(crate) trait OrCannot<T> {
    fn or_cannot(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> OrCannot<T> for io::Result<T> {
    fn or_cannot(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::cannot(action, path, cause))
    }
}
