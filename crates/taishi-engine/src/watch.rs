//! Following the engine's work, and stopping it.

use std::ops::ControlFlow;

use taishi_core::Stop;
use taishi_search::{Control, Progress};

type Callback<'a> = dyn FnMut(Progress<'_>) -> ControlFlow<()> + 'a;

/// What the caller gives with a piece of work: a callback for its [`Progress`], and a [`Stop`].
/// By default there is no callback, and only the work's limits end it.
#[derive(Default)]
pub struct Watch<'a> {
    callback: Option<Box<Callback<'a>>>,
    steering: Steering<'a>,
}

enum Steering<'a> {
    /// The clock starts when the work does.
    Stop(Stop),
    /// The caller starts the clock.
    Control(&'a Control),
}

impl Default for Steering<'_> {
    fn default() -> Self {
        Self::Stop(Stop::default())
    }
}

impl<'a> Watch<'a> {
    /// The callback runs on the caller's thread, and stops the work by breaking. If it panics, all
    /// the work's threads end, the panic goes on to the caller, and the engine can be used again.
    pub fn new(callback: impl FnMut(Progress<'_>) -> ControlFlow<()> + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..Self::default() }
    }

    /// Adds a follower, which hears the progress but cannot stop the work.
    pub fn followed_by(self, mut follower: impl FnMut(Progress<'_>) + 'a) -> Self {
        let mut earlier_callback = self.callback;
        let both = Self::new(move |progress| {
            follower(progress);
            match &mut earlier_callback {
                Some(callback) => callback(progress),
                None => ControlFlow::Continue(()),
            }
        });
        Self { steering: self.steering, ..both }
    }

    /// Lets another thread stop the work.
    pub fn stopped_by(self, stop: &Stop) -> Self {
        Self { steering: Steering::Stop(stop.clone()), ..self }
    }

    /// Lets another thread start the clock too, as it must for a search that ponders. The control's own
    /// [`Stop`] takes the place of any other.
    pub fn with_control(self, control: &'a Control) -> Self {
        Self { steering: Steering::Control(control), ..self }
    }

    /// Runs the `work`, and gives it the control to obey and the function to tell its progress to.
    pub(crate) fn run<R>(
        mut self,
        work: impl FnOnce(&Control, &mut dyn FnMut(Progress<'_>)) -> R,
    ) -> R {
        let control = match &self.steering {
            Steering::Stop(stop) => &Control::new().stopped_by(stop),
            Steering::Control(control) => *control,
        };
        work(control, &mut |progress| {
            if self.callback.as_mut().is_some_and(|callback| callback(progress).is_break()) {
                control.stop().set();
            }
        })
    }
}
