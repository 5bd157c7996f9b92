//! What a node writes to the history tables and to the transposition table.

use taishi_core::Position;

use super::Worker;
use super::node::{Candidate, FailedMoves, Node, Query};
use crate::Bound;
use crate::eval::is_mop_up;
use crate::ordering::history::HistorySlots;
use crate::ordering::picker::is_tactical;
use crate::params;
use crate::transposition::Entry;
use crate::value::is_decisive;

/// A history bonus, `per_ply` × (depth − 2/3), with the depth capped. A deeper search is better evidence.
#[inline(always)]
fn stat_bonus(per_ply: i32, depth: i32) -> i32 {
    per_ply * (3 * depth.min(params::HISTORY_MAX_DEPTH) - 2) / 3
}

impl Worker<'_> {
    /// Stores a newly computed static evaluation in the transposition table, and updates the history of the move
    /// that led to the node. This does nothing if the position already has an entry.
    #[inline(always)]
    pub(super) fn record_new_evaluation(&mut self, node: &Node<'_>) {
        let Node { position, query, tt_entry, raw_eval, tt_pv, .. } = *node;
        if tt_entry.is_some() || query.excluded.is_some() {
            return;
        }
        let Some(eval) = node.eval else { return };

        // The node may be pruned and store nothing else, so the evaluation is stored now. The entry is the
        // one that standing pat in quiescence would give.
        let entry =
            Entry { best_move: None, value: eval, raw_eval, depth: 0, bound: Bound::Lower, tt_pv };
        self.store_tt(position, query.ply, entry);

        // Most quiet moves are never searched deeply, so the history of the opponent's move also learns from
        // how that move changed the evaluation.
        if let Some(loss) = node.opponent_loss {
            let gain = -loss.clamp(-params::HISTORY_POINTS_CAP, params::HISTORY_POINTS_CAP);
            self.update_history_of_previous_move(node, params::history_bonus_per_point() * gain);
        }
    }

    /// Rewards a quiet hash move whose entry fails high, since a search would have rewarded it too.
    #[inline(always)]
    pub(super) fn update_history_after_tt_cutoff(
        &mut self,
        position: &Position,
        query: Query,
        entry: Entry,
    ) {
        if let Some(mv) = entry.best_move
            && entry.value >= query.beta
            && !is_tactical(position, mv)
        {
            // The node has not been evaluated, so its context is not set yet.
            self.set_history_context(position, query.ply);
            let context = &self.stack[query.ply].context;
            let bonus = stat_bonus(params::history_bonus_from_table(), query.depth);
            self.history.update_quiet(context, HistorySlots::of(context, position, mv), bonus);
        }
    }

    /// Adds a bonus, which may be negative, to the opponent's move that led to a node, if it was quiet.
    #[inline(always)]
    fn update_history_of_previous_move(&mut self, node: &Node<'_>, bonus: i32) {
        if let Some(parent_ply) = node.query.ply.checked_sub(1)
            && let Some((role, mv)) = self.stack[parent_ply].quiet_move
        {
            let context = &self.stack[parent_ply].context;
            let slots = HistorySlots::new(context, role, mv.from(), mv.to());
            self.history.update_quiet(context, slots, bonus);
        }
    }

    /// Rewards the move that caused a beta cutoff, and penalises the moves that were searched before it.
    #[inline(always)]
    pub(super) fn update_histories_after_cutoff(
        &mut self,
        node: &Node<'_>,
        cutoff_move: Candidate,
        failed_moves: &FailedMoves,
    ) {
        let position = node.position;
        let Query { ply, depth, beta, .. } = node.query;
        debug_assert!(node.best_value >= beta);

        // The bonus is computed for one ply more if the score is well above beta, and for another ply more if
        // the static evaluation was below beta.
        let is_by_much = node.best_value > beta + params::history_surprise_margin();
        let is_unforeseen = node.eval.is_some_and(|eval| eval < beta);
        let depth = depth + i32::from(is_by_much) + i32::from(is_unforeseen);
        let bonus = stat_bonus(params::history_bonus(), depth);
        let penalty = -stat_bonus(params::history_penalty(), depth);

        let current = &mut self.stack[ply];
        let slots = |mv| HistorySlots::of(&current.context, position, mv);
        if cutoff_move.is_quiet {
            current.killer = Some(cutoff_move.mv);
            self.history.update_quiet(&current.context, slots(cutoff_move.mv), bonus);
        } else {
            self.history.update_tactical(position, cutoff_move.mv, bonus);
        }
        // Quiet moves get no penalty if a capture or a promotion caused the cutoff.
        for &mv in failed_moves {
            if is_tactical(position, mv) {
                self.history.update_tactical(position, mv, penalty);
            } else if cutoff_move.is_quiet {
                self.history.update_quiet(&current.context, slots(mv), penalty);
            }
        }
    }

    /// Stores a finished node in the transposition table, and lets the histories learn from its score.
    /// `original_alpha` is alpha as it was before any move raised it.
    #[inline(always)]
    pub(super) fn record_result(&mut self, node: &Node<'_>, original_alpha: i32) {
        let Node { position, query, best_move, best_value: value, raw_eval, tt_pv, .. } = *node;
        let bound = Bound::of(value, original_alpha, query.beta);
        debug_assert_eq!(best_move.is_none(), bound == Bound::Upper);
        let entry = Entry { best_move, value, raw_eval, depth: query.depth, bound, tt_pv };
        self.store_tt(position, query.ply, entry);

        // A cut node that fails low shows that the opponent's move was better than expected.
        if bound == Bound::Upper && query.cut_node {
            let bonus = stat_bonus(params::history_bonus_if_unanswered(), query.depth);
            self.update_history_of_previous_move(node, bonus);
        }

        // Correction history learns the evaluation's error, if the bound shows the sign of that error. The
        // evaluation is not expected to foresee mates or captures.
        if let Some(eval) = node.eval
            && bound.settles(value, eval)
            && !is_decisive(value)
            && !is_mop_up(position)
            && !best_move.is_some_and(|mv| is_tactical(position, mv))
        {
            let context = &self.stack[query.ply].context;
            self.history.update_correction(position, context, value - eval, query.depth);
        }
    }
}
