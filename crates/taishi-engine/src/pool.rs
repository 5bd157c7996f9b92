//! Several engines that share out a list of work.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use taishi_pool::{Stop, share};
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
        let all: Vec<_> = (0..engines)
            .map(|_| Engine::new(options.clone(), knowledge.clone()))
            .collect::<Result<_, _>>()?;
        let workers = all.into_iter().map(|mut engine| move |order: Order| order(&mut engine));
        let (report, start) = mpsc::sync_channel(1);
        // The engines outlive this call, so a thread waits for them in its place.
        let waiter = std::thread::Builder::new().spawn(move || {
            let shared = share(workers, inbox.into_iter(), &Stop::default(), Duration::MAX, |_| {
                _ = report.try_send(Ok(()));
            });
            _ = report.try_send(shared);
        });
        let started = waiter.and_then(|_| start.recv().unwrap_or(Ok(())));
        started.map_err(|error| ResourceError::threads(engines, error))?;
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
