//! The result of a proof: what was proved, the main line, and the cooks, duals and variations that
//! a composer of problems looks for.

use taishi_core::Move;

/// What has been proved about the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The side to move can force a win, and there is none shorter than the line.
    Mate,
    /// The side to move can force a win within the length of the line, and perhaps sooner.
    Win,
    /// The side to move is the defender, and can hold out for exactly as long as the line.
    Mated,
    /// The side to move is the defender, and loses within the length of the line, and perhaps sooner.
    Loss,
    /// The side to move has no forced win within the plies that were searched.
    NoWin,
    /// The proof was interrupted before it reached a result.
    Unknown,
}

impl Proof {
    /// The name of this result in JSON output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mate => "mate",
            Self::Win => "win",
            Self::Mated => "mated",
            Self::Loss => "loss",
            Self::NoWin => "nomate",
            Self::Unknown => "timeout",
        }
    }
}

/// A proof, with what a composer wants to know beyond it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// What has been proved.
    pub proof: Proof,
    /// The winning line against the longest defence. The line is empty if there is no win, or if
    /// the game is lost already.
    pub line: Vec<Move>,
    /// Every line of this many plies has been searched, and none of them is a shorter win.
    pub searched_plies: u32,
    /// Whether the ordinary search sees a win that there was no time to prove.
    pub is_win_suspected: bool,
    /// The other first moves that win as fast. It is `None` unless the search for them was finished.
    pub alternatives: Option<Vec<Move>>,
    /// The other moves that win as fast at later points of the line.
    /// It is `None` unless the search for them was finished.
    pub duals: Option<Vec<Dual>>,
    /// The other first moves that win, however slowly. It is `None` if they were not asked for, or if the side to move has no win.
    pub cooks: Option<Cooks>,
    /// The main line with the other defences as variations, if variations were asked for.
    pub variations: Vec<Step>,
    /// The positions visited.
    pub nodes: u64,
}

impl Solution {
    /// The length of the win, whichever side's it is.
    pub const fn plies(&self) -> Option<u32> {
        match self.proof {
            Proof::NoWin | Proof::Unknown => None,
            _ => Some(self.line.len() as u32),
        }
    }
}

/// Other attacking moves that win as fast as one in a proof's line.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Dual {
    /// The ply of the line at which these moves can be played instead, counted from 1.
    pub ply: u32,
    /// The moves, of which there is at least one.
    pub moves: Vec<Move>,
}

/// A problem's cooks: the first moves that win, however slowly, other than the solution's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cooks {
    /// Each cook, with the plies of the shortest win that was found for it, the fastest first.
    pub moves: Vec<(Move, u32)>,
    /// No further move wins within this many plies.
    pub searched_plies: u32,
}

/// A move of a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The move.
    pub mv: Move,
    /// Other defences that the same answer beats, and no more slowly.
    pub alike: Vec<Move>,
    /// A line for each defence that needs another answer.
    pub others: Vec<Vec<Step>>,
    /// Whether defences that need another answer were left out, to keep the solution short.
    pub is_abridged: bool,
}

/// How far a proof has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// There is no win in this many plies.
    pub searched_plies: u32,
    /// There is a win in this many plies, if one has been found.
    pub plies: Option<u32>,
}
