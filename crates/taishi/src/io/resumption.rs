//! Carrying on with a long analysis after Ctrl-C or a crash.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use taishi_engine::{Knowledge, Memo};
use taishi_output::Journal;

use super::terminal::warn_user;

/// The positions that are done, kept beside the output until that is whole. A stream has nowhere to keep them.
#[derive(Clone, Default)]
pub(crate) struct Resumption(Option<Arc<Journal>>);

impl Resumption {
    pub(crate) fn beside(output: Option<&Path>) -> Result<Self> {
        let journal = output.map(Journal::beside).transpose()?;
        if let Some(journal) = journal.as_ref().filter(|journal| journal.earlier_entries() > 0) {
            warn_user!(
                "note: carrying on with the {} positions in {}",
                journal.earlier_entries(),
                journal.path().display()
            );
        }
        Ok(Self(journal.map(Arc::new)))
    }

    pub(crate) fn add_to(&self, knowledge: Knowledge) -> Knowledge {
        if self.0.is_some() { knowledge.with_memo(Arc::new(self.clone())) } else { knowledge }
    }

    /// Removes the journal, if the output has been `written`.
    pub(crate) fn finish(&self, written: Result<()>) -> Result<()> {
        written?;
        self.0.as_deref().map_or(Ok(()), Journal::remove)
    }
}

impl Memo for Resumption {
    fn recall(&self, key: u128) -> Option<String> {
        self.0.as_ref()?.find(key)
    }

    fn has_version_1_keys(&self) -> bool {
        self.0.as_deref().is_some_and(Journal::is_version_1)
    }

    fn note(&self, key: u128, line: &str) {
        if let Some(Err(error)) = self.0.as_ref().map(|journal| journal.add(key, line)) {
            warn_user!(
                "warning: {error:#}. If this run is interrupted, the rest of it will be done again"
            );
        }
    }
}
