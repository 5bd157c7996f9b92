//! The ways in which a line ends before any move is searched.

use taishi_core::{MoveGenerator, Position, Role};

use super::{MAX_PLY, Worker};
use crate::score::{MATE, MAX_EVAL, is_decisive};
use crate::table::Entry;

impl Worker<'_> {
    /// Begins a node, and gives its score if that needs no search.
    #[inline(always)]
    pub(super) fn enter<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        if PV {
            self.frames[ply].pv.clear();
            self.seldepth = self.seldepth.max(ply);
        }
        if let Some(value) = self.game_result(position, ply) {
            return Some(value);
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.evaluate(position, ply));
        }
        // Nothing here can beat a win that has already been found nearer the root.
        let (worst, best) = (ply as i32 - MATE, MATE - ply as i32 - 1);
        (worst >= beta).then_some(worst).or((best <= alpha).then_some(best))
    }

    /// The search's view of `Game::outcome`. Having no legal move shows when the moves run out.
    #[inline(always)]
    fn game_result(&self, position: &Position, ply: usize) -> Option<i32> {
        let us = position.side_to_move();
        let win = MATE - ply as i32;
        if position.pieces(us, Role::Royal).is_empty() {
            return Some(-win);
        }
        if self.rules.bare_king_loses() && position.is_bare(!us) {
            return Some(if position.is_bare(us) { self.draw(position) } else { win });
        }
        if let Some(repetition) = self.path.repetition(ply) {
            if repetition.checks == 0 || !self.rules.perpetual_check_loses() {
                return Some(self.draw(position));
            }
            // A cycle of checks must be avoided, but it proves no mate at this distance.
            return Some(repetition.checks * if repetition.is_final { win } else { MAX_EVAL });
        }
        if ply >= self.last_ply {
            let can_move = MoveGenerator::new(position, self.rules).has_moves();
            return Some(if can_move { self.draw(position) } else { -win });
        }
        None
    }

    fn draw(&self, position: &Position) -> i32 {
        let contempt = self.shared.limits.contempt.clamp(-MAX_EVAL, MAX_EVAL);
        if position.side_to_move() == self.root_side { -contempt } else { contempt }
    }

    /// The table's entry, unless it claims a mate that the move limit would now forestall.
    #[inline(always)]
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        let in_time =
            |value: i32| !is_decisive(value) || (MATE - value.abs()) as usize <= self.last_ply;
        self.table.probe(position.hash(), ply).filter(|entry| in_time(entry.value))
    }
}
