//! Reasons to search a node, or one of its moves, no further.

use taishi_core::Role;

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker, params};
use crate::exchange;
use crate::picker::Picker;
use crate::score::{WIN, is_decisive};

impl Worker<'_> {
    /// A score for a node that is so far outside the window that its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>) -> Searched<Option<i32>> {
        let Some(estimate) = node.estimate() else { return Ok(None) };
        if node.query.excluded.is_some() || is_decisive(node.query.beta) {
            return Ok(None);
        }
        if estimate < node.query.beta {
            return self.razoring(node, estimate);
        }
        match Self::reverse_futility(node, estimate) {
            None => self.null_move(node, estimate),
            value => Ok(value),
        }
    }

    /// We are so far ahead that the opponent is unlikely to catch up in the depth that is left.
    #[inline(always)]
    fn reverse_futility(node: &Node<'_>, estimate: i32) -> Option<i32> {
        let Query { depth, beta, .. } = node.query;
        let margin = params::REVERSE_FUTILITY_MARGIN * depth;
        (depth <= params::REVERSE_FUTILITY_MAX_DEPTH && estimate - margin >= beta)
            .then_some(i32::midpoint(estimate, beta))
    }

    /// We are so far behind that only winning material could help.
    #[inline(always)]
    fn razoring(&mut self, node: &Node<'_>, estimate: i32) -> Searched<Option<i32>> {
        let Query { ply, depth, alpha, beta, .. } = node.query;
        if depth > params::RAZORING_MAX_DEPTH || estimate + params::RAZORING_MARGIN * depth > alpha
        {
            return Ok(None);
        }
        let value = self.quiescence::<false>(node.position, ply, alpha, beta)?;
        Ok((value <= alpha).then_some(value))
    }

    /// We stay ahead even after passing, so surely some move does too.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, estimate: i32) -> Searched<Option<i32>> {
        let (position, Query { ply, depth, beta, expects_cutoff, .. }) =
            (node.position, node.query);
        // A side with few pieces may have no harmless move: that is how bare kings are mated.
        let spare_pieces =
            position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        if depth < params::NULL_MOVE_MIN_DEPTH
            || self.frames[ply - 1].landing.is_none()
            || !spare_pieces.has_several()
        {
            return Ok(None);
        }
        let reduction = params::NULL_MOVE_REDUCTION
            + depth / params::NULL_MOVE_DEPTH_DIVISOR
            + ((estimate - beta) / params::NULL_MOVE_EVAL_DIVISOR).min(3);
        let mut child = *position;
        child.pass();
        self.table.prefetch(child.hash());
        self.descend(position, None, &child, ply)?;
        let query = Query::scout(ply + 1, depth - reduction, 1 - beta, !expects_cutoff);
        let value = -self.search::<false>(&child, query)?;
        self.ascend();
        Ok((value >= beta).then_some(if value >= WIN { beta } else { value }))
    }

    /// Whether a move is not worth searching. It may rule out the remaining quiet moves too.
    #[inline(always)]
    pub(super) fn is_futile(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        picker: &mut Picker<'_>,
    ) -> bool {
        // Until some move avoids a loss, any of them may be the only defence.
        if node.best_value <= -WIN {
            return false;
        }
        let (position, depth) = (node.position, node.query.depth);
        if !candidate.is_quiet {
            let affordable_loss = params::TACTICAL_EXCHANGE_MARGIN * depth;
            return picker.is_at_losing_moves()
                && !exchange::wins_at_least(position, candidate.mv, -affordable_loss);
        }
        // When hunting a shorter mate, the move that mates may be anywhere in the list.
        if node.query.alpha >= WIN && self.root_depth > 2 * node.query.ply as i32 + 4 {
            return false;
        }
        let reduced = (depth - 1 - Self::basic_reduction(node) / params::PLY).max(0);
        if Self::is_too_late(node) || Self::is_too_far_behind(node, candidate, reduced) {
            picker.skip_quiets();
            return !exchange::gives_direct_check(position, candidate.mv);
        }
        Self::has_poor_history(depth, candidate)
            || !exchange::wins_at_least(
                position,
                candidate.mv,
                -params::QUIET_EXCHANGE_MARGIN * reduced * reduced,
            )
    }

    #[inline(always)]
    fn is_too_late(node: &Node<'_>) -> bool {
        let (base, growth) = if node.improving {
            (params::LATE_MOVE_BASE_IF_IMPROVING, params::LATE_MOVE_GROWTH_IF_IMPROVING)
        } else {
            (params::LATE_MOVE_BASE, params::LATE_MOVE_GROWTH)
        };
        node.moves_searched >= (base + growth * node.query.depth.pow(2)) / 100
    }

    #[inline(always)]
    fn is_too_far_behind(node: &Node<'_>, candidate: Candidate, depth: i32) -> bool {
        let hope =
            params::FUTILITY_BASE + params::FUTILITY_MARGIN * depth + candidate.history / 256;
        depth <= params::FUTILITY_MAX_DEPTH
            && node.eval.is_some_and(|eval| eval + hope <= node.query.alpha)
    }

    #[inline(always)]
    fn has_poor_history(depth: i32, candidate: Candidate) -> bool {
        depth <= params::HISTORY_PRUNING_MAX_DEPTH
            && candidate.history < -params::HISTORY_PRUNING_MARGIN * depth
    }
}
