//! Reasons to search a move more or less deeply than its siblings.

use taishi_core::{Move, Role};

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker};
use crate::Bound;
use crate::alphabeta::params;
use crate::ordering::picker::is_tactical;
use crate::value::is_decisive;

/// The natural logarithm of each number, in 32nds. It is the area under 1/x, by the midpoint rule.
static LOGARITHMS: [u8; 64] = {
    let (mut table, mut area, mut number) = ([0; 64], 0.0, 2);
    while number < 64 {
        area += 0.5 / (number as f64 - 0.75) + 0.5 / (number as f64 - 0.25);
        table[number] = (32.0 * area + 0.5) as u8;
        number += 1;
    }
    table
};

pub(super) enum Singularity {
    /// Search the move this many plies deeper, or less deep.
    Extend(i32),
    /// Another move refutes the parent too, so the node is settled.
    MultiCut(i32),
}

impl Worker<'_> {
    /// Hindsight reduction: the parent reduced its move before seeing the evaluation after it, which
    /// may call for less of a reduction, or for more.
    #[inline(always)]
    pub(super) fn revise_reduction(&self, node: &mut Node<'_>) {
        let parent = &self.frames[node.query.ply - 1];
        if let (Some(loss), None) = (node.opponent_loss, node.query.excluded) {
            let depth = &mut node.query.depth;
            if parent.reduction >= 3 && loss < 0 {
                *depth += 1;
            } else if parent.reduction >= 1 && *depth >= 2 && loss > params::hindsight_margin() {
                *depth -= 1;
            }
        }
    }

    /// Internal iterative reduction: a node that no earlier depth found worth a move is cheaper to
    /// learn about first.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction<const PV: bool>(node: &mut Node<'_>) {
        let Query { depth, expects_cutoff, excluded, .. } = node.query;
        if (PV || expects_cutoff)
            && depth >= params::unknown_node_min_depth()
            && excluded.is_none()
            && node.tt_move().is_none()
        {
            node.query.depth -= 1;
        }
    }

    /// Singular extension: if every other move falls well short of the transposition table's, the
    /// score hangs on that one alone.
    #[inline(always)]
    pub(super) fn singularity<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> Searched<Singularity> {
        let Query { ply, depth, beta, expects_cutoff, .. } = node.query;
        let is_in_reach = (ply as i32) < 2 * self.root_depth;
        let Some(entry) = node.entry.filter(|entry| entry.best_move == Some(mv) && is_in_reach)
        else {
            return Ok(Singularity::Extend(0));
        };
        if depth < params::singular_min_depth() {
            // Too shallow to search the others, so the evaluation stands for them.
            let bar = node.query.alpha - params::shallow_singular_margin();
            let is_singular =
                entry.bound == Bound::Lower && node.eval.is_some_and(|eval| eval <= bar);
            return Ok(Singularity::Extend(is_singular.into()));
        }
        if entry.depth < depth - params::SINGULAR_TT_SLACK
            || entry.bound == Bound::Upper
            || is_decisive(entry.value)
        {
            return Ok(Singularity::Extend(0));
        }

        let margin =
            params::singular_margin() + params::singular_margin_on_pv() * i32::from(node.was_pv);
        let bar = entry.value - margin * depth / 16;
        let query = Query {
            excluded: Some(mv),
            ..Query::null_window(ply, (depth - 1) / 2, bar, expects_cutoff)
        };
        let others = self.search::<false>(node.position, query)?;
        Ok(if others < bar {
            Singularity::Extend(
                1 + i32::from(!PV && others < bar - params::double_extension_margin()),
            )
        } else if !PV && others >= beta && !is_decisive(others) {
            Singularity::MultiCut(others)
        } else if entry.value >= beta || expects_cutoff {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }

    /// The later a move comes and the deeper the search, the less of the depth it gets.
    #[inline(always)]
    pub(super) fn basic_reduction(node: &Node<'_>) -> i32 {
        let log = |number: i32| i32::from(LOGARITHMS[number.clamp(0, 63) as usize]);
        let growth = log(node.query.depth) * log(node.moves_searched + 1);
        params::reduction_base() + params::reduction_growth() * growth / (32 * 32)
    }

    /// Late move reduction: by how many plies to reduce a move that has just been played.
    #[inline(always)]
    pub(super) fn late_move_reduction(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let rivals_a_tactic =
            candidate.is_quiet && node.tt_move().is_some_and(|mv| is_tactical(node.position, mv));
        let is_royal_unforced = node.eval.is_some()
            && node.position.role_at_unchecked(candidate.mv.from()) == Role::Royal;
        let is_well_known = node.entry.is_some_and(|entry| entry.depth >= node.query.depth - 1);
        let (least, most) = params::DEFICIT_BOUNDS;
        let deficit = node.eval.map_or(0, |eval| (node.query.alpha - eval).clamp(least, most));
        let crowding = node.position.occupied().len() as i32 - params::USUAL_PIECES;
        let trust = params::reduction_relief_for_promise()
            - params::reduction_relief_fade()
                * node.query.depth.min(params::PROMISE_FADE_MAX_DEPTH);
        let reduction = Self::basic_reduction(node)
            + crowding * params::reduction_for_piece()
            + deficit * params::reduction_for_deficit()
            + when(!node.was_pv, params::reduction_off_pv())
            + when(node.query.expects_cutoff, params::reduction_at_cut_node())
            + when(!node.improving, params::reduction_if_worsening())
            + when(
                self.frames[node.query.ply + 1].cutoffs > 2,
                params::reduction_if_often_refuted(),
            )
            + when(rivals_a_tactic, params::reduction_if_tt_move_is_tactical())
            + when(is_royal_unforced, params::reduction_for_royal())
            - when(is_well_known, params::reduction_relief_for_deep_entry())
            - when(self.path.in_check(), params::reduction_relief_for_check())
            - when(!candidate.is_quiet, params::reduction_relief_for_tactics())
            - candidate.promise * trust / 1024;
        reduction / params::PLY
    }
}
