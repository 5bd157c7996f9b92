//! Runs the engine on a search thread, so that a protocol can read commands while the engine works. A *job* is
//! one piece of work for the engine, such as a search or a perft.
//!
//! The search thread reports by two paths. A [`Notice`] goes to the runner's owner, to wake it. The engine itself
//! comes back with the job's answer on the runner's own channel, as a [`Finished`].

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, anyhow};
use taishi_core::Rules;
use taishi_engine::options::Target;
use taishi_engine::{Control, Disk, Engine, Game, Knowledge, Options, Report};

use super::job::{Answer, Job};

/// A message from the search thread, which the runner's owner must pass to [`Runner::receive`].
pub(super) struct Notice {
    job_number: u64,
    kind: NoticeKind,
}

enum NoticeKind {
    Progress(Report),
    /// The job is done, and the engine is on its way back with the answer.
    Done,
}

/// An event of the running job, which a protocol handles.
pub(crate) enum Event {
    Progress(Report),
    Done(Answer),
}

/// A job, with all that the search thread needs for it.
struct Order {
    engine: Box<Engine>,
    job: Job,
    job_number: u64,
    game: Game,
    control: Arc<Control>,
}

/// What the search thread sends back after a job.
struct Finished {
    engine: Box<Engine>,
    answer: Answer,
}

enum EngineState {
    /// The runner holds the engine, and no job is running.
    Idle(Box<Engine>),
    /// The search thread has the engine, and the `Control` belongs to the running job.
    Busy(Arc<Control>),
}

const THREAD_HAS_ENDED: &str = "the search thread has ended";

/// The search thread's work: it runs each job in turn.
fn run_orders(
    orders: mpsc::Receiver<Order>,
    returns: &mpsc::Sender<Finished>,
    notify: impl Fn(Notice),
) {
    for Order { mut engine, job, job_number, game, control } in orders {
        let on_report = |report: &Report| {
            notify(Notice { job_number, kind: NoticeKind::Progress(report.clone()) });
        };
        let answer = job.run(&mut engine, &game, &control, on_report);
        // Sending fails only when the program is already ending.
        let _ = returns.send(Finished { engine, answer });
        notify(Notice { job_number, kind: NoticeKind::Done });
    }
}

/// Runs one job at a time. `start` sends the engine to the search thread, which sends back [`Notice`]s. `receive`
/// turns those into [`Event`]s, and drops the notices of cancelled jobs.
pub(crate) struct Runner {
    state: EngineState,
    /// A copy of the engine's options, for use while the search thread has the engine. The engine's `Knowledge`
    /// is copied for the same reason.
    options: Options,
    knowledge: Knowledge,
    /// The protocol's default rules.
    pub(super) default_rules: Rules,
    /// The rules that came with the last position. They override `default_rules`, and the user's option overrides both.
    pub(super) noted_rules: Option<Rules>,
    /// The game, or why the last game given was refused. After a refusal, an earlier game must not be searched
    /// by mistake.
    game: Result<Game, String>,
    job_number: u64,
    orders: mpsc::Sender<Order>,
    returns: mpsc::Receiver<Finished>,
}

impl Runner {
    pub(super) fn new(notify: impl Fn(Notice) + Send + 'static) -> Result<Self> {
        let options = Options::default();
        let knowledge = Knowledge::default();
        let (orders, inbox) = mpsc::channel();
        let (outbox, returns) = mpsc::channel();
        let work = move || run_orders(inbox, &outbox, notify);
        let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE);
        thread.spawn(work).context("cannot start the search thread")?;
        Ok(Self {
            state: EngineState::Idle(Box::new(Engine::new(options.clone(), knowledge.clone())?)),
            options,
            knowledge,
            default_rules: Rules::Standard,
            noted_rules: None,
            game: Ok(Game::default()),
            job_number: 0,
            orders,
            returns,
        })
    }

    pub(super) const fn options(&self) -> &Options {
        &self.options
    }

    pub(super) const fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The game, under the present options.
    pub(super) fn game(&mut self) -> Result<&mut Game> {
        let game = self.game.as_mut().map_err(|error| anyhow!("{error}"))?;
        self.options.apply_rules_to(game, self.noted_rules.unwrap_or(self.default_rules));
        Ok(game)
    }

    /// Stores the game, or the reason why it was refused. That reason is also returned as the error.
    pub(super) fn set_game(&mut self, game: Result<Game, String>) -> Result<()> {
        self.game = game;
        // This applies the present rules to the game, or fails if there is no game.
        self.game()?;
        Ok(())
    }

    /// Ends any job, and returns the engine.
    fn cancel_and_get_engine(&mut self) -> Result<&mut Engine> {
        self.cancel();
        match &mut self.state {
            EngineState::Idle(engine) => Ok(engine),
            // `cancel` waits for the engine, so the engine is still away only if its thread has died.
            EngineState::Busy(_) => Err(anyhow!(THREAD_HAS_ENDED)),
        }
    }

    pub(super) fn new_game(&mut self) -> Result<()> {
        self.cancel_and_get_engine().map(Engine::new_game)
    }

    /// Lets an idle engine do its slow set-up, such as claiming the hash table's memory, before its clock starts.
    pub(super) fn get_ready(&mut self) {
        if let EngineState::Idle(engine) = &mut self.state {
            engine.get_ready();
        }
    }

    /// Cancels any job, sets an option, and returns what that changed, such as the network or the book. After an
    /// error the options are as they were.
    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<Target> {
        let engine = self.cancel_and_get_engine()?;
        let target = engine.set_option(name, value, &Disk)?;
        let options = engine.options().clone();
        self.knowledge = engine.knowledge().clone();
        self.options = options;
        Ok(target)
    }

    /// Starts a job on a game, in place of any that is running.
    pub(super) fn start(&mut self, job: Job, game: Game, control: Arc<Control>) -> Result<()> {
        self.cancel_and_get_engine()?;
        self.job_number += 1;
        let busy = EngineState::Busy(Arc::clone(&control));
        if let EngineState::Idle(engine) = std::mem::replace(&mut self.state, busy) {
            let order = Order { engine, job, job_number: self.job_number, game, control };
            self.orders.send(order).map_err(|_| anyhow!(THREAD_HAS_ENDED))?;
        }
        Ok(())
    }

    /// Stops the job, which still answers with its best result so far.
    pub(super) fn hurry(&self) {
        if let EngineState::Busy(control) = &self.state {
            control.stop().set();
        }
    }

    /// Ends the job and discards its answer.
    pub(super) fn cancel(&mut self) {
        self.hurry();
        self.await_answer();
    }

    const fn is_idle(&self) -> bool {
        matches!(self.state, EngineState::Idle(_))
    }

    /// Waits for any job to end, and takes the engine back.
    fn await_answer(&mut self) -> Option<Answer> {
        if self.is_idle() {
            return None;
        }
        let Finished { engine, answer } = self.returns.recv().ok()?;
        self.state = EngineState::Idle(engine);
        Some(answer)
    }

    /// Turns a notice into an event. Returns `None` if the notice's job has been cancelled.
    pub(super) fn receive(&mut self, notice: Notice) -> Option<Event> {
        if self.is_idle() || notice.job_number != self.job_number {
            return None;
        }
        match notice.kind {
            NoticeKind::Progress(report) => Some(Event::Progress(report)),
            NoticeKind::Done => self.await_answer().map(Event::Done),
        }
    }
}
