//! The files that a command reads, and so must not overwrite.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Error, Result};

/// A set of input files. Each file is recognised under any name or link.
#[derive(Default)]
pub struct Inputs {
    /// Files are grouped by length, so that few have to be opened to see whether a file is one of them.
    files_by_length: HashMap<u64, Vec<PathBuf>>,
    reads_stdin: bool,
}

impl Inputs {
    /// Adds a file, if there is one of that name. `-` is standard input.
    pub fn with(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        self.reads_stdin |= path == Path::new("-");
        // Only an ordinary file can be lost by being overwritten.
        if let Ok(metadata) = path.metadata()
            && metadata.is_file()
        {
            self.files_by_length.entry(metadata.len()).or_default().push(path.to_owned());
        }
        self
    }

    /// If an open file is one of the inputs, under any name or link, returns that input's path.
    pub(crate) fn find_open(&self, file: &Handle) -> Option<&Path> {
        let metadata = file.as_file().metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        if self.reads_stdin && Handle::stdin().is_ok_and(|stdin| stdin == *file) {
            return Some(Path::new("standard input"));
        }
        let mut candidates =
            self.files_by_length.get(&metadata.len())?.iter().map(PathBuf::as_path);
        candidates.find(|path| Handle::from_path(path).is_ok_and(|input| input == *file))
    }

    /// The input that a path leads to, if it leads to one.
    pub(crate) fn find(&self, path: &Path) -> Option<&Path> {
        // Opening a pipe could block, so anything but an ordinary file is ruled out first.
        if !path.is_file() {
            return None;
        }
        self.find_open(&Handle::from_path(path).ok()?)
    }

    /// Refuses an output that is one of the inputs.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        match self.find(output) {
            Some(input) => {
                Err(Error::IsInput { output: output.to_owned(), input: input.to_owned() })
            }
            None => Ok(()),
        }
    }
}
