//! What went wrong with part of the input, while the rest goes on.

use std::fmt::Display;

use anyhow::{Result, ensure};
use taishi_output::{RecordSink, Shortfall};

use super::terminal::warn_user;

#[derive(Default)]
pub(crate) struct Problems {
    has_failure: bool,
    has_note: bool,
    /// Whether the input had nothing to work on.
    pub(crate) is_empty: bool,
}

impl Problems {
    pub(crate) fn report(&mut self, error: impl Display) {
        warn_user!("error: {error:#}");
        self.has_failure = true;
    }

    /// Tells of something in the input that was passed over.
    pub(crate) fn note(&mut self, note: impl Display) {
        warn_user!("note: {note}");
        self.has_note = true;
    }

    pub(crate) fn of_book(faults: &[taishi_engine::BookFault]) -> Self {
        let mut problems = Self::default();
        for fault in faults {
            if fault.is_harmless { problems.note(fault) } else { problems.report(fault) }
        }
        problems
    }

    /// Why the result may replace no file, if that is so.
    pub(crate) fn shortfall(&self) -> Option<Shortfall> {
        let failure = self.has_failure.then_some(Shortfall::Failure);
        failure.or(self.is_empty.then_some(Shortfall::Nothing))
    }

    /// Puts games in place, unless that would lose some of a file that they were read from.
    pub(crate) fn finish(&self, mut sink: RecordSink<'_>) -> Result<()> {
        sink.take_notes().iter().for_each(|note| warn_user!("note: {note}"));
        ensure!(
            !(sink.is_in_place() && self.has_note),
            "the file is left as it was, because it would lose what was passed over. Write to another file"
        );
        sink.finish(self.shortfall())
    }

    /// An error if there was a failure, for the exit status.
    pub(crate) fn verdict(&self) -> Result<()> {
        ensure!(!self.has_failure, AlreadyReported);
        Ok(())
    }
}

/// Makes the program fail without saying more.
#[derive(Debug, thiserror::Error)]
#[error("some of the input failed")]
pub(crate) struct AlreadyReported;
