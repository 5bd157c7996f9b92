//! The ways in which a line ends before any move is searched.

use taishi_core::{Circumstances, Position, Reason};

use super::node::Query;
use super::{MAX_PLY, Worker};
use crate::alphabeta::params;
use crate::eval::is_mop_up;
use crate::transposition::Entry;
use crate::value::{MATE, MAX_EVAL, is_decisive};

impl Worker<'_> {
    /// Begins a node, and gives its score if that needs no search.
    #[inline(always)]
    pub(super) fn enter<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Option<i32> {
        let Query { ply, alpha, beta, .. } = query;
        if PV {
            self.frames[ply].pv.clear();
            self.seldepth = self.seldepth.max(ply);
        }
        if let Some(value) = self.game_result(position, ply) {
            return Some(value);
        }
        if let Some(value) = self.solved::<PV>(position, query) {
            return Some(value);
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.shared.static_eval(position));
        }
        // Nothing here can beat a win that has already been found nearer the root.
        let (worst, best) = (ply as i32 - MATE, MATE - ply as i32 - 1);
        (worst >= beta).then_some(worst).or((best <= alpha).then_some(best))
    }

    #[inline(always)]
    fn game_result(&self, position: &Position, ply: usize) -> Option<i32> {
        let repetition = self.path.repetition();
        let circumstances = Circumstances {
            follows_a_move: true,
            cycle: repetition.map(|(cycle, _)| cycle),
            is_at_move_limit: ply >= self.last_ply,
        };
        let outcome = position.outcome_if_it_can_move(self.rules, circumstances)?;
        let (favoured, value) = match (outcome.winner, outcome.reason, repetition) {
            (None, ..) => return Some(self.draw_value(position)),
            // A cycle of checks must be avoided, but it proves no mate at this distance.
            (Some(winner), Reason::PerpetualCheck, Some((_, false))) => (winner, MAX_EVAL),
            (Some(winner), ..) => (winner, MATE - ply as i32),
        };
        Some(if favoured == position.side_to_move() { value } else { -value })
    }

    pub(super) fn draw_value(&self, position: &Position) -> i32 {
        let contempt = self.shared.limits.contempt.clamp(-MAX_EVAL, MAX_EVAL);
        if position.side_to_move() == self.root_side { -contempt } else { contempt }
    }

    /// Scores fade over idle plies, so those from a much earlier stage of the shuffling do not
    /// hold. Only the low bits change, and so the bucket is the one that was prefetched.
    #[inline(always)]
    pub(super) fn key(&self, position: &Position) -> u64 {
        let stage = self.path.idle_plies().min(params::IDLE_PLIES_CAP).saturating_sub(8) / 16;
        position.hash() ^ u64::from(if stage == 0 || is_mop_up(position) { 0 } else { stage })
    }

    /// A search for a mate takes one from any depth. In play that costs strength.
    #[inline(always)]
    pub(super) const fn is_deep_enough(&self, entry: Entry, depth: i32) -> bool {
        entry.depth >= depth || (self.shared.limits.mate.is_some() && entry.is_a_mate())
    }

    /// The transposition table's entry, unless it claims a mate that the move limit would now forestall.
    #[inline(always)]
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        let entry = self.tt.probe(self.key(position), ply)?;
        let plies = (MATE - entry.value.abs()) as usize;
        (!is_decisive(entry.value) || plies <= self.last_ply).then_some(entry)
    }
}
