//! What a caller asks of a search.

use std::time::Duration;

use serde::Serialize;
use taishi_core::{Game, IllegalMove, Move};

use super::clock::Budget;
use crate::Clock;

/// No search goes deeper than this many plies, extensions and captures aside.
pub const MAX_DEPTH: u32 = 100;

/// For estimates, a search to a depth takes about `NODES_AT_DEPTH_ZERO` × `BRANCHING_FACTOR`^depth nodes.
const NODES_AT_DEPTH_ZERO: f64 = 100.0;
const BRANCHING_FACTOR: f64 = 1.7;
/// Estimates of time assume that one thread searches this many nodes a second.
const NODES_PER_SECOND: f64 = 3e6;

/// What to search, and when to stop. The first limit reached ends the search; the default has no
/// limits.
///
/// ```
/// use taishi_search::Limits;
///
/// let limits = Limits { lines: 3, ..Limits::depth(20) };
/// assert_eq!((limits.depth, limits.nodes, limits.lines), (Some(20), None, 3));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// Stop after this depth.
    pub depth: Option<u32>,
    /// Stop at this many nodes.
    pub nodes: Option<u64>,
    /// Start no new depth after this many nodes, so that no work is thrown away.
    pub soft_nodes: Option<u64>,
    /// Stop on finding a win in at most this many plies.
    pub mate: Option<u32>,
    /// Stop after this long.
    pub movetime: Option<Duration>,
    /// Budget the time from the mover's clock.
    pub clock: Option<Clock>,
    /// Search only these first moves. If none of them is legal, all are searched.
    pub moves: Vec<Move>,
    /// How many of the best lines to find. Zero counts as one.
    pub lines: usize,
    /// How far below zero the side to move scores a draw.
    pub contempt: i32,
    /// Whether to answer from the last depth that was finished, so that each score is exact.
    /// Otherwise a move that has overtaken the best since then is given, with a lower bound.
    pub whole_depths: bool,
    /// Whether to search without the endgame tablebases, even where they have the answer.
    pub ignores_tables: bool,
}

impl Limits {
    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Returns an error for the first of the `moves` that is illegal in the game. A search would
    /// silently skip such a move.
    pub fn check_moves(&self, game: &Game) -> Result<(), IllegalMove> {
        self.moves.iter().try_for_each(|&mv| game.position().check_move(mv, game.rules()))
    }

    /// About how long the search will take, if a time or a clock bounds it.
    pub fn expected_time(&self) -> Option<Duration> {
        let by_clock = self.clock.as_ref().map(|clock| Budget::new(clock).usual());
        [self.movetime, by_clock].into_iter().flatten().min()
    }

    /// About how many nodes the search will take on one thread, if it is bounded.
    pub fn expected_nodes(&self) -> Option<u64> {
        let by_depth = self
            .depth
            .map(|depth| (NODES_AT_DEPTH_ZERO * BRANCHING_FACTOR.powi(depth as i32)) as u64);
        [by_depth, self.nodes_in_expected_time(), self.nodes].into_iter().flatten().min()
    }

    /// About how many nodes one thread visits in the [`expected_time`](Self::expected_time).
    pub(crate) fn nodes_in_expected_time(&self) -> Option<u64> {
        self.expected_time().map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64)
    }

    /// Whether the search will end by itself, without being stopped.
    pub const fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.soft_nodes.is_some()
            || self.movetime.is_some()
            || self.clock.is_some()
    }
}
