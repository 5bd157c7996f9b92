//! What a finished node teaches the histories and the hash table.

use super::alpha_beta::Failures;
use super::node::{Candidate, Node};
use super::{Worker, params};
use crate::Bound;
use crate::picker::is_tactical;
use crate::score::is_decisive;
use crate::table::Entry;

impl Worker<'_> {
    /// Rewards the move that refuted the parent's, at the cost of those tried before it.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node<'_>,
        refutation: Candidate,
        failures: &Failures,
    ) {
        let (position, frame) = (node.position, &mut self.frames[node.query.ply]);
        let bonus = (params::HISTORY_BONUS_PER_PLY * node.query.depth
            - params::HISTORY_BONUS_OFFSET)
            .min(params::HISTORY_BONUS_CAP);
        frame.cutoffs += 1;
        if refutation.is_quiet {
            frame.killer = Some(refutation.mv);
            self.history.reward_quiet(position, node.context, refutation.mv, bonus);
        } else {
            self.history.reward_tactical(position, refutation.mv, bonus);
        }
        for &mv in failures {
            if is_tactical(position, mv) {
                self.history.reward_tactical(position, mv, -bonus);
            } else if refutation.is_quiet {
                self.history.reward_quiet(position, node.context, mv, -bonus);
            }
        }
    }

    /// Stores a node's score, and corrects the evaluation if the search has shown it wrong.
    #[inline(always)]
    pub(super) fn learn_from_result(&mut self, node: &Node<'_>, first_alpha: i32) {
        let Node { position, query, best_move, best_value: value, was_pv, .. } = *node;
        let bound = Bound::of(value, first_alpha, query.beta);
        let entry = Entry { best_move, value, depth: query.depth, bound, was_pv };
        self.table.store(position.hash(), query.ply, entry);

        // An evaluation is not expected to foresee captures.
        if let Some(eval) = node.eval
            && bound.settles(value, eval)
            && !is_decisive(value)
            && !best_move.is_some_and(|mv| is_tactical(position, mv))
        {
            self.history.learn_correction(position, value - eval, query.depth);
        }
    }
}
