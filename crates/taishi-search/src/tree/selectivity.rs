//! Reasons to search a move more or less deeply than its siblings.

use taishi_core::Move;

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker, params};
use crate::Bound;
use crate::score::is_decisive;

pub(super) enum Singularity {
    /// Search the move this many plies deeper, or less deep.
    Extend(i32),
    /// Another move refutes the parent too, so the node is settled.
    MultiCut(i32),
}

impl Worker<'_> {
    /// A node that no earlier depth found worth a move is cheaper to learn about first.
    #[inline(always)]
    pub(super) fn reduce_unknown_node<const PV: bool>(node: &mut Node<'_>) {
        let query = &mut node.query;
        if (PV || query.expects_cutoff)
            && query.depth >= params::UNKNOWN_NODE_MIN_DEPTH
            && query.excluded.is_none()
            && node.entry.is_none_or(|entry| entry.best_move.is_none())
        {
            query.depth -= 1;
        }
    }

    /// If every other move falls well short of the table's, the score hangs on that one alone.
    #[inline(always)]
    pub(super) fn singularity<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> Searched<Singularity> {
        let Query { ply, depth, beta, expects_cutoff, .. } = node.query;
        let trusted = node.entry.filter(|entry| {
            entry.best_move == Some(mv)
                && depth >= params::SINGULAR_MIN_DEPTH
                && entry.depth >= depth - params::SINGULAR_TABLE_SLACK
                && entry.bound != Bound::Upper
                && !is_decisive(entry.value)
                && (ply as i32) < 2 * self.root_depth
        });
        let Some(entry) = trusted else { return Ok(Singularity::Extend(0)) };

        let bar = entry.value - params::SINGULAR_MARGIN * depth / 16;
        let query =
            Query { excluded: Some(mv), ..Query::scout(ply, (depth - 1) / 2, bar, expects_cutoff) };
        let others = self.search::<false>(node.position, query)?;
        Ok(if others < bar {
            Singularity::Extend(
                1 + i32::from(!PV && others < bar - params::DOUBLE_EXTENSION_MARGIN),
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
        params::REDUCTIONS[node.query.depth.clamp(0, 63) as usize]
            [node.moves_searched.clamp(0, 63) as usize]
            .into()
    }

    /// By how many plies to reduce a move that has just been played.
    #[inline(always)]
    pub(super) fn late_move_reduction(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let reduction = Self::basic_reduction(node)
            + when(!node.was_pv, params::REDUCTION_OFF_PV)
            + when(node.query.expects_cutoff, params::REDUCTION_AT_CUT_NODE)
            + when(!node.improving, params::REDUCTION_IF_WORSENING)
            + when(self.frames[node.query.ply + 1].cutoffs > 2, params::REDUCTION_IF_OFTEN_REFUTED)
            - when(self.path.in_check(), params::REDUCTION_RELIEF_FOR_CHECK)
            - when(!candidate.is_quiet, params::REDUCTION_RELIEF_FOR_TACTICS)
            - candidate.history * params::REDUCTION_RELIEF_FOR_HISTORY / 1024;
        reduction / params::PLY
    }
}
