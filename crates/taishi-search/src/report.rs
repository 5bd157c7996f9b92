//! The result of a search: its principal variations, their scores and bounds, and its statistics.

use std::time::Duration;

use taishi_core::{Move, Position};

use crate::{Score, Skill, Wdl};

/// What a search has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The best lines, best first. The list is empty if there is no legal move.
    pub lines: Vec<Line>,
    /// The positions visited, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// How much of the transposition table this search has filled, in thousandths.
    pub hashfull: u32,
    /// How many positions were found in the endgame tablebases.
    pub table_hits: u64,
}

/// A principal variation: a sequence of best moves, with its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The moves. There is always at least one.
    pub moves: Vec<Move>,
    /// The line's worth to the side to move.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The depth at which the line was found. At 0, nothing could be searched: the score is only the
    /// position's evaluation.
    pub depth: u32,
    /// The furthest ply looked at.
    pub seldepth: u32,
    /// Whether the tablebases hold the position, so that the result is certain.
    pub is_solved: bool,
    /// The number of pieces on the board at the root, which decides what the score is worth.
    pub(crate) pieces: u32,
}

/// How a score relates to the true one.
// The numbers are bit flags, so an exact score is both an upper and a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at most this.
    Upper = 1,
    /// The true score is at least this.
    Lower = 2,
    /// This is the true score.
    Exact = 3,
}

impl Line {
    /// A line from the `root` whose score is exact, and that looked no further than its depth.
    pub fn exact(root: &Position, moves: Vec<Move>, score: Score, depth: u32) -> Self {
        let pieces = root.occupied().len();
        Self { moves, score, bound: Bound::Exact, depth, seldepth: depth, is_solved: false, pieces }
    }

    /// The chances of the side to move, between two players of a level.
    pub fn wdl(&self, level: Skill) -> Wdl {
        if self.is_solved {
            Wdl::certain(self.score)
        } else {
            Wdl::of(self.score, self.pieces, level)
        }
    }
}

impl Bound {
    /// Which kind of bound `value` is, as the result of a search with this window.
    pub(crate) const fn of(value: i32, alpha: i32, beta: i32) -> Self {
        if value >= beta {
            Self::Lower
        } else if value <= alpha {
            Self::Upper
        } else {
            Self::Exact
        }
    }

    /// Whether `value`, with this bound, shows on which side of `threshold` the true score lies. That takes a
    /// lower bound at or above the threshold, or an upper bound below it.
    pub(crate) const fn settles(self, value: i32, threshold: i32) -> bool {
        let needed = if value >= threshold { Self::Lower } else { Self::Upper };
        self as u8 & needed as u8 != 0
    }
}

impl Report {
    /// The move to play, if there is a legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The expected reply to the best move.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The speed of the search, by all threads together.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
