//! The engine that the protocols, the commands, the web board and the Python package all use.

use taishi_core::{Game, Move, Stop, excerpt};
use taishi_record::Record;
use taishi_search::{Bound, Limits, MateLimits, Progress, Report, Searcher, Skill, divide};

use crate::analyst::Analyst;
use crate::options::{self, Target};
use crate::review::Survey;
use crate::{Analysis, Error, Files, Inquiry, Knowledge, Options, Problem, Review, Watch, book};

// A review searches on the threads of `taishi_pool`, so their stacks must be large enough for a search.
const _: () = assert!(taishi_pool::STACK_SIZE >= Searcher::STACK_SIZE);

/// The answer to [`Engine::choose_move`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The search's report. Its first line starts with the chosen move. The report has no line if no move is legal.
    pub report: Report,
    /// Whether the score is low enough to resign, as set by the option `ResignScore`.
    pub is_hopeless: bool,
}

/// An engine, with its options, its [`Knowledge`], and the hash table and histories of its earlier searches.
///
/// An engine does four things: it [plays](Self::choose_move), [analyses](Self::analyse), [proves](Self::prove) and
/// [reviews](Self::review).
pub struct Engine {
    options: Options,
    knowledge: Knowledge,
    searcher: Searcher,
    /// The source of randomness for book moves and for the lower skill levels.
    rng: fastrand::Rng,
}

impl Engine {
    /// Enough stack for a thread that calls the engine.
    pub const STACK_SIZE: usize = Searcher::STACK_SIZE;

    /// The greatest depth for a perft. A deeper perft would never finish, and its count could overflow.
    pub const MAX_PERFT_DEPTH: u32 = 20;

    /// Creates an engine. This fails only if the system refuses the memory or the threads.
    pub fn new(options: Options, knowledge: Knowledge) -> Result<Self, Error> {
        let mut searcher = knowledge.searcher(options.hash_megabytes)?;
        searcher.set_threads(options.threads)?;
        Ok(Self { options, knowledge, searcher, rng: fastrand::Rng::new() })
    }

    /// The current options.
    pub const fn options(&self) -> &Options {
        &self.options
    }

    /// The network, book and tablebase that are in use.
    pub const fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Makes the choices of the book and of the lower skill levels repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// Changes the options. If the change makes the stored scores invalid, the hash table is cleared.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        if options.threads != self.options.threads {
            self.searcher.set_threads(options.threads)?;
            // The new count is recorded at once, because resizing the hash table below may fail.
            self.options.threads = options.threads;
        }
        if options.hash_megabytes != self.options.hash_megabytes {
            self.searcher.set_hash(options.hash_megabytes)?;
        }
        // Stored scores depend on these four options. The next search would notice a change of rules and clear the
        // hash table itself, but it would do so on the player's clock.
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
        knowledge.install_in(&mut self.searcher);
        self.knowledge = knowledge;
    }

    /// Sets an option from text, by any of its [names](options::find) in a protocol. Returns what the option
    /// changes.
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

    /// If the option names a file or a folder, loads the one in `value`. Otherwise adopts the new `options`.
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
                // A front-end may start the clock without first asking whether the engine is ready.
                self.searcher.claim_memory();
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

    /// Does the slow preparations that the first search would otherwise do on the player's clock. They are touching
    /// the hash table's memory, and parsing the built-in book if it will be used.
    pub fn get_ready(&mut self) {
        self.searcher.claim_memory();
        if self.options.own_book {
            // The built-in book is parsed at its first use, so this call is made only for that effect.
            self.knowledge.book();
        }
    }

    /// Chooses a move to play. The options decide the use of the book, the skill level, the contempt, the number of
    /// lines and the move overhead.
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
        let report = watch.run(|control, on_progress| match from_book {
            Some(report) => {
                on_progress(Progress::Depth(&report));
                report
            }
            None => options.level().search(
                &mut self.searcher,
                game,
                &limits,
                control,
                seed,
                on_progress,
            ),
        });
        // A lower bound is no reason to resign, since the true score may be higher.
        let is_hopeless = options.resign_score > 0
            && report.lines.first().is_some_and(|line| {
                line.depth > 0
                    && line.bound != Bound::Lower
                    && line.score.value() <= -options.resign_score
            });
        Choice { report, is_hopeless }
    }

    /// Analyses a position at full strength and with no contempt. The `inquiry` is plain [`Limits`], or an
    /// [`Inquiry`].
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
        self.ask_analyst(inquiry.into(), watch, |analyst, inquiry| analyst.analyse(game, inquiry))
    }

    /// Finds only the [`Threat`](crate::Threat), and gives it as an analysis of the position in which the side to
    /// move has passed. Returns `None` if that side is in check, the game is over, or the opponent would have no move.
    pub fn find_threat(
        &mut self,
        game: &Game,
        inquiry: impl Into<Inquiry>,
        watch: Watch<'_>,
    ) -> Option<Analysis> {
        self.ask_analyst(inquiry.into(), watch, |analyst, inquiry| {
            analyst.find_threat(game, inquiry)
        })
    }

    fn ask_analyst<R>(
        &mut self,
        mut inquiry: Inquiry,
        watch: Watch<'_>,
        ask: impl FnOnce(&mut Analyst<'_>, &Inquiry) -> R,
    ) -> R {
        inquiry.limits = self.options.with_overhead(&inquiry.limits);
        let memo = self.knowledge.memo.as_deref();
        watch.run(|control, on_progress| {
            ask(&mut Analyst { searcher: &mut self.searcher, memo, control, on_progress }, &inquiry)
        })
    }

    /// Proves a forced win, and then looks for shorter wins until a limit is reached. Or else proves that there is
    /// no win within the limits.
    ///
    /// If no limit is given, every line of a few plies is searched, and then longer wins are sought for a few
    /// seconds.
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
        watch.run(|control, on_progress| {
            Problem::solve(game, limits, &self.knowledge, &mut |limits| {
                self.searcher.prove_mate(game, limits, control, &mut *on_progress)
            })
        })
    }

    /// Judges each move of a record's main line by the winning chance that it loses for a player of the skill
    /// `level`.
    ///
    /// The record's own rules apply. Each position is searched under the `limits` on one thread, and the engine's
    /// threads work on different positions. If the limits set no bound, as `Limits::default()` does, every position
    /// gets a quick search, and only those around a doubtful mark get a deep one.
    pub fn review(
        &self,
        record: Record,
        level: Skill,
        limits: &Limits,
        watch: Watch<'_>,
    ) -> Result<Review, Error> {
        let game = record.game(record.rules().unwrap_or_default());
        let Self { knowledge, options: Options { threads, .. }, .. } = self;
        let analyses = watch.run(|control, on_progress| {
            Survey { game: &game, knowledge, level, threads: *threads, stop: control.stop() }
                .run(limits, on_progress)
        })?;
        Ok(Review::new(record, &game, &analyses))
    }

    /// For each legal move, counts the sequences of `depth` moves that start with it.
    pub fn perft(&self, game: &Game, depth: u32, stop: &Stop) -> Result<Vec<(Move, u64)>, Error> {
        let counts = divide(game.position(), game.rules(), depth, self.options.threads, stop)?;
        counts.ok_or(Error::Stopped)
    }
}
