//! A file that is read once and then saved again and again.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{Destination, Inputs, is_locked_by_another, replaceable};

/// The sole right to rewrite a file, so that nobody's work on it is lost.
pub struct Claim {
    destination: Destination,
    /// It is kept open for its lock. A file that does not exist yet is locked by its first save.
    held: Option<File>,
}

/// Only Unix locks files. Elsewhere an open file gains nothing, and on some disks it cannot be replaced.
fn to_hold(file: Option<File>) -> Option<File> {
    file.filter(|_| cfg!(unix))
}

impl Claim {
    /// It fails if the file cannot be written, or is claimed already.
    pub fn new(path: &Path, inputs: &Inputs) -> Result<Self> {
        let destination = replaceable(path, inputs)?;
        let held = to_hold(File::options().append(true).open(destination.path()).ok());
        ensure!(
            !held.as_ref().is_some_and(is_locked_by_another),
            "another process is working on {}",
            path.display()
        );
        Ok(Self { destination, held })
    }

    /// Replaces the file, unless something else has changed it. No draft is then kept, as the last save was a
    /// moment ago.
    pub fn save(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let draft = self.destination.draft(self.destination.gather(write)?)?;
        let replacement = self.destination.put_in_place(draft).map_err(|refusal| refusal.cause)?;
        self.held = to_hold(replacement).or(self.held.take());
        Ok(())
    }
}
