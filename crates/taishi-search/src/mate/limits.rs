//! What a caller asks of a proof, and what bounds it.

use std::time::Duration;

use taishi_core::Move;

/// No proof is sought beyond this many plies, unless a tablebase gives a longer win.
pub const MAX_MATE_PLIES: u32 = 199;

/// Exhaustive search is quick enough for wins of up to this many plies.
pub const QUICK_MATE_PLIES: u32 = 7;

/// What to prove, and how hard to try.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent questions")]
pub struct MateLimits {
    /// The length of the longest win to look for.
    pub plies: Option<u32>,
    /// Give up after this long.
    pub time: Option<Duration>,
    /// Give up after about this many nodes of exhaustive search. A node of the ordinary search
    /// counts as several.
    pub nodes: Option<u64>,
    /// Try only these first moves. If none of them is legal, all are tried.
    pub moves: Vec<Move>,
    /// Whether every attacking move must be a check, as in shogi problems.
    pub checks_only: bool,
    /// Whether to stop at the first win, and not shorten it.
    pub any_win: bool,
    /// Whether to find the other moves that win as fast, at each attacking move of the line.
    pub alternatives: bool,
    /// Whether to find the *cooks*: the other first moves that win within the limit on plies.
    pub cooks: bool,
    /// Whether to spell out the other defences too.
    pub variations: bool,
    /// Whether the side to move may be the defender, as it is in some problems.
    pub either_side: bool,
}

/// A limit was reached, the proof was stopped, or the running method (exhaustive search or the
/// finder) has used up the nodes of its turn.
pub(super) struct Interrupted;
