//! The [`Searcher`], which owns the threads and tables, and starts each search.
//!
//! Its threads work by Lazy SMP: every thread searches the same position, and they help each other only through the
//! transposition table. The thread that got furthest gives the answer.

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use taishi_core::{Game, Rules};
use taishi_tablebase::{Prober, Tables};

use crate::alphabeta::{Shared, ThreadData, Worker};
use crate::mate;
use crate::search_guide::SearchGuide;
use crate::tablebase_root::{self, SolvedRoot};
use crate::transposition::TranspositionTable;
use crate::value::is_decisive;
use crate::{Control, Evaluator, Limits, Line, MateLimits, Progress, Report, Solution};

/// The system refused memory or threads. The searcher keeps its previous table and threads.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ResourceError {
    #[error("cannot allocate a hash table of {megabytes} MB: {reason}")]
    Hash { megabytes: usize, reason: String },
    #[error("cannot start {threads} threads: {reason}")]
    Threads { threads: usize, reason: String },
}

impl ResourceError {
    /// An error that says that `threads` threads cannot be started, and gives the `reason`.
    pub fn threads(threads: usize, reason: impl std::fmt::Display) -> Self {
        Self::Threads { threads, reason: reason.to_string() }
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, ResourceError> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    let pool = builder.stack_size(Searcher::STACK_SIZE).build();
    pool.map_err(|error| ResourceError::threads(threads, error))
}

/// Allocates the data for one thread. The total number of `threads` is used only in the error
/// message.
fn new_thread_data(threads: usize, tables: &Tables) -> Result<ThreadData, ResourceError> {
    ThreadData::new(tables).ok_or_else(|| ResourceError::threads(threads, "out of memory"))
}

fn transposition_table(megabytes: usize) -> Result<TranspositionTable, ResourceError> {
    TranspositionTable::new(megabytes.saturating_mul(1 << 20))
        .map_err(|error| ResourceError::Hash { megabytes, reason: error.to_string() })
}

/// Ends the helpers when the main thread ends, even by a panic.
struct FinishOnDrop<'a> {
    shared: &'a Shared<'a>,
}

impl Drop for FinishOnDrop<'_> {
    fn drop(&mut self) {
        self.shared.finish();
    }
}

/// Chooses between two threads' answers: the deeper, or at equal depth the higher score.
///
/// The `current` answer is kept if the limits ask for a certain depth or for several lines. It is
/// also kept if either answer is a mate, since only the main thread completes a mating line.
fn better_answer(current: Vec<Line>, other: Vec<Line>, limits: &Limits) -> Vec<Line> {
    let ([current_line], [other_line]) = (&current[..], &other[..]) else { return current };
    let is_mate = |line: &Line| is_decisive(line.score.value());
    if limits.depth.is_some() || is_mate(current_line) || is_mate(other_line) {
        return current;
    }
    let rank = |line: &Line| (line.depth, line.score);
    if rank(other_line) > rank(current_line) { other } else { current }
}

/// The helper threads, which search alongside the caller's thread.
struct Helpers {
    pool: ThreadPool,
    /// The data of each thread in the pool.
    data: Vec<ThreadData>,
}

/// What a [`Searcher`] searches with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Equipment {
    /// The checksum of the network, unless the evaluation is hand-written.
    pub network: Option<u32>,
    /// The checksum of the tablebases, or `None` if the searcher has only the built-in tables.
    pub tables: Option<u32>,
    /// The size of the transposition table.
    pub hash_megabytes: usize,
    /// The number of threads, the caller's included.
    pub threads: usize,
}

/// Searches positions. It keeps its transposition table, its threads and what they have learned from one search
/// to the next.
///
/// With one thread and no limit on time, the same calls always give the same answers.
pub struct Searcher {
    pub(crate) tt: TranspositionTable,
    pub(crate) evaluator: Evaluator,
    tables: Tables,
    /// The data of the main thread, which is the caller's own.
    main_thread: ThreadData,
    helpers: Option<Helpers>,
    /// The rules and the move limit for which the transposition table's scores hold. This is `None` if nothing
    /// has been searched since the table was cleared.
    rules_and_limit: Option<(Rules, u32)>,
    /// The hashes of the positions that, at the last search, were one occurrence away from ending the game.
    positions_near_repetition: Vec<u64>,
}

impl Searcher {
    /// Enough stack for a thread that calls [`search`](Self::search).
    pub const STACK_SIZE: usize = 8 << 20;

    /// A searcher with one thread, the built-in evaluation and a transposition table of this size.
    pub fn new(hash_megabytes: usize) -> Result<Self, ResourceError> {
        Ok(Self {
            tt: transposition_table(hash_megabytes)?,
            evaluator: Evaluator::default(),
            tables: Tables::default(),
            main_thread: new_thread_data(1, &Tables::default())?,
            helpers: None,
            rules_and_limit: None,
            positions_near_repetition: Vec::new(),
        })
    }

    /// Replaces the transposition table with an empty one of this size. Before a search on a clock, also
    /// [claim its memory](Self::claim_memory).
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.tt = transposition_table(megabytes)?;
        Ok(())
    }

    /// Sets the number of threads, the caller's included.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.helpers = if threads > 1 {
            let data = (1..threads)
                .map(|_| new_thread_data(threads, &self.tables))
                .collect::<Result<_, _>>()?;
            Some(Helpers { pool: thread_pool(threads - 1)?, data })
        } else {
            None
        };
        Ok(())
    }

    /// Changes the evaluation, and forgets the scores of the old one.
    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.evaluator = evaluator;
        self.clear();
    }

    /// Changes the endgame tablebases, and forgets the scores that were found with the old
    /// tablebases.
    pub fn set_tables(&mut self, tables: Tables) {
        for data in self.all_thread_data() {
            data.prober = Prober::new(&tables);
        }
        self.tables = tables;
        self.clear();
    }

    /// Everything about the searcher's set-up that bears on its answers.
    pub fn equipment(&self) -> Equipment {
        Equipment {
            network: self.evaluator.checksum(),
            tables: self.tables.checksum(),
            hash_megabytes: self.tt.megabytes(),
            threads: self.threads(),
        }
    }

    fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, |helpers| helpers.data.len())
    }

    fn all_thread_data(&mut self) -> impl Iterator<Item = &mut ThreadData> {
        self.helpers.iter_mut().flat_map(|helpers| &mut helpers.data).chain([&mut self.main_thread])
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if self.rules_and_limit.take().is_some() {
            self.tt.clear();
            self.all_thread_data().for_each(ThreadData::clear);
        }
    }

    /// Forgets earlier searches if they had other rules or another move limit.
    fn play_under(&mut self, rules: Rules, max_plies: u32) {
        if self.rules_and_limit != Some((rules, max_plies)) {
            self.clear();
            self.rules_and_limit = Some((rules, max_plies));
        }
    }

    /// Makes the system commit the transposition table's memory now. Otherwise that happens during
    /// the first search, where it can take longer than a fast clock allows.
    pub fn claim_memory(&mut self) {
        self.tt.claim_memory();
    }

    /// Searches the game's present position until a limit is reached or `control` stops it. If
    /// there is a legal move, the report includes a move.
    ///
    /// The `watcher` receives the [`Progress`] on the caller's thread, and may stop the `control`.
    /// If the watcher panics, all threads end.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        self.play_under(game.rules(), game.max_plies());
        self.distrust_mates_if_repetition_is_nearer(game);
        match SolvedRoot::find(&mut self.main_thread.prober, game, limits) {
            Some(solved) => self.answer_from_tables(solved, game, limits, control, watcher),
            None => self.search_tree(game, limits, control, watcher),
        }
    }

    /// Distrusts the stored mates if some position has newly come to be one occurrence away from ending the
    /// game. A mate that was found earlier may lead through that position.
    fn distrust_mates_if_repetition_is_nearer(&mut self, game: &Game) {
        let current: Vec<_> =
            game.positions_near_repetition().map(|position| position.hash()).collect();
        let has_a_new_position = !self.positions_near_repetition.starts_with(&current);
        if has_a_new_position {
            self.tt.distrust_old_mates();
        }
        self.positions_near_repetition = current;
    }

    /// Answers for a root that the tablebases hold. Only a draw needs a search, to choose among the drawing moves.
    fn answer_from_tables(
        &mut self,
        solved: SolvedRoot<'_>,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        let started = control.now();
        let has_time = || tablebase_root::has_spare_time(limits, control);
        let mut report = match solved.tie_break_limits(&mut self.main_thread.prober, has_time) {
            Some(limits) => {
                self.search_tree(game, &limits, control, |_| watcher(Progress::Working))
            }
            None => Report::default(),
        };
        report.nodes += solved.hits();
        report.table_hits = solved.hits();
        report.lines = solved.lines(&mut self.main_thread.prober, report.lines.first(), has_time);
        report.time = control.now().saturating_sub(started);
        watcher(Progress::Depth(&report));
        report
    }

    /// Proves a forced win from the game's present position, under its rules, its history and its move limit, and
    /// shortens it while the limits last.
    /// The `watcher` is called many times a second, and may stop the `control`.
    ///
    /// ```
    /// use taishi_core::Game;
    /// use taishi_search::{Control, MateLimits, Proof, Searcher};
    ///
    /// let game: Game = "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b".parse()?;
    /// let solution = Searcher::new(1)?.prove_mate(&game, &MateLimits::default(), &Control::new(), |_| ());
    /// assert_eq!((solution.proof, solution.line.len()), (Proof::Mate, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove_mate(
        &mut self,
        game: &Game,
        limits: &MateLimits,
        control: &Control,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Solution {
        // Clearing the table makes the result repeatable. A proof with a time limit cannot be
        // repeatable anyway, so it skips the clearing, which is slow for a large table.
        if limits.time.is_none() {
            self.clear();
        }
        // The prover enforces the move limit itself. The alpha-beta searches that suggest its moves run without one,
        // which is written as 0.
        self.play_under(game.rules(), 0);
        let tables = self.tables.clone();
        let mut guide = SearchGuide { searcher: self, nodes: limits.nodes };
        mate::prove_mate(game, limits, &tables, Some(&mut guide), control, &mut watcher)
    }

    /// About how many nodes a search will visit on all threads, if a limit on time or nodes says so. A limit on
    /// depth says too little, and pondering may go on for any time.
    fn expected_nodes(&self, limits: &Limits, control: &Control) -> Option<u64> {
        let is_pondering = control.elapsed().is_none();
        let by_time = limits.nodes_in_expected_time().filter(|_| !is_pondering);
        let on_all_threads = by_time.map(|nodes| nodes.saturating_mul(self.threads() as u64));
        [on_all_threads, limits.nodes].into_iter().flatten().min()
    }

    /// Runs the alpha-beta search on all threads.
    fn search_tree(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        let tt = self.tt.new_search(self.expected_nodes(limits, control));
        let shared = &Shared::new(game, limits, control, tt, &self.evaluator);
        let mut run_main_thread = || {
            let _finish = FinishOnDrop { shared };
            Worker::new(shared, &mut self.main_thread).run_as_main_thread(&mut watcher)
        };
        let Some(helpers) = &mut self.helpers else { return shared.report(run_main_thread()) };

        let mut helpers_answers = vec![Vec::new(); helpers.data.len()];
        let mut best_answer = helpers.pool.in_place_scope(|scope| {
            for (data, answer) in helpers.data.iter_mut().zip(&mut helpers_answers) {
                scope.spawn(move |_| *answer = Worker::new(shared, data).run_as_helper());
            }
            run_main_thread()
        });
        for answer in helpers_answers {
            best_answer = better_answer(best_answer, answer, limits);
        }
        shared.report(best_answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Score;

    #[test]
    fn a_helper_answers_only_with_one_line_that_is_deeper_or_better() {
        let game = Game::default();
        let mv = game.legal_moves()[0];
        let line = |depth, score| Line::exact(game.position(), vec![mv], score, depth);
        let helper_wins = |first: &[Line], second: &[Line], limits: &Limits| {
            better_answer(first.to_vec(), second.to_vec(), limits) == second
        };
        let main = [line(9, Score::Cp(50))];
        let no_limits = Limits::default();
        for (depth, value, is_taken) in
            [(10, 0, true), (9, 51, true), (9, 49, false), (8, 900, false)]
        {
            assert_eq!(helper_wins(&main, &[line(depth, Score::Cp(value))], &no_limits), is_taken);
        }

        let further = line(10, Score::Cp(0));
        let one_line = [further.clone()];
        let two_lines = [further.clone(), further];
        assert!(!helper_wins(&main, &one_line, &Limits::depth(9)));
        assert!(!helper_wins(&[line(9, Score::mate(true, 5))], &one_line, &no_limits));
        assert!(!helper_wins(&main, &[line(10, Score::mate(true, 5))], &no_limits));
        assert!(!helper_wins(&[main[0].clone(), main[0].clone()], &two_lines, &no_limits));
    }
}
