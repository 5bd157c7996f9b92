//! Tracks the errors and warnings in a command's input, while the command goes on with the rest of the input.

use std::fmt::Display;

use anyhow::{Result, ensure};
use taishi_output::{RecordSink, Shortfall};

use super::terminal::print_to_stderr;

#[derive(Default)]
pub(crate) struct Diagnostics {
    has_failure: bool,
    has_note: bool,
    /// Whether the input had nothing to work on.
    pub(crate) had_no_input: bool,
}

impl Diagnostics {
    pub(crate) fn report(&mut self, error: impl Display) {
        print_to_stderr!("error: {error:#}");
        self.has_failure = true;
    }

    /// Warns about a part of the input that was skipped.
    pub(crate) fn note(&mut self, note: impl Display) {
        print_to_stderr!("note: {note}");
        self.has_note = true;
    }

    pub(crate) fn of_book(faults: &[taishi_engine::BookFault]) -> Self {
        let mut diagnostics = Self::default();
        for fault in faults {
            if fault.is_harmless { diagnostics.note(fault) } else { diagnostics.report(fault) }
        }
        diagnostics
    }

    /// Returns the reason, if any, why the result must not replace an existing file.
    pub(crate) fn shortfall(&self) -> Option<Shortfall> {
        let failure = self.has_failure.then_some(Shortfall::Failure);
        failure.or(self.had_no_input.then_some(Shortfall::Nothing))
    }

    /// Finishes writing the games. This fails if the output is also an input and part of the input was skipped,
    /// because replacing the file would lose that part.
    pub(crate) fn finish(&self, mut sink: RecordSink<'_>) -> Result<()> {
        sink.take_notes().iter().for_each(|note| print_to_stderr!("note: {note}"));
        ensure!(
            !(sink.is_in_place() && self.has_note),
            "the file is left as it was, because it would lose what was skipped. Write to another file"
        );
        Ok(sink.finish(self.shortfall())?)
    }

    /// Returns an error if any failure was reported, so that the exit status shows it.
    pub(crate) fn exit_result(&self) -> Result<()> {
        ensure!(!self.has_failure, AlreadyReported);
        Ok(())
    }
}

/// An error whose details have been printed already. It only makes the exit status a failure.
#[derive(Debug, thiserror::Error)]
#[error("some of the input failed")]
pub(crate) struct AlreadyReported;
