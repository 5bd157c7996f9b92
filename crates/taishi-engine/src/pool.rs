//! Several engines that share out a list of work.

use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use taishi_core::{Stop, StopOnDrop};
use taishi_search::ResourceError;

use crate::{Engine, Error, Knowledge, Options, Watch};

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

/// Engines, each on a thread of its own. They end once the pool is dropped and its work is done.
pub struct EnginePool {
    jobs: Sender<Job>,
    engines: usize,
}

/// An answer that is still to come. Dropping it stops the work, or spares it if it has not begun.
pub struct Pending<T> {
    answer: Receiver<T>,
    _stop: StopOnDrop,
}

impl EnginePool {
    /// Starts so many engines, all alike.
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

    /// How many answers to keep pending, so that a slow one leaves no engine idle.
    pub const fn backlog(&self) -> usize {
        256 * self.engines
    }

    /// Gives work to the next engine that is free. The work should pass the watch on to that engine.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine, Watch<'_>) -> T + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = crossbeam_channel::bounded(1);
        let stop = Stop::default();
        let pending = Pending { answer, _stop: stop.on_drop() };
        let job = move |engine: &mut Engine| {
            if !stop.is_set() {
                // Sending fails only if nobody wants the answer any more.
                let _ = reply.send(work(engine, Watch::default().stopped_by(&stop)));
            }
        };
        // Sending fails only if every engine has panicked, and waiting for the answer then reports that.
        let _ = self.jobs.send(Box::new(job));
        pending
    }
}

impl<T> Pending<T> {
    /// Waits for the answer. It fails only if the work has panicked.
    pub fn wait(self) -> Result<T, Error> {
        self.answer.recv().map_err(|_| Error::Stopped)
    }

    /// The same, but it gives none if the answer has not come in this time.
    pub fn wait_for(&self, time: Duration) -> Option<Result<T, Error>> {
        match self.answer.recv_timeout(time) {
            Ok(answer) => Some(Ok(answer)),
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error::Stopped)),
            Err(RecvTimeoutError::Timeout) => None,
        }
    }
}
