//! What bounds a proof.

use std::time::Duration;

/// No proof is sought beyond this many plies, unless a table has one.
pub const MAX_MATE_PLIES: u32 = 199;

/// What to prove, and how hard to try.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MateLimits {
    /// The longest win to look for.
    pub plies: Option<u32>,
    /// When to give up.
    pub time: Option<Duration>,
    /// Give up after about so many positions.
    pub nodes: Option<u64>,
    /// Whether every attacking move must be a check, as in shogi problems.
    pub checks_only: bool,
    /// Whether to find the other first moves that win as fast.
    pub alternatives: bool,
    /// Whether the side to move may be the defender, as it is in some problems.
    pub either_side: bool,
}

impl MateLimits {
    /// Sets [`plies`](field@Self::plies).
    pub fn with_plies(self, plies: impl Into<Option<u32>>) -> Self {
        Self { plies: plies.into(), ..self }
    }

    /// Sets [`time`](field@Self::time).
    pub fn with_time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Sets [`nodes`](field@Self::nodes).
    pub fn with_nodes(self, nodes: impl Into<Option<u64>>) -> Self {
        Self { nodes: nodes.into(), ..self }
    }

    /// Sets [`checks_only`](field@Self::checks_only).
    pub const fn with_checks_only(self, checks_only: bool) -> Self {
        Self { checks_only, ..self }
    }

    /// Sets [`alternatives`](field@Self::alternatives).
    pub const fn with_alternatives(self, alternatives: bool) -> Self {
        Self { alternatives, ..self }
    }
}

/// A limit was reached, or the search was stopped.
pub(super) struct Interrupted;
