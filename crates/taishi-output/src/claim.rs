//! A file that is read once and then saved again and again.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::file::{cannot_write, draft};
use crate::{Inputs, is_locked_by_another, replaceable};

/// The sole right to rewrite a file, so that nobody's work on it is lost.
pub struct Claim {
    path: PathBuf,
    /// It is kept open for its lock. A file that does not exist yet is locked by its first save.
    held: Option<File>,
    /// Shows a change by a program that takes no lock.
    stamp: Stamp,
}

type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

impl Claim {
    /// It fails if the file cannot be written, or is claimed already.
    pub fn new(path: &Path, inputs: &Inputs) -> Result<Self> {
        let target = replaceable(path, inputs)?;
        let (stamp, held) = (stamp(&target), File::options().append(true).open(&target).ok());
        ensure!(
            !held.as_ref().is_some_and(is_locked_by_another),
            "another process is working on {}",
            path.display()
        );
        Ok(Self { path: target, held, stamp })
    }

    /// Replaces the file, unless something else has changed it.
    pub fn save(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let draft = draft(&self.path, write)?;
        ensure!(
            !is_locked_by_another(&draft) && stamp(&self.path) == self.stamp,
            "{} has been changed by another program, and is left as that made it",
            self.path.display()
        );
        let next = draft.try_clone().and_then(|next| draft.commit().map(|()| next));
        self.held = Some(next.with_context(|| cannot_write(&self.path))?);
        self.stamp = stamp(&self.path);
        Ok(())
    }
}
