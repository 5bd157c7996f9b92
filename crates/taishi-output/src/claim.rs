//! A file that is read once and then saved again and again.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result};
use crate::{Destination, Inputs, check_replaceable, is_locked_by_another};

/// The sole right to rewrite a file, so that nobody's work on it is lost.
pub struct Claim {
    destination: Destination,
    /// The open file, which is kept only for its lock. A file that does not exist yet is locked by
    /// its first save.
    held: Option<File>,
}

/// Keeps a file open only on Unix, where the open file holds the lock. Elsewhere an open file gains
/// nothing, and on some disks it cannot be replaced.
fn hold_if_lockable(file: Option<File>) -> Option<File> {
    if cfg!(unix) { file } else { None }
}

impl Claim {
    /// Claims a file until this is dropped. It fails if the file is an input, cannot be written, or is
    /// claimed by another process.
    pub fn new(path: &Path, inputs: &Inputs) -> Result<Self> {
        let destination = check_replaceable(path, inputs)?;
        let held = hold_if_lockable(File::options().append(true).open(destination.path()).ok());
        if held.as_ref().is_some_and(is_locked_by_another) {
            return Err(Error::Claimed(path.to_owned()));
        }
        Ok(Self { destination, held })
    }

    /// Replaces the file, unless something else has changed it. Unlike [`Destination::save`], this
    /// does not keep refused contents in another file, since the last save was only a moment ago.
    pub fn save<E: From<Error>>(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let contents = self.destination.gather(write)?;
        let draft = self.destination.draft(contents)?;
        let replacement = self.destination.put_in_place(draft).map_err(|refusal| refusal.cause)?;
        // A lock belongs to a file and not to its name, so from now on the new file must be held.
        if let Some(file) = hold_if_lockable(replacement) {
            self.held = Some(file);
        }
        Ok(())
    }
}
