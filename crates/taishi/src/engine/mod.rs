//! The one engine underneath every protocol. It owns the options, the game and the running job.

mod job;
pub(crate) mod options;

use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow};
use taishi_core::{Game, Rules, excerpt};
use taishi_search::{Control, Report, Searcher};

use crate::network_file;
pub(crate) use job::{Answer, Job};
use options::Key;
pub(crate) use options::Options;

/// News from a job's thread, for the owner to pass back to [`Engine::receive`].
pub(crate) struct Notice {
    job_number: u64,
    /// None once the job is done.
    progress: Option<Report>,
}

pub(crate) enum Event {
    Progress(Report),
    Done(Answer),
}

struct Running {
    control: Arc<Control>,
    thread: JoinHandle<(Searcher, Answer)>,
}

pub(crate) struct Engine {
    pub(crate) options: Options,
    /// The game, or why the last one given was refused. An earlier one must not stand in for it.
    game: Result<Game, String>,
    /// None while a job has it.
    searcher: Option<Searcher>,
    running: Option<Running>,
    job_number: u64,
    notify: Arc<dyn Fn(Notice) + Send + Sync>,
}

impl Engine {
    pub(crate) fn new(notify: impl Fn(Notice) + Send + Sync + 'static) -> Result<Self> {
        let options = Options::new(Rules::Standard);
        Ok(Self {
            searcher: Some(Searcher::new(options.hash as usize)?),
            options,
            game: Ok(Game::default()),
            running: None,
            job_number: 0,
            notify: Arc::new(notify),
        })
    }

    /// The game, under the present options.
    pub(crate) fn game(&mut self) -> Result<&mut Game> {
        let game = self.game.as_mut().map_err(|error| anyhow!("{error}"))?;
        game.set_rules(self.options.rules());
        game.set_max_plies(self.options.max_plies as u32);
        Ok(game)
    }

    pub(crate) fn set_game(&mut self, game: Result<Game, String>) -> Result<()> {
        self.game = game;
        self.game().map(drop)
    }

    /// Ends any job, and gives the searcher.
    fn idle_searcher(&mut self) -> Result<&mut Searcher> {
        self.cancel();
        self.searcher.as_mut().context("the search thread could not be started")
    }

    /// Forgets earlier searches, and gets ready for one on a clock.
    pub(crate) fn clear(&mut self) -> Result<()> {
        self.idle_searcher().map(Searcher::new_game)
    }

    /// Sets an option, or leaves everything as it was.
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<Key> {
        let declaration = options::find(name)?;
        let mut apply = || -> Result<()> {
            let mut next = self.options.clone();
            next.set(declaration, value)?;
            let is_new_size = next.hash != self.options.hash;
            let searcher = self.idle_searcher()?;
            match declaration.key {
                Key::Hash if is_new_size => searcher.set_hash(next.hash as usize)?,
                Key::Threads => searcher.set_threads(next.threads as usize)?,
                Key::EvalFile => searcher.set_evaluator(network_file::evaluator(value)?),
                Key::Hash | Key::ClearHash | Key::Contempt | Key::Skill => searcher.clear(),
                _ => {}
            }
            self.options = next;
            Ok(())
        };
        apply().with_context(|| format!("option {}", excerpt(name)))?;
        Ok(declaration.key)
    }

    /// Starts a job on a game, in place of any that is running.
    pub(crate) fn start(&mut self, job: Job, game: Game, control: Arc<Control>) -> Result<()> {
        self.idle_searcher()?;
        let mut searcher = self.searcher.take().context("there is no searcher")?;
        self.job_number += 1;
        let (job_number, notify) = (self.job_number, Arc::clone(&self.notify));
        let (options, job_control) = (self.options.clone(), Arc::clone(&control));
        let work = move || {
            let progress =
                |report: &Report| notify(Notice { job_number, progress: Some(report.clone()) });
            let answer = job.run(&mut searcher, &game, &options, &job_control, progress);
            notify(Notice { job_number, progress: None });
            (searcher, answer)
        };
        let thread = std::thread::Builder::new().stack_size(Searcher::STACK_SIZE).spawn(work);
        self.running =
            Some(Running { control, thread: thread.context("cannot start the search thread")? });
        Ok(())
    }

    /// Tells the job to finish with what it has.
    pub(crate) fn hurry(&self) {
        if let Some(running) = &self.running {
            running.control.stop();
        }
    }

    /// Ends the job and discards its answer.
    pub(crate) fn cancel(&mut self) {
        self.hurry();
        self.join();
    }

    fn join(&mut self) -> Option<Answer> {
        let thread = self.running.take()?.thread;
        let (searcher, answer) =
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.searcher = Some(searcher);
        Some(answer)
    }

    /// What a notice means, or none if its job has been cancelled.
    pub(crate) fn receive(&mut self, notice: Notice) -> Option<Event> {
        self.running.as_ref().filter(|_| notice.job_number == self.job_number)?;
        match notice.progress {
            Some(report) => Some(Event::Progress(report)),
            None => self.join().map(Event::Done),
        }
    }
}
