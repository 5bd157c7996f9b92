//! Sharing jobs between workers that each keep their own state, such as an engine.
//!
//! Jobs are taken in order, each result is delivered as soon as it is ready, and the work can be stopped without
//! losing a job that has begun. Rayon's work stealing guarantees none of these three.
//!
//! ```
//! use taishi_core::Stop;
//! use taishi_pool::{Event, share};
//!
//! let workers = [|job: u32| job * job; 2];
//! let mut sum = 0;
//! share(workers, 1..=3, &Stop::default(), |event| {
//!     if let Event::Finished(square) = event {
//!         sum += square;
//!     }
//! })?;
//! assert_eq!(sum, 14);
//! # Ok::<(), std::io::Error>(())
//! ```

mod shard;

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

pub use shard::Shard;
use taishi_core::Stop;

/// The stack size of each worker. This is the size of a main thread's stack on Linux, which is enough for a search.
pub const STACK_SIZE: usize = 8 << 20;
/// How often a waiting thread checks for a stop. The interval is short enough that a stop seems immediate.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What [`share`] reports to its caller.
pub enum Event<R> {
    /// A job has finished with this result.
    Finished(R),
    /// No job has finished for a [`POLL_INTERVAL`]. This event gives the caller a chance to stop the work.
    Waiting,
}

/// Runs each worker on its own thread, gives each job to the next free worker, and returns when all workers have
/// ended.
///
/// The callback `on_event` runs on the caller's thread. Once `stop` is set, no worker takes another job. This function
/// sets `stop` itself if `on_event` panics, or if a worker's thread cannot start. In the second case no job is begun.
pub fn share<J, R: Send>(
    workers: impl IntoIterator<Item = impl FnMut(J) -> R + Send>,
    jobs: impl Iterator<Item = J> + Send,
    stop: &Stop,
    mut on_event: impl FnMut(Event<R>),
) -> io::Result<()> {
    let jobs = Mutex::new(jobs);
    let next_job = || {
        let mut jobs = jobs.lock().ok()?;
        if stop.is_set() { None } else { jobs.next() }
    };
    thread::scope(|scope| {
        // The workers wait for this lock, so none takes a job until all have started.
        let starting_gate = jobs.lock();
        // This guard sets `stop` if the scope is left early, by an error or a panic.
        let unless_finished = stop.on_drop();
        let (sender, results) = mpsc::channel();
        for mut worker in workers {
            let sender = sender.clone();
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
                while let Some(job) = next_job() {
                    // Sending fails only if the caller has panicked.
                    let _ = sender.send(worker(job));
                }
            })?;
        }
        // The channel disconnects when the last worker ends, but only if this original sender has gone too.
        drop(sender);
        drop(starting_gate);
        loop {
            match results.recv_timeout(POLL_INTERVAL) {
                Ok(result) => on_event(Event::Finished(result)),
                Err(RecvTimeoutError::Timeout) => on_event(Event::Waiting),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        unless_finished.disarm();
        Ok(())
    })
}

#[test]
fn a_stop_ends_endless_jobs_and_loses_none_that_has_begun() {
    let stop = Stop::default();
    let worker = |job: usize| {
        if job == 50 {
            stop.set();
        }
        job
    };
    let mut heard = Vec::new();
    let on_event = |event| {
        if let Event::Finished(job) = event {
            heard.push(job);
        }
    };
    share([worker; 3], 0.., &stop, on_event).unwrap();
    heard.sort_unstable();
    assert!(heard.len() > 50 && heard.iter().copied().eq(0..heard.len()));
}

#[test]
fn work_that_ends_by_itself_leaves_the_stop_unset() {
    let stop = Stop::default();
    share([|job: usize| job; 2], 0..10, &stop, |_| ()).unwrap();
    assert!(!stop.is_set());
}
