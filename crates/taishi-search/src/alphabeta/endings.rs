//! Terminal nodes, tablebase hits and mate distance pruning, which give a node its score before it is evaluated
//! or any of its moves is searched.

use taishi_core::{Circumstances, Position, Reason};

use super::node::Query;
use super::{MAX_PLY, Worker};
use crate::value::{MAX_EVAL, mate_in, mated_in};

impl Worker<'_> {
    /// Begins a node of the main search or of quiescence, and returns its score if the node needs no search.
    #[inline(always)]
    pub(super) fn enter_node<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Option<i32> {
        let Query { ply, alpha, beta, .. } = query;
        query.debug_assert_valid::<PV>();
        debug_assert!(ply > 0, "the root has a search of its own");
        debug_assert_eq!(self.path.ply(), ply);

        if PV {
            self.stack[ply].pv.clear();
            self.seldepth = self.seldepth.max(ply);
        }
        if let Some(value) = self.game_result(position, ply) {
            return Some(value);
        }
        if let Some(value) = self.probe_tablebase::<PV>(position, query) {
            return Some(value);
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.shared.raw_eval(position));
        }

        // Mate distance pruning: nothing here can beat a mate that has been found nearer the root.
        let worst_possible = mated_in(ply);
        let best_possible = mate_in(ply + 1);
        if worst_possible >= beta {
            Some(worst_possible)
        } else if best_possible <= alpha {
            Some(best_possible)
        } else {
            None
        }
    }

    /// The score of a position in which the rules have ended the game. Checkmate and stalemate are not detected
    /// here: the move loop finds them, by running out of moves.
    #[inline(always)]
    fn game_result(&self, position: &Position, ply: usize) -> Option<i32> {
        let repetition = self.path.repetition();
        let circumstances = Circumstances {
            follows_a_move: true,
            cycle: repetition.map(|repetition| repetition.cycle),
            is_at_move_limit: ply >= self.move_limit_ply,
        };
        let outcome = position.outcome_if_it_can_move(self.rules, circumstances)?;
        let Some(winner) = outcome.winner else { return Some(self.draw_value(position)) };

        // Perpetual check loses for the checking side, so the search must avoid it. But until the cycle has been
        // played often enough to end the game, the checking side can still deviate. So the winner gets the
        // highest evaluation, and not a mate score.
        let is_unfinished_perpetual = outcome.reason == Reason::PerpetualCheck
            && repetition.is_some_and(|repetition| !repetition.ends_the_game);
        let value = if is_unfinished_perpetual { MAX_EVAL } else { mate_in(ply) };
        Some(if winner == position.side_to_move() { value } else { -value })
    }

    /// The score of a draw for the side to move. With contempt, the side at the root dislikes draws.
    pub(super) fn draw_value(&self, position: &Position) -> i32 {
        let contempt = self.shared.limits.contempt.clamp(-MAX_EVAL, MAX_EVAL);
        if position.side_to_move() == self.root_side { -contempt } else { contempt }
    }
}
