//! Several engines that share out a list of work.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use taishi_search::ResourceError;

use crate::{Engine, Error, Knowledge, Options, Watch};

type Order = Box<dyn FnOnce(&mut Engine) + Send>;

/// Engines, each on a thread of its own. They end once the pool is dropped and its work is done.
pub struct EnginePool {
    orders: Sender<Order>,
    engines: usize,
}

/// The claim to one answer. Dropping it stops the work, or spares it.
pub struct Ticket<T> {
    answer: Receiver<T>,
    _interest: Arc<()>,
}

impl EnginePool {
    /// So many engines, all alike.
    pub fn new(engines: usize, options: &Options, knowledge: &Knowledge) -> Result<Self, Error> {
        let (orders, inbox) = mpsc::channel::<Order>();
        let inbox = Arc::new(Mutex::new(inbox));
        for _ in 0..engines {
            let (mut engine, inbox) =
                (Engine::new(options.clone(), knowledge.clone())?, Arc::clone(&inbox));
            let next = move || inbox.lock().ok()?.recv().ok();
            let work = move || std::iter::from_fn(next).for_each(|order| order(&mut engine));
            let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(work);
            thread.map_err(|error| ResourceError::Threads {
                threads: engines,
                reason: error.to_string(),
            })?;
        }
        Ok(Self { orders, engines })
    }

    /// How many tickets to keep in hand, so that a slow answer leaves no engine idle.
    pub const fn backlog(&self) -> usize {
        256 * self.engines
    }

    /// Gives work to the next engine that is free. It should pass the watch on to that engine.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine, Watch<'_>) -> T + Send + 'static,
    ) -> Ticket<T> {
        let ((reply, answer), interest) = (mpsc::sync_channel(1), Arc::new(()));
        let wanted = Arc::downgrade(&interest);
        let order = move |engine: &mut Engine| {
            let is_wanted = || Weak::strong_count(&wanted) > 0;
            if is_wanted() {
                let _ = reply.send(work(engine, Watch::while_wanted(is_wanted)));
            }
        };
        // With no engine left, the ticket tells of it.
        let _ = self.orders.send(Box::new(order));
        Ticket { answer, _interest: interest }
    }
}

impl<T> Ticket<T> {
    /// Waits for the answer. It fails only if the work has panicked.
    pub fn wait(self) -> Result<T, Error> {
        self.answer.recv().map_err(|_| Error::Stopped)
    }

    /// The same, but it gives none if the answer has not come in this time.
    pub fn wait_for(&self, time: Duration) -> Option<Result<T, Error>> {
        match self.answer.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => None,
            answer => Some(answer.map_err(|_| Error::Stopped)),
        }
    }
}
