//! The one engine under every front.

use taishi_core::{Game, Move, Stop, excerpt};
use taishi_record::Record;
use taishi_search::{Bound, Limits, MateLimits, Progress, Report, Searcher, Skill, divide};

use crate::analyst::Analyst;
use crate::options::{self, Target};
use crate::review::Survey;
use crate::{Analysis, Error, Files, Inquiry, Knowledge, Options, Problem, Review, Watch, book};

// A review searches on the pool's threads.
const _: () = assert!(taishi_pool::STACK_SIZE >= Searcher::STACK_SIZE);

/// The answer to [`Engine::choose_move`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The first line starts with the chosen move. There is none if no move is legal.
    pub report: Report,
    /// Whether the score has fallen to the option `ResignScore`.
    pub is_hopeless: bool,
}

/// An engine, with its options, its knowledge, and what earlier searches have taught it.
///
/// It does four things: it [plays](Self::choose_move), [analyses](Self::analyse), [proves](Self::prove) and
/// [reviews](Self::review).
pub struct Engine {
    options: Options,
    knowledge: Knowledge,
    searcher: Searcher,
    /// Decides the choices of the book and of the lower skill levels.
    rng: fastrand::Rng,
}

impl Engine {
    /// Enough stack for a thread that calls the engine.
    pub const STACK_SIZE: usize = Searcher::STACK_SIZE;

    /// The count of a deeper perft could overflow, and would never end.
    pub const MAX_PERFT_DEPTH: u32 = 20;

    /// It fails only if the system refuses the memory or the threads.
    pub fn new(options: Options, knowledge: Knowledge) -> Result<Self, Error> {
        let mut searcher = knowledge.searcher(options.hash_megabytes)?;
        searcher.set_threads(options.threads)?;
        Ok(Self { options, knowledge, searcher, rng: fastrand::Rng::new() })
    }

    /// The present options.
    pub const fn options(&self) -> &Options {
        &self.options
    }

    /// The present knowledge.
    pub const fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Makes the choices of the book and of the lower skill levels repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// Changes the options. Scores that they make stale are forgotten.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        if options.threads != self.options.threads {
            self.searcher.set_threads(options.threads)?;
            self.options.threads = options.threads;
        }
        if options.hash_megabytes != self.options.hash_megabytes {
            self.searcher.set_hash(options.hash_megabytes)?;
        }
        // The search would clear its table for other rules too, but then the clock would be running.
        let conditions = |options: &Options| {
            (options.contempt, options.level(), options.rules, options.max_plies)
        };
        if conditions(&options) != conditions(&self.options) {
            self.searcher.clear();
        }
        self.options = options;
        Ok(())
    }

    /// Changes the knowledge, and forgets earlier searches.
    pub fn set_knowledge(&mut self, knowledge: Knowledge) {
        knowledge.teach(&mut self.searcher);
        self.knowledge = knowledge;
    }

    /// Sets an option as a protocol does, by any of its [names](options::find), and says what it changed.
    pub fn set_option(
        &mut self,
        name: &str,
        value: &str,
        files: &dyn Files,
    ) -> Result<Target, Error> {
        let declaration = options::find(name)?;
        let refuse = |cause: String| Error::OptionValue { name: excerpt(name), cause };
        let mut options = self.options.clone();
        options.set(declaration, value).map_err(refuse)?;
        self.apply(declaration.target, options, value, files)
            .map_err(|error| refuse(error.to_string()))?;
        Ok(declaration.target)
    }

    /// Loads the file or folder that an option's `value` names, or else takes the new `options`.
    fn apply(
        &mut self,
        target: Target,
        options: Options,
        value: &str,
        files: &dyn Files,
    ) -> Result<(), Error> {
        let knowledge = self.knowledge.clone();
        match target {
            Target::Network => self.set_knowledge(knowledge.with_network(value, files)?),
            Target::Tables => self.set_knowledge(knowledge.with_tables(value, files)?),
            Target::Book => self.knowledge = knowledge.with_book(value, files)?,
            Target::Hash => {
                self.set_options(options)?;
                self.searcher.clear();
            }
            _ => self.set_options(options)?,
        }
        Ok(())
    }

    /// Forgets earlier searches, and [gets ready](Self::get_ready).
    pub fn new_game(&mut self) {
        self.searcher.clear();
        self.get_ready();
    }

    /// Does now what the first search would otherwise do on its clock: it touches the hash table's memory, and
    /// reads the built-in book if that is to be used.
    pub fn get_ready(&mut self) {
        self.searcher.claim_memory();
        if self.options.own_book {
            self.knowledge.book();
        }
    }

    /// Plays: chooses a move as the options say, with their book, skill, contempt, lines and overhead.
    pub fn choose_move(&mut self, game: &Game, limits: &Limits, watch: Watch<'_>) -> Choice {
        let options = &self.options;
        let limits = Limits {
            lines: options.lines,
            contempt: options.contempt,
            ..options.with_overhead(limits)
        };
        let seed = self.rng.u64(..);
        let from_book = if options.own_book {
            book::choose(self.knowledge.book(), game, &limits, options.book_margin, &mut self.rng)
        } else {
            None
        };
        let report = watch.run(|control, tell| match from_book {
            Some(report) => {
                tell(Progress::Depth(&report));
                report
            }
            None => options.level().search(&mut self.searcher, game, &limits, control, seed, tell),
        });
        let is_hopeless = options.resign_score > 0
            && report.lines.first().is_some_and(|line| {
                line.depth > 0
                    && line.bound != Bound::Lower
                    && line.score.value() <= -options.resign_score
            });
        Choice { report, is_hopeless }
    }

    /// Judges a position at full strength and with no contempt. It takes [`Limits`], or a whole [`Inquiry`].
    ///
    /// ```
    /// use taishi_engine::{Engine, Game, Inquiry, Knowledge, Limits, Options, Score, Watch};
    ///
    /// let mut engine = Engine::new(Options::default(), Knowledge::default())?;
    /// let game: Game = "4k4/9/4PG3/9/p8/9/9/9/4K4 w".parse()?;
    /// let inquiry = Inquiry { finds_threat: true, ..Inquiry::from(&Limits::depth(4)) };
    /// let analysis = engine.analyse(&game, inquiry, Watch::default());
    /// assert_eq!(analysis.threat.line().map(|line| line.score), Some(Score::Mate(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyse(
        &mut self,
        game: &Game,
        inquiry: impl Into<Inquiry>,
        watch: Watch<'_>,
    ) -> Analysis {
        let mut inquiry = inquiry.into();
        inquiry.limits = self.options.with_overhead(&inquiry.limits);
        let memo = self.knowledge.memo.as_deref();
        watch.run(|control, tell| {
            Analyst { searcher: &mut self.searcher, memo, control, tell }.analyse(game, &inquiry)
        })
    }

    /// Proves a forced win and shortens it while the limits last, or proves that there is none within them.
    /// With no limit, every line of a few plies is searched, and then longer wins are sought for a few seconds.
    ///
    /// ```
    /// use taishi_engine::{Engine, Game, Knowledge, Options, Problem, Watch};
    ///
    /// let mut engine = Engine::new(Options::default(), Knowledge::default())?;
    /// let game: Game = "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b".parse()?;
    /// let problem = engine.prove(&game, &Problem::composers_limits(), Watch::default())?;
    /// assert_eq!(problem.solution.plies(), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove(
        &mut self,
        game: &Game,
        limits: &MateLimits,
        watch: Watch<'_>,
    ) -> Result<Problem, Error> {
        watch.run(|control, tell| {
            Problem::solve(game, limits, &self.knowledge, &mut |limits| {
                self.searcher.prove_mate(game, limits, control, &mut *tell)
            })
        })
    }

    /// Judges each move of a record's main line, under the record's own rules, by what it costs a player of
    /// a `level`. Each position gets the `limits`, and each of the engine's threads takes one at a time.
    pub fn review(
        &self,
        record: Record,
        level: Skill,
        limits: &Limits,
        watch: Watch<'_>,
    ) -> Result<Review, Error> {
        let game = record.game(record.rules().unwrap_or_default());
        let inquiry = Inquiry { level, ..limits.into() };
        let analyses = watch.run(|control, tell| {
            let survey =
                Survey { game: &game, knowledge: &self.knowledge, inquiry, stop: control.stop() };
            survey.run(self.options.threads, tell)
        })?;
        Ok(Review::new(record, &game, &analyses))
    }

    /// For each legal move, counts the sequences of `depth` moves that start with it.
    pub fn perft(&self, game: &Game, depth: u32, stop: &Stop) -> Result<Vec<(Move, u64)>, Error> {
        let counts = divide(game.position(), game.rules(), depth, self.options.threads, stop)?;
        counts.ok_or(Error::Stopped)
    }
}
