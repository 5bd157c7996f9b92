//! What all the threads of one search have in common.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use taishi_core::{Game, Position};

use crate::time::clock::{Budget, Trend};
use crate::transposition::SharedTranspositions;
use crate::value::MAX_EVAL;
use crate::{Control, Evaluator, Limits, Line, Report};

/// The totals of all threads. The totals have a cache line of their own. Otherwise each update would invalidate
/// the neighbouring fields, which the threads only read (false sharing).
#[repr(align(128))]
#[derive(Default)]
struct Counts {
    nodes: AtomicU64,
    table_hits: AtomicU64,
}

/// The state that all threads of one search share: the game, the limits, the transposition table, the counters
/// and the flag that ends the search.
pub(crate) struct Shared<'a> {
    pub(super) game: &'a Game,
    pub(super) limits: &'a Limits,
    pub(super) control: &'a Control,
    pub(super) tt: SharedTranspositions<'a>,
    pub(super) evaluator: &'a Evaluator,
    /// When the search began, as measured by `control`.
    started: Duration,
    /// Whether the search began by pondering, before its side's clock was running.
    pub(super) was_pondering: bool,
    /// Whether the main thread is done, so that the helpers must stop.
    finished: AtomicBool,
    counts: Counts,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(
        game: &'a Game,
        limits: &'a Limits,
        control: &'a Control,
        tt: SharedTranspositions<'a>,
        evaluator: &'a Evaluator,
    ) -> Self {
        Self {
            game,
            limits,
            control,
            tt,
            evaluator,
            started: control.now(),
            was_pondering: control.elapsed().is_none(),
            finished: AtomicBool::new(false),
            counts: Counts::default(),
        }
    }

    /// Evaluates a position from scratch, with none of the search's adjustments.
    pub(super) fn raw_eval(&self, position: &Position) -> i32 {
        self.evaluator.evaluate(position).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Adds to the count of nodes, and returns the new total.
    pub(super) fn add_nodes(&self, nodes: u64) -> u64 {
        self.counts.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    pub(super) fn add_table_hits(&self, hits: u64) {
        self.counts.table_hits.fetch_add(hits, Relaxed);
    }

    /// The time since the search began, pondering included.
    pub(super) fn time_spent(&self) -> Duration {
        self.control.now().saturating_sub(self.started)
    }

    /// The time for this move, if the game has a clock.
    pub(super) fn budget(&self) -> Option<Budget> {
        self.control.late_clock().or(self.limits.clock.as_ref()).map(Budget::new)
    }

    /// The time on the mover's clock at which the search is cut off, if there is one.
    pub(super) fn deadline(&self) -> Option<Duration> {
        let by_clock = self.budget().map(|budget| budget.hard);
        [by_clock, self.limits.movetime].into_iter().flatten().min()
    }

    /// Whether the clock is running and the move has used its soft time limit. Time spent pondering counts,
    /// since that time also went into searching this move.
    pub(super) fn has_used_soft_time(&self, trend: Trend) -> bool {
        self.control.elapsed().is_some()
            && self.budget().is_some_and(|budget| self.time_spent() >= budget.soft(trend))
    }

    /// Whether the search must stop at once, even in the middle of a depth.
    pub(super) fn has_reached_hard_limit(&self, nodes: u64) -> bool {
        self.control.stop().is_set()
            || self.limits.nodes.is_some_and(|limit| nodes >= limit)
            || self.deadline().is_some_and(|limit| self.control.has_used(limit))
    }

    /// Tells the helpers that the main thread is done.
    pub(crate) fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    pub(super) fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }

    /// A report of these lines, with the counts as they now stand.
    pub(crate) fn report(&self, lines: Vec<Line>) -> Report {
        Report {
            lines,
            nodes: self.counts.nodes.load(Relaxed),
            time: self.time_spent(),
            hashfull: self.tt.permille_full(),
            table_hits: self.counts.table_hits.load(Relaxed),
        }
    }
}
