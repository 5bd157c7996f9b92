//! Sharing jobs between workers that each keep their own state, such as an engine.
//!
//! Jobs are taken in order, a result is heard as soon as it is ready, and the work can be stopped
//! without losing a job that has begun. Rayon's work stealing promises none of that.
//!
//! ```
//! use taishi_pool::{PULSE, Stop, share};
//!
//! let (workers, mut sum) = ([|job: u32| job * job; 2], 0);
//! share(workers, 1..=3, &Stop::default(), PULSE, |square| sum += square.unwrap_or(0))?;
//! assert_eq!(sum, 14);
//! # Ok::<(), std::io::Error>(())
//! ```

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

/// The stack of each worker, which is enough for a search.
pub const STACK_SIZE: usize = 8 << 20;
/// A pause between looks that is short enough for a stop to seem immediate.
pub const PULSE: Duration = Duration::from_millis(20);

/// Once it is set, no worker takes another job. A long job may ask it too.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Any thread may call it.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether it has been set.
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The workers stop when the caller does, even by a panic.
struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set();
    }
}

/// Gives each job to the next worker that is free, each on a thread of its own, and returns when all have ended.
///
/// `hear` runs on the caller's thread. It gets each result, and nothing once all workers have started and
/// after each `pulse` without a result. If one cannot start, no job is begun.
pub fn share<J, R: Send>(
    workers: impl IntoIterator<Item = impl FnMut(J) -> R + Send>,
    jobs: impl Iterator<Item = J> + Send,
    stop: &Stop,
    pulse: Duration,
    mut hear: impl FnMut(Option<R>),
) -> io::Result<()> {
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().ok().filter(|_| !stop.is_set())?.next();
    thread::scope(|scope| {
        let (_stop, (sender, results)) = (StopOnDrop(stop), mpsc::channel());
        let gate = jobs.lock();
        let started = workers.into_iter().try_for_each(|worker| {
            let sender = sender.clone();
            let work = move || {
                std::iter::from_fn(next).map(worker).for_each(|result| drop(sender.send(result)));
            };
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).map(drop)
        });
        started.inspect_err(|_| stop.set())?;
        drop((gate, sender));
        hear(None);
        loop {
            match results.recv_timeout(pulse) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                result => hear(result.ok()),
            }
        }
    })
}

#[test]
fn a_stop_ends_endless_jobs_and_loses_none_that_has_begun() {
    let (stop, mut heard) = (Stop::default(), Vec::new());
    let worker = |job: usize| {
        if job == 50 {
            stop.set();
        }
        job
    };
    share([worker; 3], 0.., &stop, PULSE, |result| heard.extend(result)).unwrap();
    heard.sort_unstable();
    assert!(heard.len() > 50 && heard.iter().copied().eq(0..heard.len()));
}
