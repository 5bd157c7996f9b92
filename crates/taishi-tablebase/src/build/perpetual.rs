//! The positions that seem drawn, but are lost by the rule on perpetual check.
//!
//! One side, the *checker*, is *trapped* if its only moves that do not lose are checks, and the
//! other side can *answer* each by a move back to a trapped position. The trapped positions are the
//! largest set with that property. To find that set, the solver starts with all the candidates. It
//! then removes each position from which the checker can escape, and repeats until nothing changes.

use rayon::prelude::*;
use taishi_core::Color;

use super::graph::Graph;
use super::solver::Half;
use crate::index::position_set::{PositionSet, SparseSet};

/// The trapped positions of each slab, with `checker` to move.
pub(super) fn losses(graph: &Graph, halves: &[Half; 2], checker: Color) -> Vec<SparseSet> {
    let checker_to_move = &halves[checker.index()];
    let defender_to_move = &halves[(!checker).index()];

    // The candidates are the undecided positions with no capture or promotion that draws.
    let candidates = checker_to_move.pending.par_iter().map(|pending| {
        let mut without_exit = pending.undecided.clone();
        without_exit -= &pending.awaiting_exit;
        without_exit.into_sparse()
    });
    let mut trapped: Vec<SparseSet> = candidates.collect();
    // At first, every check counts as answered.
    let mut answered = near_trapped(graph, &trapped, checker, |slab| {
        PositionSet::checked(&graph.placements[slab], !checker)
    });

    loop {
        // The checker escapes by a move to any position that the defender has not won, unless the
        // move is an answered check.
        let escapes_in = |slab: usize| {
            let mut escapes = defender_to_move.not_won[slab].clone();
            if let Some(answered) = &answered[slab] {
                escapes -= answered;
            }
            Some(escapes)
        };
        let has_shrunk =
            strike_out(&mut trapped, |slab| graph.predecessors(slab, checker, escapes_in));

        // A check stays answered only while a reply leads to a position that is still trapped.
        let still_answered = near_trapped(graph, &trapped, checker, |slab| {
            let mut has_answer =
                graph.predecessors(slab, !checker, |next| trapped[next].as_deref());
            has_answer &= answered[slab].as_deref().unwrap_or(&PositionSet::EMPTY);
            has_answer
        });
        if !has_shrunk && still_answered == answered {
            return trapped;
        }
        answered = still_answered;
    }
}

/// Removes the positions that `can_escape` from each slab's trapped positions. Returns whether any
/// position was removed.
fn strike_out(trapped: &mut [SparseSet], can_escape: impl Fn(usize) -> PositionSet + Sync) -> bool {
    let shrinks = |(slab, set): (usize, &mut SparseSet)| {
        let Some(before) = set.take() else { return false };
        let mut after = (*before).clone();
        after -= &can_escape(slab);
        let has_shrunk = after != *before;
        *set = after.into_sparse();
        has_shrunk
    };
    // `any` would stop at the first slab that shrinks, and every slab must be visited.
    trapped.par_iter_mut().enumerate().map(shrinks).reduce(|| false, |one, other| one || other)
}

/// Computes `set_of` for each slab from which the defender can move to a slab with trapped
/// positions. The other slabs cannot matter, and get an empty set.
fn near_trapped(
    graph: &Graph,
    trapped: &[SparseSet],
    checker: Color,
    set_of: impl Fn(usize) -> PositionSet + Sync,
) -> Vec<SparseSet> {
    let set_if_near = |slab: usize| {
        let is_near = graph.successors(slab, !checker).any(|next| trapped[next].is_some());
        if is_near { set_of(slab).into_sparse() } else { None }
    };
    (0..trapped.len()).into_par_iter().map(set_if_near).collect()
}
