//! Forward pruning: the reasons not to search a node, or one of its moves.
//!
//! A move's *stat score* is its history score plus, for a quiet move, a term from the *policy*, which is a small
//! network that scores quiet moves. A *royal* is a king or a prince.

use taishi_core::{Move, Role};

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker};
use crate::ordering::picker::{MovePicker, Quiets};
use crate::ordering::static_exchange;
use crate::params;
use crate::value::{WIN, is_decisive};

/// Each tunable that multiplies a stat score is expressed per this many points of stat score.
const STAT_SCORE_UNIT: i32 = 10_000;

impl Worker<'_> {
    /// Returns a score for a non-PV node that is so far outside the window that its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>) -> Searched<Option<i32>> {
        // In check there is no estimate of the score. A singular search must search its moves, and an estimate
        // cannot be compared with a beta that is a mate score.
        let Some(estimate) = node.estimate() else { return Ok(None) };
        if node.query.excluded.is_some() || is_decisive(node.query.beta) {
            return Ok(None);
        }
        if estimate < node.query.beta {
            return self.razoring(node, estimate);
        }
        if let Some(value) = self.reverse_futility_pruning(node, estimate) {
            return Ok(Some(value));
        }
        self.null_move_pruning(node, estimate)
    }

    /// Razoring: we are so far below alpha that only winning material could help, so quiescence decides.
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

    /// Reverse futility pruning: we are so far above beta that the opponent is unlikely to catch up in the
    /// depth that is left. The margin grows with the depth and with each sign of danger.
    #[inline(always)]
    fn reverse_futility_pruning(&self, node: &Node<'_>, estimate: i32) -> Option<i32> {
        let Query { ply, depth, beta, .. } = node.query;
        let is_threatened = self.stack[ply].maps.has_threatened_piece(node.position);
        let margin_per_ply = params::reverse_futility_margin()
            + params::reverse_futility_for_danger() * node.king_danger;
        let margin = margin_per_ply * depth
            + params::reverse_futility_growth() * (depth - 1) * (depth - 2)
            + params::reverse_futility_on_pv() * i32::from(node.tt_pv)
            - params::reverse_futility_relief_for_attack() * node.king_attack
            - params::reverse_futility_relief_if_improving() * i32::from(node.improving)
            - params::reverse_futility_relief_for_loss() * node.clamped_opponent_loss() / 100
            + params::reverse_futility_if_threatened() * i32::from(is_threatened);
        let is_safely_ahead =
            depth <= params::REVERSE_FUTILITY_MAX_DEPTH && estimate - margin >= beta;
        // No search has confirmed the estimate, so only half of its excess over beta is claimed.
        is_safely_ahead.then_some(i32::midpoint(estimate, beta))
    }

    /// Null move pruning: if a reduced search still reaches beta after we pass, some real move surely does too.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node<'_>, estimate: i32) -> Searched<Option<i32>> {
        let position = node.position;
        let Query { ply, depth, beta, cut_node, .. } = node.query;
        debug_assert!(estimate >= beta);

        // When beta is a losing score, a reduced search after a pass seldom scores lower still. The null move
        // would then nearly always cut off, and hide a slow mate.
        let is_lost = beta <= -params::WINNING_SCORE;
        // A side with only a royal and pawns may be in zugzwang. Zugzwang is how a bare king is mated.
        let non_pawns = position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        if depth < params::NULL_MOVE_MIN_DEPTH
            || is_lost
            || self.follows_a_null_move(ply)
            || !non_pawns.has_several()
        {
            return Ok(None);
        }

        let for_lead = (estimate - beta) / params::NULL_MOVE_EVAL_DIVISOR;
        let reduction = params::null_move_reduction()
            + depth / params::NULL_MOVE_DEPTH_DIVISOR
            + for_lead.min(params::NULL_MOVE_MAX_EVAL_REDUCTION);
        let mut child = *position;
        child.pass();
        self.tt.prefetch(child.hash());
        self.make_move(position, None, &child, ply)?;
        let query = Query::null_window(ply + 1, depth - reduction, 1 - beta, !cut_node);
        let value = -self.search::<false>(&child, query)?;
        self.unmake_move();

        if value < beta {
            return Ok(None);
        }
        // Passing is not legal, so a mate that is found after it is not proved.
        Ok(Some(if value >= WIN { beta } else { value }))
    }

    #[inline(always)]
    fn follows_a_null_move(&self, ply: usize) -> bool {
        self.stack[ply - 1].piece_to.is_none()
    }

    /// Futility pruning of all of a node's quiet moves except the checks, which saves generating and scoring
    /// them. This pruning is off once a side is winning, since only a search of every defence can show a mate.
    #[inline(always)]
    pub(super) fn prune_futile_quiets(node: &mut Node<'_>, picker: &mut MovePicker<'_>) {
        let Some(eval) = node.eval else { return };
        let Some(estimate) = node.estimate() else { return };
        let Query { depth, alpha, .. } = node.query;
        let margin_per_ply = params::node_futility_margin()
            + params::node_futility_for_attack() * node.king_attack
            + params::node_futility_for_danger() * node.king_danger;
        let futility_value = eval + params::node_futility_base() + margin_per_ply * depth
            - params::node_futility_for_loss() * node.clamped_opponent_loss() / 100;
        if depth <= params::FUTILITY_MAX_DEPTH
            && alpha.abs() < params::WINNING_SCORE
            && futility_value.max(estimate) <= alpha
        {
            // This score stands for the pruned moves, so the node cannot be mistaken for a mate.
            node.best_value = futility_value;
            picker.limit_quiets(Quiets::Checks);
        }
    }

    /// Whether to skip a move. This may also make the picker drop all remaining quiet moves except the checks.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        picker: &mut MovePicker<'_>,
    ) -> bool {
        // Evasions are few, so none is pruned.
        let Some(eval) = node.eval else { return false };
        // Until some move avoids being mated, any move may be the only defence.
        if node.best_value <= -WIN {
            return false;
        }
        let Query { ply, depth, alpha, .. } = node.query;

        // Each kind of move has rules of its own. A move that those rules do not prune is still pruned if its
        // exchange loses more than `tolerated_loss`.
        let tolerated_loss = if !candidate.is_quiet {
            if Self::capture_futility_pruning(node, candidate.mv, eval) {
                return true;
            }
            // The picker has already tested the exchange of each good capture.
            if !picker.is_at_bad_tactical_moves() {
                return false;
            }
            params::tactical_exchange_margin() * depth
        } else if alpha >= WIN && self.root_depth > 2 * ply as i32 + 4 {
            // We have a mate and seek a shorter one, whose move may be anywhere in the list. So in about
            // the first half of the depth, no quiet move is pruned.
            return false;
        } else if picker.last_quiet_gives_check() {
            // Sudden attacks on the king start with a quiet check, so a quiet check gets the same margin as a
            // capture.
            params::tactical_exchange_margin() * depth
        } else {
            // This is about the depth to which late move reduction would search the move.
            let lmr_depth = (depth - 1 - Self::base_reduction(node) / params::ONE_PLY).max(0);
            if Self::late_move_pruning(node, candidate)
                || Self::futility_pruning(node, candidate, eval, lmr_depth)
            {
                // The later quiet moves have lower stat scores, so they would be pruned too.
                picker.limit_quiets(Quiets::Checks);
                return true;
            }
            if Self::history_pruning(depth, candidate) {
                return true;
            }
            params::quiet_exchange_margin() * lmr_depth * lmr_depth
        };

        // Static exchange (SEE) pruning: the move loses more material than the depth could win back.
        let maps = &self.stack[ply].maps;
        !static_exchange::wins_at_least(node.position, maps, candidate.mv, -tolerated_loss)
    }

    /// Futility pruning of a capture or a promotion: even with the material that it wins, we stay below alpha.
    #[inline(always)]
    fn capture_futility_pruning(node: &Node<'_>, mv: Move, eval: i32) -> bool {
        let Query { depth, alpha, .. } = node.query;
        let margin = static_exchange::material_gain(node.position, mv)
            + params::tactical_futility_base()
            + params::tactical_futility_margin() * (depth - 1);
        depth <= params::TACTICAL_FUTILITY_MAX_DEPTH
            && eval + margin <= alpha
            && !static_exchange::may_be_decisive(node.position, mv)
    }

    /// Late move pruning: quiet moves are skipped once about base + growth × depth² moves have been searched.
    #[inline(always)]
    fn late_move_pruning(node: &Node<'_>, candidate: Candidate) -> bool {
        let (base, growth) = if node.improving {
            (params::late_move_base_if_improving(), params::late_move_growth_if_improving())
        } else {
            (params::late_move_base(), params::late_move_growth())
        };
        let allowance =
            params::late_move_allowance_for_promise() * candidate.stat_score / STAT_SCORE_UNIT;
        let hundredths_of_moves = base + growth * node.query.depth.pow(2) + allowance;
        node.moves_searched >= hundredths_of_moves / 100
    }

    /// Futility pruning of a quiet move: we are too far below alpha for the move to raise alpha.
    #[inline(always)]
    fn futility_pruning(node: &Node<'_>, candidate: Candidate, eval: i32, lmr_depth: i32) -> bool {
        let margin = params::futility_margin() * lmr_depth
            + params::futility_for_attack() * node.king_attack * (lmr_depth + 1)
            + params::futility_hope_for_promise() * candidate.stat_score / STAT_SCORE_UNIT;
        lmr_depth <= params::FUTILITY_MAX_DEPTH && eval + margin <= node.query.alpha
    }

    /// History pruning: this quiet move has failed nearly everywhere else, or the policy gives it a very low
    /// score.
    #[inline(always)]
    fn history_pruning(depth: i32, candidate: Candidate) -> bool {
        let threshold = -params::history_pruning_base() - params::history_pruning_margin() * depth;
        depth <= params::HISTORY_PRUNING_MAX_DEPTH && candidate.stat_score < threshold
    }
}
