//! Lends the engine to a thread of its own, so that a protocol can listen while it works.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, anyhow};
use taishi_core::Rules;
use taishi_engine::options::Target;
use taishi_engine::{Control, Disk, Engine, Game, Knowledge, Options, Report};

use super::job::{Answer, Job};

/// News from that thread, for the owner to pass back to [`Runner::receive`].
pub(super) struct Notice {
    job_number: u64,
    /// None once the job is done.
    progress: Option<Report>,
}

pub(crate) enum Event {
    Progress(Report),
    Done(Answer),
}

struct Order {
    engine: Box<Engine>,
    job: Job,
    job_number: u64,
    game: Game,
    control: Arc<Control>,
}

pub(crate) struct Runner {
    /// The engine, or the control of the job that has it.
    engine: Result<Box<Engine>, Arc<Control>>,
    /// Copies of the engine's own, for while it is away.
    options: Options,
    knowledge: Knowledge,
    /// The preset until the user chooses one. Each protocol has its own.
    pub(super) default_rules: Rules,
    /// The preset that the last position came with. It replaces the protocol's own.
    pub(super) noted_rules: Option<Rules>,
    /// The game, or why the last one given was refused. An earlier one must not stand in for it.
    game: Result<Game, String>,
    job_number: u64,
    orders: mpsc::Sender<Order>,
    returns: mpsc::Receiver<(Box<Engine>, Answer)>,
}

impl Runner {
    pub(super) fn new(notify: impl Fn(Notice) + Send + 'static) -> Result<Self> {
        let options = Options::default();
        let knowledge = Knowledge::default();
        let ((orders, inbox), (outbox, returns)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            for Order { mut engine, job, job_number, game, control } in inbox {
                let report =
                    |report: &Report| notify(Notice { job_number, progress: Some(report.clone()) });
                let answer = job.run(&mut engine, &game, &control, report);
                // Sending fails only when the program is already ending.
                let _ = outbox.send((engine, answer));
                notify(Notice { job_number, progress: None });
            }
        };
        let thread = std::thread::Builder::new().stack_size(Engine::STACK_SIZE);
        thread.spawn(work).context("cannot start the search thread")?;
        Ok(Self {
            engine: Ok(Box::new(Engine::new(options.clone(), knowledge.clone())?)),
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
        self.options.govern(game, self.noted_rules.unwrap_or(self.default_rules));
        Ok(game)
    }

    pub(super) fn set_game(&mut self, game: Result<Game, String>) -> Result<()> {
        self.game = game;
        self.game().map(drop)
    }

    /// Ends any job, and gives the engine.
    fn idle_engine(&mut self) -> Result<&mut Engine> {
        self.cancel();
        self.engine.as_deref_mut().map_err(|_| anyhow!("the search thread has ended"))
    }

    pub(super) fn new_game(&mut self) -> Result<()> {
        self.idle_engine().map(Engine::new_game)
    }

    /// Lets an idle engine do what should not wait for the clock.
    pub(super) fn get_ready(&mut self) {
        if let Ok(engine) = &mut self.engine {
            engine.get_ready();
        }
    }

    /// Sets an option, or leaves everything as it was.
    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<Target> {
        let engine = self.idle_engine()?;
        let target = engine.set_option(name, value, &Disk)?;
        (self.options, self.knowledge) = (engine.options().clone(), engine.knowledge().clone());
        Ok(target)
    }

    /// Starts a job on a game, in place of any that is running.
    pub(super) fn start(&mut self, job: Job, game: Game, control: Arc<Control>) -> Result<()> {
        self.idle_engine()?;
        self.job_number += 1;
        if let Ok(engine) = std::mem::replace(&mut self.engine, Err(Arc::clone(&control))) {
            let order = Order { engine, job, job_number: self.job_number, game, control };
            self.orders.send(order).map_err(|_| anyhow!("the search thread has ended"))?;
        }
        Ok(())
    }

    /// Tells the job to finish with what it has.
    pub(super) fn hurry(&self) {
        if let Err(control) = &self.engine {
            control.stop().set();
        }
    }

    /// Ends the job and discards its answer.
    pub(super) fn cancel(&mut self) {
        self.hurry();
        self.await_answer();
    }

    fn await_answer(&mut self) -> Option<Answer> {
        self.engine.as_ref().err()?;
        let (engine, answer) = self.returns.recv().ok()?;
        self.engine = Ok(engine);
        Some(answer)
    }

    /// What a notice means, or none if its job has been cancelled.
    pub(super) fn receive(&mut self, notice: Notice) -> Option<Event> {
        self.engine.as_ref().err().filter(|_| notice.job_number == self.job_number)?;
        match notice.progress {
            Some(report) => Some(Event::Progress(report)),
            None => self.await_answer().map(Event::Done),
        }
    }
}
