//! Resumes a long analysis after Ctrl-C or a crash.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use taishi_engine::{Knowledge, Memo};
use taishi_output::Journal;

use super::terminal::print_to_stderr;

/// A journal of the positions that have been analysed. The journal is kept beside the output file until that file is
/// complete.
#[derive(Clone, Default)]
pub(crate) struct Resumption {
    /// This is `None` if the output is a stream, since there is then no file to put the journal beside.
    journal: Option<Arc<Journal>>,
    /// Makes sure that the note about resuming is printed only once. The note waits for the first reused result,
    /// because after a change of settings no result in the journal may be reusable.
    first_reuse: Arc<OnceLock<()>>,
}

impl Resumption {
    pub(crate) fn beside(output: Option<&Path>) -> Result<Self> {
        let journal = output.map(Journal::beside).transpose()?;
        Ok(Self { journal: journal.map(Arc::new), ..Self::default() })
    }

    pub(crate) fn add_to(&self, knowledge: Knowledge) -> Knowledge {
        if self.journal.is_some() { knowledge.with_memo(Arc::new(self.clone())) } else { knowledge }
    }

    /// Removes the journal, if the output has been `written`.
    pub(crate) fn finish(&self, written: Result<(), impl Into<anyhow::Error>>) -> Result<()> {
        written.map_err(Into::into)?;
        let Some(journal) = &self.journal else { return Ok(()) };
        if journal.earlier_entries() > 0 && self.first_reuse.get().is_none() {
            print_to_stderr!(
                "note: nothing in {} was reused, as it was saved for other positions or settings",
                journal.path().display()
            );
        }
        Ok(journal.remove()?)
    }
}

impl Memo for Resumption {
    fn recall(&self, key: u128) -> Option<String> {
        let journal = self.journal.as_ref()?;
        let line = journal.find(key)?;
        self.first_reuse.get_or_init(|| {
            let count = journal.earlier_entries();
            let path = journal.path().display();
            print_to_stderr!("note: resuming with the {count} positions in {path}");
        });
        Some(line)
    }

    fn has_version_1_keys(&self) -> bool {
        self.journal.as_deref().is_some_and(Journal::is_version_1)
    }

    fn note(&self, key: u128, line: &str) {
        if let Some(Err(error)) = self.journal.as_ref().map(|journal| journal.add(key, line)) {
            print_to_stderr!(
                "warning: {error:#}. If this run is interrupted, the rest of it will be done again"
            );
        }
    }
}
