//! The cancellation flag that stops any long-running work, on any thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A cancellation flag, which long-running work polls many times a second. All its clones share the flag, and
/// once it is set it stays set.
///
/// ```
/// use taishi_core::Stop;
///
/// let stop = Stop::default();
/// let seen_by_the_worker = stop.clone();
/// stop.set();
/// assert!(seen_by_the_worker.is_set());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks the work to end as soon as it can.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the work has been asked to end.
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// A guard that sets this flag when it is dropped.
    pub fn on_drop(&self) -> StopOnDrop {
        StopOnDrop(Some(self.clone()))
    }
}

/// A guard that sets a [`Stop`] when it is dropped. The work then stops when the code that waits for it returns
/// or panics.
#[derive(Debug)]
#[must_use = "it stops the work as soon as it is dropped"]
pub struct StopOnDrop(Option<Stop>);

impl StopOnDrop {
    /// Drops the guard without stopping anything.
    pub fn disarm(mut self) {
        self.0 = None;
    }
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        if let Some(stop) = &self.0 {
            stop.set();
        }
    }
}
