//! What a finished node teaches the histories and the transposition table.

use taishi_core::Position;

use super::Worker;
use super::node::{Candidate, Failures, Node, Query};
use crate::Bound;
use crate::alphabeta::params;
use crate::eval::is_mop_up;
use crate::ordering::history::Slots;
use crate::ordering::picker::is_tactical;
use crate::transposition::Entry;
use crate::value::is_decisive;

/// A lesson counts for more the deeper the search that taught it.
#[inline(always)]
fn for_depth(per_ply: i32, depth: i32) -> i32 {
    per_ply * (3 * depth.min(params::HISTORY_MAX_DEPTH) - 2) / 3
}

impl Worker<'_> {
    /// Stores a new evaluation, as the node may be pruned and store nothing else. Most quiet moves are
    /// never searched deeply, so this first impression also counts for the move that led here.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(&mut self, node: &Node<'_>) {
        let Node { position, query, entry, raw_eval, was_pv, .. } = *node;
        let (None, None, Some(now)) = (entry, query.excluded, node.eval) else { return };
        // It is what standing pat would give.
        let entry =
            Entry { best_move: None, value: now, raw_eval, depth: 0, bound: Bound::Lower, was_pv };
        self.tt.store(self.key(position), query.ply, entry);
        if let Some(loss) = node.opponent_loss {
            let gain = -loss.clamp(-params::HISTORY_POINTS_CAP, params::HISTORY_POINTS_CAP);
            self.reward_last_move(node, params::history_bonus_per_point() * gain);
        }
    }

    /// A move that refutes from the transposition table would have earned its reward by a search too.
    #[inline(always)]
    pub(super) fn learn_from_tt_cutoff(&mut self, position: &Position, query: Query, entry: Entry) {
        if let Some(mv) = entry.best_move
            && entry.value >= query.beta
            && !is_tactical(position, mv)
        {
            self.set_context(position, query.ply);
            let context = &self.frames[query.ply].context;
            let bonus = for_depth(params::history_bonus_from_table(), query.depth);
            self.history.reward_quiet(context, Slots::of(context, position, mv), bonus);
        }
    }

    /// Rewards the opponent's move that led to a node, if it was quiet.
    #[inline(always)]
    fn reward_last_move(&mut self, node: &Node<'_>, bonus: i32) {
        if let Some(ply) = node.query.ply.checked_sub(1)
            && let Some((role, mv)) = self.frames[ply].quiet_move
        {
            let context = &self.frames[ply].context;
            let slots = Slots::new(context, role, mv.from(), mv.to());
            self.history.reward_quiet(context, slots, bonus);
        }
    }

    /// Rewards the move that refuted the parent's, at the cost of those tried before it.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node<'_>,
        refutation: Candidate,
        failures: &Failures,
    ) {
        let (position, frame) = (node.position, &mut self.frames[node.query.ply]);
        // A cutoff teaches more if it is by much, or if the evaluation did not foresee it.
        let Query { depth, beta, .. } = node.query;
        let depth = depth
            + i32::from(node.best_value > beta + params::history_surprise_margin())
            + i32::from(node.eval.is_some_and(|eval| eval < beta));
        let bonus = for_depth(params::history_bonus(), depth);
        let penalty = -for_depth(params::history_penalty(), depth);
        let slots = |mv| Slots::of(&frame.context, position, mv);
        frame.cutoffs += 1;
        if refutation.is_quiet {
            frame.killer = Some(refutation.mv);
            self.history.reward_quiet(&frame.context, slots(refutation.mv), bonus);
        } else {
            self.history.reward_tactical(position, refutation.mv, bonus);
        }
        for &mv in failures {
            if is_tactical(position, mv) {
                self.history.reward_tactical(position, mv, penalty);
            } else if refutation.is_quiet {
                self.history.reward_quiet(&frame.context, slots(mv), penalty);
            }
        }
    }

    /// Stores a node's score, and corrects the evaluation if the search has shown it wrong.
    #[inline(always)]
    pub(super) fn learn_from_result(&mut self, node: &Node<'_>, first_alpha: i32) {
        let Node { position, query, best_move, best_value: value, raw_eval, was_pv, .. } = *node;
        let bound = Bound::of(value, first_alpha, query.beta);
        let entry = Entry { best_move, value, raw_eval, depth: query.depth, bound, was_pv };
        self.tt.store(self.key(position), query.ply, entry);

        // Where we expected to refute the last move, failing to is news.
        if bound == Bound::Upper && query.expects_cutoff {
            self.reward_last_move(
                node,
                for_depth(params::history_bonus_if_unanswered(), node.query.depth),
            );
        }
        // An evaluation is not expected to foresee captures.
        if let Some(eval) = node.eval
            && bound.settles(value, eval)
            && !is_decisive(value)
            && !is_mop_up(position)
            && !best_move.is_some_and(|mv| is_tactical(position, mv))
        {
            let context = &self.frames[query.ply].context;
            self.history.learn_correction(position, context, value - eval, query.depth);
        }
    }
}
