//! A node's static evaluation: the evaluator's raw score, scaled down for idle plies and then adjusted by
//! correction history. An *idle ply* is a move that is not a capture, a promotion or a pawn move.

use taishi_core::Position;

use super::Worker;
use crate::eval::is_mop_up;
use crate::params;
use crate::transposition::Entry;
use crate::value::MAX_EVAL;

/// A position's evaluation before and after the adjustments.
pub(super) struct StaticEval {
    /// The evaluator's own score. It depends on the position alone, so the transposition table keeps it.
    pub(super) raw: i32,
    /// The score that the search uses, or `None` in check, where no evaluation can be trusted.
    pub(super) adjusted: Option<i32>,
}

impl Worker<'_> {
    /// Evaluates the node at `ply`, and sets its history context, which correction history needs first.
    #[inline(always)]
    pub(super) fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        tt_entry: Option<Entry>,
    ) -> StaticEval {
        self.set_history_context(position, ply);
        let stored_raw = tt_entry.map(|entry| entry.raw_eval);
        if self.path.in_check() {
            return StaticEval { raw: stored_raw.unwrap_or(0), adjusted: None };
        }

        let current = &self.stack[ply];
        let raw = match stored_raw {
            Some(raw) => raw,
            None => {
                self.evaluator.evaluate(ply, position, &current.maps).clamp(-MAX_EVAL, MAX_EVAL)
            }
        };
        // The mop-up evaluation, which is used against a bare king, rewards progress in small steps. The
        // adjustments would outweigh those steps, so they are skipped.
        if is_mop_up(position) {
            return StaticEval { raw, adjusted: Some(raw) };
        }

        // The game has no fifty-move rule, so an advantage must fade while the pieces only shuffle.
        let idle_plies = self.path.idle_plies().min(params::IDLE_PLIES_CAP) as i32;
        let faded = raw * (params::idle_fade() - idle_plies) / params::idle_fade();
        let correction = self.history.correction(position, &current.context);
        let corrected = (faded + correction).clamp(-MAX_EVAL, MAX_EVAL);
        StaticEval { raw, adjusted: Some(corrected) }
    }
}
