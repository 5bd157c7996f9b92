//! Why self-play or training fails.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Differences, RecipeError};

/// Why self-play or training has failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// A file cannot be read or written, or does not hold what it should.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// The network or the checkpoint cannot be saved. The text names the file.
    #[error(transparent)]
    NotSaved(#[from] taishi_output::Error),
    /// The system refused the threads or the memory.
    #[error("{0}")]
    Resources(String),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// A file of games already has this seed, played with other settings.
    #[error(
        "{}: it has a run of seed {seed} with other settings: {differences}. Use another --seed, or another file",
        path.display()
    )]
    SeedHasOtherSettings { path: PathBuf, seed: u64, differences: Differences },
    /// A checkpoint was made from other games, or with another recipe.
    #[error("{}: it is from another run: {differences}. Use another checkpoint", path.display())]
    CheckpointOfAnotherRun { path: PathBuf, differences: Differences },
    #[error("the teacher's scores do not fit: {0}")]
    TeachersScores(&'static str),
    #[error("the files hold no position to train on")]
    NoPositions,
    #[error("a network of width {initial} cannot start one of width {wanted}")]
    InitialNetworkTooWide { initial: usize, wanted: usize },
    #[error("a network of format version 1 cannot hold a policy. Train it once without --policy")]
    NoRoomForPolicy,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn resources(cause: impl Display) -> Self {
        Self::Resources(cause.to_string())
    }
}

/// Names the file in an I/O error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T> InFile<T> for io::Result<T> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::in_file(path, cause))
    }
}
