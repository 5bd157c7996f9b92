//! The one engine under every front.

use taishi_core::{Game, Move, excerpt};
use taishi_record::Record;
use taishi_search::{
    Bound, Control, Limits, Line, MateLimits, Report, Score, Searcher, Skill, Solution, divide,
};

use crate::analysis::after_a_pass;
use crate::options::{self, Target};
use crate::watch::proving;
use crate::{Analysis, Error, Files, Knowledge, Options, Problem, Progress, Review, Watch, book};

/// The answer to [`Engine::choose_move`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The first line starts with the chosen move. There is none if no move is legal.
    pub report: Report,
    /// Whether the score has fallen to the option `ResignScore`.
    pub is_hopeless: bool,
}

/// Options, knowledge, and what earlier searches have taught.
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
        let conditions = |it: &Options| (it.contempt, it.level(), it.rules, it.max_plies);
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
        let (declaration, mut next) = (options::find(name)?, self.options.clone());
        let refuse = |cause: String| Error::OptionValue { name: excerpt(name), cause };
        next.set(declaration, value).map_err(refuse)?;
        let known = self.knowledge.clone();
        let mut apply = |next, knowledge: Knowledge| {
            match declaration.target {
                Target::Network => self.set_knowledge(knowledge.with_network(value, files)?),
                Target::Tables => self.set_knowledge(knowledge.with_tables(value, files)?),
                Target::Book => self.knowledge = knowledge.with_book(value, files)?,
                Target::Hash => self.set_options(next).map(|()| self.searcher.clear())?,
                _ => self.set_options(next)?,
            }
            Ok(declaration.target)
        };
        apply(next, known).map_err(|error: Error| refuse(error.to_string()))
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

    /// Chooses a move as the options say: with their book, skill, contempt, lines and overhead.
    pub fn choose_move(&mut self, game: &Game, limits: &Limits, watch: Watch<'_>) -> Choice {
        let (options, seed) = (&self.options, self.rng.u64(..));
        let limits = options.with_overhead(limits);
        let limits = Limits { lines: options.lines, contempt: options.contempt, ..limits };
        let (known, margin) =
            (options.own_book.then(|| self.knowledge.book()), options.book_margin);
        let from_book =
            known.and_then(|known| book::choose(known, game, &limits, margin, &mut self.rng));
        let report = watch.over(|control, tell| {
            if let Some(report) = from_book {
                tell(Progress::Depth(&report));
                return report;
            }
            let watcher = |report: Option<&Report>| tell(report.into());
            options.level().search(&mut self.searcher, game, &limits, control, seed, watcher)
        });
        let is_hopeless = options.resign_score > 0
            && report.lines.first().is_some_and(|line| {
                line.depth > 0
                    && line.bound != Bound::Lower
                    && line.score.value() <= -options.resign_score
            });
        Choice { report, is_hopeless }
    }

    /// Searches at full strength and with no contempt, building on earlier searches. It plays on
    /// past a repetition or a move limit, as a front-end may. If the limits ask for a mate, the prover tries first.
    pub fn search(&mut self, game: &Game, limits: &Limits, watch: Watch<'_>) -> Report {
        let limits = &self.options.with_overhead(limits);
        watch.over(|control, tell| {
            let proved = self
                .proved_mate(game, limits, control, tell)
                .inspect(|report| tell(Progress::Depth(report)));
            proved.unwrap_or_else(|| {
                self.searcher.search(game, limits, control, |report| tell(report.into()))
            })
        })
    }

    /// It leaves half of the limits for the search, which finds short mates by itself.
    fn proved_mate(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        tell: &mut dyn FnMut(Progress<'_>),
    ) -> Option<Report> {
        let is_open = limits.lines <= 1;
        let plies =
            limits.mate.filter(|&plies| is_open && plies > taishi_search::QUICK_MATE_PLIES)?;
        let nodes = Some(limits.nodes.map_or(Problem::USUAL_NODES, |nodes| nodes / 2));
        let limits = MateLimits {
            plies: Some(plies),
            nodes,
            time: limits.expected_time().map(|time| time / 2),
            moves: limits.moves.clone(),
            any_win: true,
            ..MateLimits::default()
        };
        let solution = self.searcher.prove_mate(game, &limits, control, proving(tell));
        let plies = solution.plies()?;
        let line = Line::exact(game.position(), solution.line, Score::mate(true, plies), plies);
        Some(Report {
            lines: vec![line],
            nodes: solution.nodes,
            time: control.elapsed().unwrap_or_default(),
            ..Report::default()
        })
    }

    /// Judges a position from a clean slate, so that the answer does not depend on earlier ones.
    pub fn analyse(&mut self, game: &Game, limits: &Limits, watch: Watch<'_>) -> Analysis {
        let memo = self.knowledge.memo.as_deref();
        watch.over(|control, tell| {
            Analysis::of(game, &mut self.searcher, memo, limits, control, tell)
        })
    }

    /// The same, as an analyst asks it: each of the limits' moves must be legal, and the `threat` gets a search
    /// of its own under the same limits.
    pub fn examine(
        &mut self,
        game: &Game,
        limits: &Limits,
        threat: bool,
        watch: Watch<'_>,
    ) -> Result<Analysis, Error> {
        limits.moves.iter().try_for_each(|&mv| game.position().check_move(mv, game.rules()))?;
        watch.over(|control, tell| {
            let mut analyse = |game: &Game, limits: &Limits| {
                Analysis::of(
                    game,
                    &mut self.searcher,
                    self.knowledge.memo.as_deref(),
                    limits,
                    control,
                    tell,
                )
            };
            let mut analysis = analyse(game, limits);
            if let Some(passed) = after_a_pass(game).filter(|_| threat) {
                let movetime = limits
                    .movetime
                    .map(|time| time + control.elapsed().unwrap_or_default().min(time));
                analysis.threat = analyse(
                    &passed,
                    &Limits { moves: Vec::new(), lines: 1, movetime, ..limits.clone() },
                )
                .report
                .lines
                .pop();
            }
            Ok(analysis)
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
        watch.over(|control, tell| {
            Review::of(record, level, &self.knowledge, limits, self.options.threads, control, tell)
        })
    }

    /// Solves a composed problem, in which either side may be to move, and finds its other solutions.
    /// With no limit, every line of a few plies is searched, and then longer wins are sought for a few seconds.
    pub fn solve_problem(
        &mut self,
        game: &Game,
        limits: &MateLimits,
        watch: Watch<'_>,
    ) -> Result<Problem, Error> {
        watch.over(|control, tell| {
            Problem::solve(game, limits, &self.knowledge, &mut |limits| {
                self.searcher.prove_mate(game, limits, control, proving(tell))
            })
        })
    }

    /// Proves a forced win and shortens it while the limits last, or proves that there is none within them.
    pub fn prove_mate(&mut self, game: &Game, limits: &MateLimits, watch: Watch<'_>) -> Solution {
        watch.over(|control, tell| self.searcher.prove_mate(game, limits, control, proving(tell)))
    }

    /// For each legal move, the sequences of `depth` moves that start with it.
    pub fn perft(
        &self,
        game: &Game,
        depth: u32,
        control: &Control,
    ) -> Result<Vec<(Move, u64)>, Error> {
        divide(game.position(), game.rules(), depth, self.options.threads, control)?
            .ok_or(Error::Stopped)
    }
}
