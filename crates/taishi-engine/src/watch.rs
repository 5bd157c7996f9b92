//! Following the engine's work, and stopping it.

use std::ops::ControlFlow;

use taishi_search::{Bounds, Control, Report};

/// News of work in hand.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Nothing new. It comes many times a second, so that the callback can stop the work.
    Working,
    /// A search has finished a depth, or found a new bound during a long one.
    Depth(&'a Report),
    /// A proof has come further.
    Proving(Bounds),
    /// A review has judged so many of a game's positions.
    #[allow(missing_docs)]
    Reviewed { done: usize, total: usize },
}

impl<'a> From<Option<&'a Report>> for Progress<'a> {
    fn from(report: Option<&'a Report>) -> Self {
        report.map_or(Self::Working, Self::Depth)
    }
}

/// Turns a prover's pulses into news.
pub(crate) fn proving(tell: &mut dyn FnMut(Progress<'_>)) -> impl FnMut(Bounds) {
    let mut told = Bounds::default();
    move |bounds| {
        tell(if std::mem::replace(&mut told, bounds) == bounds {
            Progress::Working
        } else {
            Progress::Proving(bounds)
        });
    }
}

type Callback<'a> = dyn FnMut(Progress<'_>) -> ControlFlow<()> + 'a;

/// Who follows one piece of work. By default nobody does, and only its limits end it.
#[derive(Default)]
pub struct Watch<'a> {
    callback: Option<Box<Callback<'a>>>,
    control: Option<&'a Control>,
}

impl<'a> Watch<'a> {
    /// The callback runs on the caller's thread, and stops the work by breaking. If it panics, all
    /// the work's threads end, the panic goes on to the caller, and the engine can be used again.
    pub fn new(callback: impl FnMut(Progress<'_>) -> ControlFlow<()> + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), control: None }
    }

    /// Follows nothing, and stops the work once it is no longer wanted.
    pub fn while_wanted(is_wanted: impl Fn() -> bool + 'a) -> Self {
        Self::new(
            move |_| if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) },
        )
    }

    /// Lets one more follower hear the news.
    pub fn inspect(mut self, mut follower: impl FnMut(Progress<'_>) + 'a) -> Self {
        let mut first = self.callback.take();
        let both = Self::new(move |progress| {
            follower(progress);
            first.as_mut().map_or(ControlFlow::Continue(()), |callback| callback(progress))
        });
        Self { control: self.control, ..both }
    }

    /// Lets another thread stop the work too, or start the clock of a search that ponders.
    pub fn with_control(self, control: &'a Control) -> Self {
        Self { control: Some(control), ..self }
    }

    /// Runs work that obeys a control, and that has a way to tell its news.
    pub(crate) fn over<R>(
        mut self,
        work: impl FnOnce(&Control, &mut dyn FnMut(Progress<'_>)) -> R,
    ) -> R {
        let own = Control::new();
        let control = self.control.unwrap_or(&own);
        work(control, &mut |progress| {
            if self.callback.as_mut().is_some_and(|callback| callback(progress).is_break()) {
                control.stop();
            }
        })
    }
}
