//! Following the engine's work, and stopping it.

use std::ops::ControlFlow;

use taishi_core::Stop;
use taishi_search::{Control, Progress};

type Callback<'a> = dyn FnMut(Progress<'_>) -> ControlFlow<()> + 'a;

/// Lets the caller follow a piece of work through a callback for its [`Progress`], and end the work through a
/// [`Stop`]. The default watch has no callback, and only the work's limits end the work.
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
    /// Makes a watch with a callback. The callback runs on the caller's thread, and stops the work by returning
    /// `Break`.
    ///
    /// If the callback panics, all the work's threads end and the panic reaches the caller. The engine can still be
    /// used.
    pub fn new(callback: impl FnMut(Progress<'_>) -> ControlFlow<()> + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..Self::default() }
    }

    /// Adds a second callback, which receives the progress but cannot stop the work.
    pub fn with_observer(self, mut observer: impl FnMut(Progress<'_>) + 'a) -> Self {
        let mut earlier_callback = self.callback;
        let both = Self::new(move |progress| {
            observer(progress);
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

    /// Lets another thread both stop the work and start its clock, as pondering requires. The control's own [`Stop`]
    /// replaces any stop that was given earlier.
    pub fn with_control(self, control: &'a Control) -> Self {
        Self { steering: Steering::Control(control), ..self }
    }

    /// Runs the `work`, and passes it the control to obey and a function for reporting progress.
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
