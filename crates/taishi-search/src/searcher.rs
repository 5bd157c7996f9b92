//! Lazy SMP: every thread searches the same position, and they help each other only through the
//! transposition table. The thread that got furthest gives the answer.

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use taishi_core::{Game, Move, Position, Rules};
use taishi_tablebase::{Prober, Tables};

use crate::alphabeta::{Memory, Shared, Worker};
use crate::mate::{self, Guide};
use crate::tablebase_root::{self, Solved};
use crate::transposition::{Entry, TranspositionTable};
use crate::value::is_decisive;
use crate::{
    Bound, Control, Evaluator, Limits, Line, MateLimits, Progress, Report, Score, Solution,
};

/// The system refused memory or threads. The searcher keeps what it had.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ResourceError {
    #[error("cannot allocate a hash table of {megabytes} MB: {reason}")]
    Hash { megabytes: usize, reason: String },
    #[error("cannot start {threads} threads: {reason}")]
    Threads { threads: usize, reason: String },
}

impl ResourceError {
    /// So many threads cannot be started, for this reason.
    pub fn threads(threads: usize, reason: impl std::fmt::Display) -> Self {
        Self::Threads { threads, reason: reason.to_string() }
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, ResourceError> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    let pool = builder.stack_size(Searcher::STACK_SIZE).build();
    pool.map_err(|error| ResourceError::threads(threads, error))
}

fn memory_for(threads: usize, tables: &Tables) -> Result<Memory, ResourceError> {
    Memory::new(tables).ok_or_else(|| ResourceError::threads(threads, "out of memory"))
}

fn transposition_table(megabytes: usize) -> Result<TranspositionTable, ResourceError> {
    TranspositionTable::new(megabytes.saturating_mul(1 << 20))
        .map_err(|error| ResourceError::Hash { megabytes, reason: error.to_string() })
}

/// The helpers end when the leader does, even by a panic.
struct FinishOnDrop<'a>(&'a Shared<'a>);

impl Drop for FinishOnDrop<'_> {
    fn drop(&mut self) {
        self.0.finish();
    }
}

/// The deeper of two threads' answers, or at one depth the better. The first stands if the
/// limits ask for a certain depth or several lines, or if either is a mate, which only the leader completes.
fn deeper(first: Vec<Line>, second: Vec<Line>, limits: &Limits) -> Vec<Line> {
    match (&first[..], &second[..]) {
        ([ours], [theirs])
            if limits.depth.is_none()
                && ![ours, theirs].iter().any(|line| is_decisive(line.score.value()))
                && (theirs.depth, theirs.score) > (ours.depth, ours.score) =>
        {
            second
        }
        _ => first,
    }
}

/// What a [`Searcher`] searches with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Equipment {
    /// The checksum of the network, unless the evaluation is hand-written.
    pub network: Option<u32>,
    /// The checksum of the tables, unless it has only those that are built in.
    pub tables: Option<u32>,
    /// The size of the transposition table.
    pub hash_megabytes: usize,
    /// The caller's is included.
    pub threads: usize,
}

/// A transposition table, threads, and what they have learned from earlier searches.
///
/// With one thread and no limit on time, the same calls always give the same answers.
pub struct Searcher {
    tt: TranspositionTable,
    pub(crate) evaluator: Evaluator,
    tables: Tables,
    main: Memory,
    /// The threads beyond the caller's own.
    helpers: Option<(ThreadPool, Vec<Memory>)>,
    /// The rules and move limit that the table's scores hold for.
    conditions: Option<(Rules, u32)>,
    /// The hashes of the positions that the last search knew may not occur again.
    last_chances: Vec<u64>,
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
            main: memory_for(1, &Tables::default())?,
            helpers: None,
            conditions: None,
            last_chances: Vec::new(),
        })
    }

    /// Replaces the transposition table with an empty one of this size. Its memory is claimed now, so that
    /// a large table does not stall the first search.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.tt = transposition_table(megabytes)?;
        self.claim_memory();
        Ok(())
    }

    /// Sets the number of threads, the caller's included.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.helpers = match threads {
            0 | 1 => None,
            _ => {
                let memories = (1..threads)
                    .map(|_| memory_for(threads, &self.tables))
                    .collect::<Result<_, _>>()?;
                Some((thread_pool(threads - 1)?, memories))
            }
        };
        Ok(())
    }

    /// Changes the evaluation, and forgets the scores of the old one.
    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.evaluator = evaluator;
        self.clear();
    }

    /// Changes the solved endings, and forgets the scores that were found without them.
    pub fn set_tables(&mut self, tables: Tables) {
        self.memories().for_each(|memory| memory.prober = Prober::new(&tables));
        self.tables = tables;
        self.clear();
    }

    /// All about it that bears on its answers.
    pub fn equipment(&self) -> Equipment {
        Equipment {
            network: self.evaluator.checksum(),
            tables: self.tables.checksum(),
            hash_megabytes: self.tt.megabytes(),
            threads: 1 + self.helpers.as_ref().map_or(0, |(_, memories)| memories.len()),
        }
    }

    fn memories(&mut self) -> impl Iterator<Item = &mut Memory> {
        self.helpers.iter_mut().flat_map(|(_, memories)| memories).chain([&mut self.main])
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if self.conditions.take().is_some() {
            self.tt.clear();
            self.memories().for_each(Memory::clear);
        }
    }

    /// Forgets earlier searches if they had other rules or another move limit.
    fn play_under(&mut self, rules: Rules, max_plies: u32) {
        if self.conditions != Some((rules, max_plies)) {
            self.clear();
            self.conditions = Some((rules, max_plies));
        }
    }

    /// Claims the table's memory from the system. Left to the first search, that can take longer than
    /// a fast clock allows.
    pub fn claim_memory(&mut self) {
        self.tt.claim_memory();
    }

    /// Searches the game's present position until a limit is reached or `control` stops it.
    /// If there is a legal move, the answer has one.
    ///
    /// The `watcher` hears the [`Progress`] on the caller's thread, and may stop the `control`. If it panics, all threads end.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        self.play_under(game.rules(), game.max_plies());
        // A mate that was found earlier may lead through a position that would now end the game.
        let last_chances: Vec<_> = game.last_chances().map(|position| position.hash()).collect();
        if !self.last_chances.starts_with(&last_chances) {
            self.tt.doubt_mates();
        }
        self.last_chances = last_chances;
        let has_time = || tablebase_root::has_time(limits, control);
        if let Some(solved) = Solved::find(&mut self.main.prober, game, limits) {
            let started = control.now();
            let contest = solved.contest(&mut self.main.prober, has_time);
            let guess = contest.map(|limits| {
                self.search_tree(game, &limits, control, |_| watcher(Progress::Working))
            });
            let mut report = guess.unwrap_or_default();
            (report.nodes, report.table_hits) = (report.nodes + solved.hits(), solved.hits());
            report.lines = solved.lines(&mut self.main.prober, report.lines.first(), has_time);
            report.time = control.now().saturating_sub(started);
            watcher(Progress::Depth(&report));
            return report;
        }
        self.search_tree(game, limits, control, watcher)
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
        // A clean slate makes the answer repeatable. Against time it is not, and clearing a large table takes long.
        if limits.time.is_none() {
            self.clear();
        }
        // The finder's searches know no move limit.
        self.play_under(game.rules(), 0);
        mate::prove_mate(game, limits, &self.tables.clone(), Some(self), control, &mut watcher)
    }

    fn search_tree(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        let shared = &Shared::new(game, limits, control, self.tt.share(), &self.evaluator);
        let mut lead = || {
            let _finish = FinishOnDrop(shared);
            Worker::new(shared, &mut self.main).lead(&mut watcher)
        };
        let lines = match &mut self.helpers {
            None => lead(),
            Some((pool, memories)) => {
                let mut answers = vec![Vec::new(); memories.len()];
                let leading = pool.in_place_scope(|scope| {
                    for (memory, answer) in memories.iter_mut().zip(&mut answers) {
                        scope.spawn(move |_| *answer = Worker::new(shared, memory).help());
                    }
                    lead()
                });
                answers.into_iter().fold(leading, |best, other| deeper(best, other, limits))
            }
        };
        shared.report(lines)
    }
}

impl Guide for Searcher {
    fn recall(&mut self, position: &Position) -> Option<(Move, Score)> {
        let entry = self
            .tt
            .resume()
            .probe(position.hash(), 0)
            .filter(|entry| entry.bound != Bound::Upper)?;
        Some((entry.best_move?, Score::from_value(entry.value)))
    }

    fn advise(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_working: &mut dyn FnMut(),
    ) -> Report {
        self.search(game, limits, control, |_| on_working())
    }

    fn learn(&mut self, position: &Position, mv: Move, plies: u32) {
        let value = Score::mate(true, plies).value();
        let (raw_eval, depth) = (self.evaluator.evaluate(position), 2 * plies as i32);
        let entry = Entry {
            best_move: Some(mv),
            value,
            raw_eval,
            depth,
            bound: Bound::Lower,
            was_pv: false,
        };
        self.tt.resume().store(position.hash(), 0, entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_answers_only_with_one_line_that_is_deeper_or_better() {
        let game = Game::default();
        let (root, mv) = (game.position(), game.legal_moves()[0]);
        let line = |depth, score| Line::exact(root, vec![mv], score, depth);
        let yields = |first: &[Line], second: &[Line], limits: &Limits| {
            deeper(first.to_vec(), second.to_vec(), limits) == second
        };
        let (leading, free) = ([line(9, Score::Cp(50))], Limits::default());
        for (depth, value, is_taken) in
            [(10, 0, true), (9, 51, true), (9, 49, false), (8, 900, false)]
        {
            assert_eq!(yields(&leading, &[line(depth, Score::Cp(value))], &free), is_taken);
        }

        let further = line(10, Score::Cp(0));
        let (one, two) = ([further.clone()], [further.clone(), further]);
        assert!(!yields(&leading, &one, &Limits::depth(9)));
        assert!(!yields(&[line(9, Score::mate(true, 5))], &one, &free));
        assert!(!yields(&leading, &[line(10, Score::mate(true, 5))], &free));
        assert!(!yields(&[leading[0].clone(), leading[0].clone()], &two, &free));
    }
}
