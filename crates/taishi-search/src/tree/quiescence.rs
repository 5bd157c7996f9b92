//! Past the last ply, captures, promotions and check evasions are played out, so that only quiet
//! positions are evaluated.

use taishi_core::Position;

use super::node::refine;
use super::{Searched, Worker, params};
use crate::picker::{Picker, is_tactical};
use crate::score::{MATE, WIN};
use crate::table::Entry;
use crate::{Bound, exchange};

impl Worker<'_> {
    pub(super) fn quiescence<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        first_alpha: i32,
        beta: i32,
    ) -> Searched {
        if let Some(value) = self.enter::<PV>(position, ply, first_alpha, beta) {
            return Ok(value);
        }
        let entry = self.probe(position, ply);
        if !PV
            && let Some(entry) = entry
            && entry.bound.settles(entry.value, beta)
        {
            return Ok(entry.value);
        }

        // Out of check, the side to move may decline every capture.
        let stand_pat =
            (!self.path.in_check()).then(|| refine(self.evaluate(position, ply), entry));
        let mut value = stand_pat.unwrap_or(ply as i32 - MATE);
        if value >= beta {
            return Ok(value);
        }
        let mut alpha = first_alpha.max(value);
        let mut best_move = None;

        let table_move = entry.and_then(|entry| entry.best_move);
        let table_move = table_move.filter(|&mv| stand_pat.is_none() || is_tactical(position, mv));
        let context = self.context(position.side_to_move(), ply);
        let mut picker = Picker::new(position, self.rules, table_move, None, context);
        loop {
            // Quiet and losing moves are tried only for as long as they may be the one escape.
            let is_safe = value > -WIN;
            if is_safe {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(self.history) else { break };
            if is_safe && picker.is_at_losing_moves() {
                break;
            }
            if let Some(stand_pat) = stand_pat {
                let hope = stand_pat
                    + exchange::gain_and_stake(position, mv).0
                    + params::QUIESCENCE_FUTILITY_MARGIN;
                if hope <= alpha {
                    value = value.max(hope);
                    continue;
                }
            }
            self.table.prefetch(position.hash_after(mv));
            let child = &position.after(mv);
            self.descend(position, Some(mv), child, ply)?;
            value = value.max(-self.quiescence::<PV>(child, ply + 1, -beta, -alpha)?);
            self.ascend();
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if PV {
                    self.extend_pv(ply, mv);
                }
                if value >= beta {
                    break;
                }
            }
        }

        let bound = if value >= beta { Bound::Lower } else { Bound::Upper };
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        self.table.store(position.hash(), ply, Entry { best_move, value, depth: 0, bound, was_pv });
        Ok(value)
    }
}
