use std::time::Duration;

use taishi_core::Move;

use crate::Clock;

/// No search goes deeper than this many plies, extensions and captures aside.
pub const MAX_DEPTH: u32 = 100;

/// What to search, and when to stop. The first limit reached ends the search; the default has none.
///
/// ```
/// use std::time::Duration;
///
/// let limits = taishi_search::Limits::depth(20).with_movetime(Duration::from_secs(1)).with_lines(3);
/// assert_eq!((limits.depth, limits.nodes, limits.lines), (Some(20), None, 3));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
    /// How much worse than even a draw is for the side to move.
    pub contempt: i32,
    /// Whether to answer from the last depth that was finished, so that each score is exact.
    /// Otherwise a move that has overtaken the best since then is given, with a lower bound.
    pub whole_depths: bool,
    /// Whether to guess even where the tables know.
    pub(crate) ignores_tables: bool,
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

    /// Sets [`depth`](field@Self::depth).
    pub fn with_depth(self, depth: impl Into<Option<u32>>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// Sets [`nodes`](field@Self::nodes).
    pub fn with_nodes(self, nodes: impl Into<Option<u64>>) -> Self {
        Self { nodes: nodes.into(), ..self }
    }

    /// Sets [`soft_nodes`](field@Self::soft_nodes).
    pub fn with_soft_nodes(self, soft_nodes: impl Into<Option<u64>>) -> Self {
        Self { soft_nodes: soft_nodes.into(), ..self }
    }

    /// Sets [`mate`](field@Self::mate).
    pub fn with_mate(self, mate: impl Into<Option<u32>>) -> Self {
        Self { mate: mate.into(), ..self }
    }

    /// Sets [`movetime`](field@Self::movetime).
    pub fn with_movetime(self, movetime: impl Into<Option<Duration>>) -> Self {
        Self { movetime: movetime.into(), ..self }
    }

    /// Sets [`clock`](field@Self::clock).
    pub fn with_clock(self, clock: impl Into<Option<Clock>>) -> Self {
        Self { clock: clock.into(), ..self }
    }

    /// Sets [`moves`](field@Self::moves).
    pub fn with_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    /// Sets [`lines`](field@Self::lines).
    pub fn with_lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Sets [`contempt`](field@Self::contempt).
    pub fn with_contempt(self, contempt: i32) -> Self {
        Self { contempt, ..self }
    }

    /// Sets [`whole_depths`](field@Self::whole_depths).
    pub fn with_whole_depths(self, whole_depths: bool) -> Self {
        Self { whole_depths, ..self }
    }

    /// Whether the search will end without being told to.
    pub const fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.soft_nodes.is_some()
            || self.movetime.is_some()
            || self.clock.is_some()
    }
}
