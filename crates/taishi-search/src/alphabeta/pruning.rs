//! Reasons to search a node, or one of its moves, no further.

use taishi_core::Role;

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker};
use crate::alphabeta::params;
use crate::ordering::picker::{Picker, Quiets};
use crate::ordering::static_exchange;
use crate::value::{WIN, is_decisive};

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
        match self.reverse_futility(node, estimate) {
            None => self.null_move(node, estimate),
            value => Ok(value),
        }
    }

    /// Reverse futility pruning: we are so far ahead that the opponent is unlikely to catch up in the depth that is left.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<'_>, estimate: i32) -> Option<i32> {
        let Query { depth, beta, .. } = node.query;
        let is_threatened = self.frames[node.query.ply].maps.has_threatened_piece(node.position);
        let per_ply =
            params::reverse_futility_margin() + params::reverse_futility_for_danger() * node.danger;
        let margin = params::reverse_futility_base()
            + per_ply * depth
            + params::reverse_futility_growth() * (depth - 1) * (depth - 2)
            + params::reverse_futility_on_pv() * i32::from(node.was_pv)
            - params::reverse_futility_relief_for_attack() * node.attack
            - params::reverse_futility_relief_if_improving() * i32::from(node.improving)
            - params::reverse_futility_relief_at_cut_node() * i32::from(node.query.expects_cutoff)
            - params::reverse_futility_relief_for_loss() * node.recent_gain() / 100
            + params::reverse_futility_if_threatened() * i32::from(is_threatened);
        (depth <= params::REVERSE_FUTILITY_MAX_DEPTH && estimate - margin >= beta)
            .then_some(i32::midpoint(estimate, beta))
    }

    /// Razoring: we are so far behind that only winning material could help.
    #[inline(always)]
    fn razoring(&mut self, node: &Node<'_>, estimate: i32) -> Searched<Option<i32>> {
        let Query { depth, alpha, .. } = node.query;
        if depth > params::RAZORING_MAX_DEPTH
            || estimate + params::razoring_margin() * depth > alpha
        {
            return Ok(None);
        }
        let value = self.quiescence::<false>(node.position, Query { depth: 0, ..node.query })?;
        Ok((value <= alpha).then_some(value))
    }

    /// Null move pruning: we stay ahead even after passing, so surely some move does too.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, estimate: i32) -> Searched<Option<i32>> {
        let (position, Query { ply, depth, beta, expects_cutoff, .. }) =
            (node.position, node.query);
        // A side with few pieces may have no harmless move: that is how bare kings are mated.
        let spare_pieces =
            position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        // A lost side is seldom worse off soon after passing, so a slow mate would stay hidden.
        if depth < params::NULL_MOVE_MIN_DEPTH
            || beta <= -params::WINNING_SCORE
            || self.frames[ply - 1].piece_to.is_none()
            || !spare_pieces.has_several()
        {
            return Ok(None);
        }
        let reduction = params::null_move_reduction()
            + depth / params::NULL_MOVE_DEPTH_DIVISOR
            + ((estimate - beta) / params::NULL_MOVE_EVAL_DIVISOR).min(3);
        let mut child = *position;
        child.pass();
        self.tt.prefetch(child.hash());
        self.descend(position, None, &child, ply)?;
        let query = Query::null_window(ply + 1, depth - reduction, 1 - beta, !expects_cutoff);
        let value = -self.search::<false>(&child, query)?;
        self.ascend();
        Ok((value >= beta).then_some(if value >= WIN { beta } else { value }))
    }

    /// Futility pruning of all the quiet moves but checks, which spares generating and judging them.
    /// Not where a mate is near, as only a search of every defence can show it.
    #[inline(always)]
    pub(super) fn prune_quiets(node: &mut Node<'_>, picker: &mut Picker<'_>) {
        let (Some(eval), Some(estimate)) = (node.eval, node.estimate()) else { return };
        let Query { depth, alpha, .. } = node.query;
        let per_ply = params::node_futility_margin()
            + params::node_futility_for_attack() * node.attack
            + params::node_futility_for_danger() * node.danger;
        let hope = eval + params::node_futility_base() + per_ply * depth
            - params::node_futility_for_loss() * node.recent_gain() / 100;
        if depth <= params::FUTILITY_MAX_DEPTH
            && alpha.abs() < params::WINNING_SCORE
            && hope.max(estimate) <= alpha
        {
            node.best_value = hope;
            picker.limit_quiets(Quiets::Checks);
        }
    }

    /// Whether a move is not worth searching. It may rule out the remaining quiet moves too.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        picker: &mut Picker<'_>,
    ) -> bool {
        // Until some move avoids a loss, any of them may be the only defence. In check there are few.
        let Some(eval) = node.eval.filter(|_| node.best_value > -WIN) else { return false };
        let (position, Query { ply, depth, alpha, .. }) = (node.position, node.query);
        let tolerated_loss = if !candidate.is_quiet {
            if Self::capture_futility_pruning(node, candidate, eval) {
                return true;
            } else if !picker.is_at_losing_moves() {
                return false;
            }
            params::tactical_exchange_margin() * depth
        } else if alpha >= WIN && self.root_depth > 2 * ply as i32 + 4 {
            // In the search for a shorter mate, the move that mates may be anywhere in the list.
            return false;
        } else if picker.is_at_a_check() {
            // Sudden attacks on the king start with a quiet check.
            params::tactical_exchange_margin() * depth
        } else {
            let reduced = (depth - 1 - Self::basic_reduction(node) / params::PLY).max(0);
            if Self::late_move_pruning(node, candidate)
                || Self::futility_pruning(node, candidate, eval, reduced)
            {
                picker.limit_quiets(Quiets::Checks);
                return true;
            } else if Self::history_pruning(depth, candidate) {
                return true;
            }
            params::quiet_exchange_margin() * reduced * reduced
        };
        // Static exchange pruning.
        !static_exchange::wins_at_least(
            position,
            &self.frames[ply].maps,
            candidate.mv,
            -tolerated_loss,
        )
    }

    /// Futility pruning of captures: even what this one wins leaves us short of alpha.
    #[inline(always)]
    fn capture_futility_pruning(
        node: &Node<'_>,
        Candidate { mv, .. }: Candidate,
        eval: i32,
    ) -> bool {
        let Query { depth, alpha, .. } = node.query;
        let hope = static_exchange::gain_and_stake(node.position, mv).0
            + params::tactical_futility_base()
            + params::tactical_futility_margin() * (depth - 1);
        depth <= params::TACTICAL_FUTILITY_MAX_DEPTH
            && eval + hope <= alpha
            && !static_exchange::may_be_decisive(node.position, mv)
    }

    /// Late move pruning: at low depth, quiet moves far down the list are not searched.
    #[inline(always)]
    fn late_move_pruning(node: &Node<'_>, candidate: Candidate) -> bool {
        let (base, growth) = if node.improving {
            (params::late_move_base_if_improving(), params::late_move_growth_if_improving())
        } else {
            (params::late_move_base(), params::late_move_growth())
        };
        let allowance = params::late_move_allowance_for_promise() * candidate.promise / 10_000;
        node.moves_searched >= (base + growth * node.query.depth.pow(2) + allowance) / 100
    }

    /// Futility pruning: we are too far behind for a quiet move to reach alpha.
    #[inline(always)]
    fn futility_pruning(node: &Node<'_>, candidate: Candidate, eval: i32, depth: i32) -> bool {
        let hope = params::futility_base()
            + params::futility_margin() * depth
            + params::futility_for_attack() * node.attack * (depth + 1)
            + params::futility_hope_for_promise() * candidate.promise / 10_000;
        depth <= params::FUTILITY_MAX_DEPTH && eval + hope <= node.query.alpha
    }

    /// History pruning: this move has failed nearly everywhere else, or the policy sees nothing in it.
    #[inline(always)]
    fn history_pruning(depth: i32, candidate: Candidate) -> bool {
        depth <= params::HISTORY_PRUNING_MAX_DEPTH
            && candidate.promise
                < -params::history_pruning_base() - params::history_pruning_margin() * depth
    }
}
