//! Grows a book by searching the positions where good players are most likely to leave it.
//!
//! The method is Lincke's drop-out expansion. A line's cost is the sum, over its moves, of how far each scores below
//! the best move, plus a constant for each ply. The positions at the ends of the cheapest lines are searched first.

mod graph;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::ControlFlow;

use taishi_core::{Game, Move};
use taishi_record::ReadError;
use taishi_record::book::{Book, BookMove, Entry};
use taishi_search::{Limits, Line, Score};

use self::graph::{back_up, is_scored};
use crate::knowledge::read_book;
use crate::{BookFault, Engine, EnginePool, Error, Files, Watch};

/// A ply costs as much as a move that is this many points worse than the best. A higher cost makes the book wider
/// and shallower.
const COST_OF_A_PLY: u64 = 3;
/// The scores are backed up after each round. A round searches 1/16 as many positions as already have scores.
const ROUNDS_TO_DOUBLE: usize = 16;
const SMALLEST_ROUND: usize = 4;
/// While a book grows, it needs up to this many bytes of memory for each byte of its file.
const MEMORY_FOR_A_BYTE: u64 = 10;

/// How to grow a book.
#[derive(Clone, Debug)]
pub struct Deepening {
    /// The book grows from the last position of this game.
    pub root: Game,
    /// The most plies that a line may have, counted from the root.
    pub plies: usize,
    /// The number of moves that a search adds to a position.
    pub moves: usize,
    /// The limits of each search.
    pub limits: Limits,
}

/// A position, with those of its moves that need a score.
struct Task {
    game: Game,
    /// The moves that the book lists without a score. All of these moves are searched.
    listed: Vec<Move>,
    /// The legal moves that the book lacks. Only the best few are added.
    unlisted: Vec<Move>,
}

impl Deepening {
    /// Reads a whole book, including its comments.
    pub fn load(name: &str, files: &dyn Files) -> Result<(Book, Vec<BookFault>), Error> {
        read_book(name, files, |input, length| {
            // A loaded book consists of many small allocations, and the process would abort if any one failed. So
            // this first reserves their total size in a single allocation, whose failure can be reported.
            let needed = MEMORY_FOR_A_BYTE * length;
            let mut trial = Vec::<u8>::new();
            let cause = format!(
                "deepening it needs about {} MB of memory, which the system refuses",
                needed >> 20
            );
            trial.try_reserve_exact(needed as usize).map_err(|_| ReadError::new(0, cause))?;
            // `black_box` keeps the compiler from removing the unused allocation.
            drop(std::hint::black_box(trial));
            Book::read(input)
        })
    }

    /// Counts the positions of a book that have scores.
    pub fn scored(book: &Book) -> usize {
        book.entries().iter().filter(|entry| is_scored(entry.moves())).count()
    }

    /// Searches until the book has the given number of [`scored`](Self::scored) positions, or no line may grow.
    ///
    /// After each search, `progress` is called with the book and the number of scored positions, and may stop the
    /// work. If `progress` saves the book, a later run can resume from the saved file.
    pub fn run(
        &self,
        book: &mut Book,
        positions: usize,
        pool: &EnginePool,
        mut progress: impl FnMut(&Book, usize) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut scored = Self::scored(book);
        let rules = self.root.rules();
        if let Some(own) = book.rules.filter(|&own| own != rules && scored > 0) {
            return Err(Error::BookPreset { own, wanted: rules });
        }
        book.rules = Some(rules);
        loop {
            back_up(book);
            let round = (scored / ROUNDS_TO_DOUBLE).max(SMALLEST_ROUND);
            let tasks = self.most_urgent(book, round.min(positions.saturating_sub(scored)));
            if tasks.is_empty() {
                return Ok(());
            }
            let submit = |task: Task| {
                let position = *task.game.position();
                let limits = self.limits.clone();
                let moves = self.moves;
                (position, pool.submit(move |engine, _| task.search(engine, &limits, moves)))
            };
            // Collecting submits every task before the first wait, so that the tasks run in parallel.
            for (position, lines) in tasks.into_iter().map(submit).collect::<Vec<_>>() {
                scored += usize::from(!is_scored(book.moves(&position)));
                let mut entry = Entry::new(&position);
                for line in lines.wait()? {
                    entry.update(line.moves[0], |known| {
                        known.score = line.score.value();
                        known.depth = line.depth.max(1);
                        known.reply = line.moves.get(1).copied();
                    });
                }
                book.add(entry);
                if progress(book, scored).is_break() {
                    back_up(book);
                    return Ok(());
                }
            }
        }
    }

    /// Finds up to `count` positions that need a search, by walking the book from the root along the cheapest lines
    /// first.
    fn most_urgent(&self, book: &Book, count: usize) -> Vec<Task> {
        let mut tasks = Vec::new();
        let mut seen = HashSet::new();
        let mut lines = vec![(*self.root.position(), Vec::new())];
        // Each entry is the cost of a line, and its index in `lines`.
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while tasks.len() < count
            && let Some(Reverse((cost, index))) = queue.pop()
        {
            let (position, line) = lines[index].clone();
            if line.len() >= self.plies || !seen.insert(position.hash()) {
                continue;
            }
            let known = book.moves(&position);
            let is_legal = |known: &&BookMove| position.is_legal(known.mv, self.root.rules());
            let scored: Vec<_> =
                known.iter().filter(|known| known.has_score()).filter(is_legal).collect();
            // Each position needs a scored move that leads out of the book. That move's score stands for all the
            // moves that the book lacks.
            let is_exit =
                |known: &&BookMove| !is_scored(book.moves(&position.after_unchecked(known.mv)));
            if !scored.iter().any(is_exit) || !known.iter().all(BookMove::has_score) {
                tasks.extend(self.task(&line, known));
            }
            for known in &scored {
                // A move with a mate score is settled, so its line does not grow.
                if let Score::Cp(_) = Score::from_value(known.score) {
                    let loss = u64::from(scored[0].score.abs_diff(known.score));
                    queue.push(Reverse((cost + loss + COST_OF_A_PLY, lines.len())));
                    lines.push((
                        position.after_unchecked(known.mv),
                        [&line[..], &[known.mv]].concat(),
                    ));
                }
            }
        }
        tasks
    }

    /// Makes the task for the position at the end of the `line`. Returns `None` if the game is over, or if every
    /// legal move already has a score.
    fn task(&self, line: &[Move], known: &[BookMove]) -> Option<Task> {
        let end =
            line.iter().fold(*self.root.position(), |position, &mv| position.after_unchecked(mv));
        // A position has one score in the book, however it is reached. So it is searched without the game's history.
        let game = Game::new(end, self.root.rules());
        let mut listed = Vec::new();
        let mut unlisted = Vec::new();
        for mv in game.legal_moves() {
            match known.iter().find(|known| known.mv == mv) {
                None => unlisted.push(mv),
                Some(known) if !known.has_score() => listed.push(mv),
                Some(_) => {}
            }
        }
        let has_work = game.outcome().is_none() && listed.len() + unlisted.len() > 0;
        has_work.then_some(Task { game, listed, unlisted })
    }
}

impl Task {
    fn search(self, engine: &mut Engine, limits: &Limits, new_moves: usize) -> Vec<Line> {
        let mut best_of = |lines: usize, moves: Vec<Move>| {
            if moves.is_empty() {
                return Vec::new();
            }
            let limits = Limits { moves, lines, ..limits.clone() };
            engine.analyse(&self.game, &limits, Watch::default()).report.lines
        };
        let mut lines = best_of(self.listed.len(), self.listed);
        lines.extend(best_of(new_moves, self.unlisted));
        lines
    }
}
