//! The files that a command reads, and so must not overwrite.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use same_file::Handle;

/// It knows them under any name or link.
#[derive(Default)]
pub struct Inputs {
    /// By length, so that few have to be opened to see whether a file is one of them.
    files: HashMap<u64, Vec<PathBuf>>,
    reads_stdin: bool,
}

/// Only an ordinary file can be lost, and opening a pipe could block.
fn length(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| file.len())
}

impl Inputs {
    /// Adds a file, if there is one of that name. `-` is standard input.
    pub fn with(mut self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        self.reads_stdin |= path == Path::new("-");
        if let Some(length) = length(path) {
            self.files.entry(length).or_default().push(path.to_owned());
        }
        self
    }

    /// The input that an open file is, under whatever name or link.
    pub(crate) fn find_open(&self, file: &Handle) -> Option<&Path> {
        let length = file.as_file().metadata().ok().filter(std::fs::Metadata::is_file)?.len();
        if self.reads_stdin && Handle::stdin().is_ok_and(|stdin| stdin == *file) {
            return Some(Path::new("standard input"));
        }
        let mut candidates = self.files.get(&length)?.iter().map(PathBuf::as_path);
        candidates.find(|path| Handle::from_path(path).is_ok_and(|input| input == *file))
    }

    pub(crate) fn find(&self, path: &Path) -> Option<&Path> {
        length(path).and_then(|_| self.find_open(&Handle::from_path(path).ok()?))
    }

    /// Refuses an output that is one of the inputs.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        match self.find(output) {
            Some(input) => bail!(
                "{} is also an input ({}), and would lose what it holds. Write to another file",
                output.display(),
                input.display()
            ),
            None => Ok(()),
        }
    }
}
