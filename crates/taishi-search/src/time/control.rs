//! Controlling a running search from outside: stopping it, and starting its clock after pondering.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use once_cell::sync::OnceCell;
use taishi_core::Stop;
use web_time::Instant;

use crate::Clock;

/// One search's stopwatch, and the [`Stop`] that ends it. Another thread may use both.
///
/// Each search needs its own `Control`, so that a late `stop` can never end the next search.
#[derive(Debug)]
pub struct Control {
    stop: Stop,
    /// When the mover's clock began to run. It is unset while pondering.
    clock_start: OnceCell<Duration>,
    /// A clock that was supplied when the pondering ended. It overrides the clock in the search's
    /// limits.
    late_clock: OnceCell<Clock>,
    time: TimeSource,
}

/// Where a control reads the time.
#[derive(Debug)]
enum TimeSource {
    /// The real time since an instant.
    Since(Instant),
    /// A count of microseconds, which the caller advances.
    Simulated(Arc<AtomicU64>),
}

impl Control {
    /// A control for a search whose time counts from now.
    pub fn new() -> Self {
        let control = Self::pondering();
        control.start_clock();
        control
    }

    /// A control for a search on the opponent's time, which ignores its time limits until
    /// [`start_clock`](Self::start_clock).
    pub fn pondering() -> Self {
        Self {
            stop: Stop::default(),
            clock_start: OnceCell::new(),
            late_clock: OnceCell::new(),
            time: TimeSource::Since(Instant::now()),
        }
    }

    /// A pondering control whose time passes only when the caller adds to `microseconds`. Simulated
    /// time makes play on a clock repeatable.
    pub fn simulated(microseconds: Arc<AtomicU64>) -> Self {
        Self { time: TimeSource::Simulated(microseconds), ..Self::pondering() }
    }

    /// Replaces this control's [`Stop`] with one that other work may share.
    pub fn stopped_by(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// The time since the control was made, pondering included.
    pub(crate) fn now(&self) -> Duration {
        match &self.time {
            TimeSource::Since(origin) => origin.elapsed(),
            TimeSource::Simulated(microseconds) => {
                Duration::from_micros(microseconds.load(Ordering::Relaxed))
            }
        }
    }

    /// Ends the pondering, as when the opponent has played the expected move. Time counts from now.
    pub fn start_clock(&self) {
        self.clock_start.get_or_init(|| self.now());
    }

    /// Ends the pondering like [`start_clock`](Self::start_clock), and overrides any clock in the
    /// search's limits with `clock`.
    pub fn start_clock_with(&self, clock: Clock) {
        self.late_clock.get_or_init(|| clock);
        self.start_clock();
    }

    pub(crate) fn late_clock(&self) -> Option<&Clock> {
        self.late_clock.get()
    }

    /// The flag that stops the search. Once it is set, the search ends as soon as it has a move.
    pub const fn stop(&self) -> &Stop {
        &self.stop
    }

    /// The time used on the mover's clock, or `None` while pondering.
    pub fn elapsed(&self) -> Option<Duration> {
        self.clock_start.get().map(|&start| self.now().saturating_sub(start))
    }

    /// Whether at least `time` has been used on the mover's clock. This is always false while
    /// pondering.
    pub(crate) fn has_used(&self, time: Duration) -> bool {
        self.elapsed().is_some_and(|elapsed| elapsed >= time)
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}
