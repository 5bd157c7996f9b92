//! Several engines that share out a list of work.

use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use taishi_core::{Stop, StopOnDrop};
use taishi_search::ResourceError;

use crate::{Engine, Error, Knowledge, Options, Watch};

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

/// A pool of engines, each on its own thread. The threads end once the pool is dropped and the queued work is done.
pub struct EnginePool {
    jobs: Sender<Job>,
    engines: usize,
}

/// The future result of a job. Dropping this value stops the job, or cancels the job if it has not begun.
pub struct Pending<T> {
    answer: Receiver<T>,
    _stop: StopOnDrop,
}

impl EnginePool {
    /// Starts the given number of engines, all with the same options and knowledge.
    pub fn new(engines: usize, options: &Options, knowledge: &Knowledge) -> Result<Self, Error> {
        let (jobs, queue) = crossbeam_channel::unbounded::<Job>();
        for _ in 0..engines {
            let mut engine = Engine::new(options.clone(), knowledge.clone())?;
            let queue = queue.clone();
            std::thread::Builder::new()
                .stack_size(Engine::STACK_SIZE)
                .spawn(move || queue.iter().for_each(|job| job(&mut engine)))
                .map_err(|error| ResourceError::threads(engines, error))?;
        }
        Ok(Self { jobs, engines })
    }

    /// How many jobs the caller should keep submitted. The other engines then stay busy while the caller waits for
    /// one slow job.
    pub const fn backlog(&self) -> usize {
        256 * self.engines
    }

    /// Queues a job for the next free engine. The job should pass the watch to that engine, so that it can be
    /// stopped.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine, Watch<'_>) -> T + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = crossbeam_channel::bounded(1);
        let stop = Stop::default();
        let pending = Pending { answer, _stop: stop.on_drop() };
        let job = move |engine: &mut Engine| {
            if !stop.is_set() {
                // Sending fails only if the `Pending` has been dropped.
                let _ = reply.send(work(engine, Watch::default().stopped_by(&stop)));
            }
        };
        // Sending fails only if every engine has panicked, and waiting for the answer then reports that.
        let _ = self.jobs.send(Box::new(job));
        pending
    }
}

impl<T> Pending<T> {
    /// Waits for the job's result. This fails only if the job has panicked.
    pub fn wait(self) -> Result<T, Error> {
        self.answer.recv().map_err(|_| Error::Stopped)
    }

    /// Waits for the job's result for at most `time`. Returns `None` on a timeout.
    pub fn wait_for(&self, time: Duration) -> Option<Result<T, Error>> {
        match self.answer.recv_timeout(time) {
            Ok(answer) => Some(Ok(answer)),
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Stopped)),
            Err(RecvTimeoutError::Timeout) => None,
        }
    }
}
