//! The positions that seem drawn, but are lost by the rule on perpetual check.
//!
//! They are the largest set in which one side's only moves that hold are checks, and the other side
//! can answer each by a move back into the set. So all candidates are taken, and those that can
//! escape are struck out until none can.

use rayon::prelude::*;
use taishi_core::Color;

use super::graph::Graph;
use super::solver::Half;
use crate::index::cells::Cells;

/// By slab, with `checker` to move.
pub(super) fn losses(graph: &Graph, halves: &[Half; 2], checker: Color) -> Vec<Option<Box<Cells>>> {
    let (ours, theirs) = (&halves[checker.index()], &halves[(!checker).index()]);
    let candidates = ours.agendas.par_iter().map(|agenda| {
        let mut without_exit = agenda.undecided.clone();
        without_exit -= &agenda.waiting;
        without_exit.boxed()
    });
    let mut trapped: Vec<_> = candidates.collect();
    // At first any check counts as answered.
    let mut answered =
        by_slab(graph, &trapped, checker, |slab| Cells::checked(&graph.placements[slab], !checker));
    loop {
        let escapes = |slab: usize| {
            let mut escapes = theirs.unwon[slab].clone();
            answered[slab].iter().for_each(|answered| escapes -= answered);
            Some(escapes)
        };
        let strike_out = |(slab, cells): (usize, &mut Option<Box<Cells>>)| {
            let Some(before) = cells.take() else { return false };
            let mut left = (*before).clone();
            left -= &graph.origins(slab, checker, escapes);
            let has_changed = left != *before;
            *cells = left.boxed();
            has_changed
        };
        let changes =
            trapped.par_iter_mut().enumerate().map(strike_out).filter(|&changed| changed).count();
        let still_answered = by_slab(graph, &trapped, checker, |slab| {
            let mut answers = graph.origins(slab, !checker, |next| trapped[next].as_deref());
            answers &= answered[slab].as_deref().unwrap_or(&Cells::EMPTY);
            answers
        });
        if changes == 0 && still_answered == answered {
            return trapped;
        }
        answered = still_answered;
    }
}

/// A set for each slab from which the checked side has a move towards a `trapped` position.
fn by_slab(
    graph: &Graph,
    trapped: &[Option<Box<Cells>>],
    checker: Color,
    cells: impl Fn(usize) -> Cells + Sync,
) -> Vec<Option<Box<Cells>>> {
    let is_near =
        |&slab: &usize| graph.successors(slab, !checker).any(|next| trapped[next].is_some());
    (0..trapped.len())
        .into_par_iter()
        .map(|slab| cells(Some(slab).filter(is_near)?).boxed())
        .collect()
}
