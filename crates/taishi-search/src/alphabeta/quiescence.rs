//! Past the last ply, captures, promotions and check evasions are played out, so that only quiet
//! positions are evaluated. The depth counts down from zero.

use taishi_core::{AttackMaps, Move, Position};

use super::node::{Query, refine, softened};
use super::{Searched, Worker};
use crate::Bound;
use crate::alphabeta::params;
use crate::ordering::picker::{Quiets, is_tactical};
use crate::ordering::static_exchange;
use crate::transposition::Entry;
use crate::value::{MATE, WIN};

/// Delta pruning: the most to hope for from a move that cannot reach alpha, either by what it
/// takes or by the whole exchange.
#[inline(always)]
fn futile_hope(
    position: &Position,
    maps: &AttackMaps,
    mv: Move,
    eval: i32,
    alpha: i32,
) -> Option<i32> {
    let if_unanswered = eval
        + static_exchange::gain_and_stake(position, mv).0
        + params::quiescence_futility_margin();
    let if_even = eval + params::quiescence_exchange_margin();
    if if_unanswered.min(if_even) > alpha || static_exchange::may_be_decisive(position, mv) {
        return None;
    }
    if if_unanswered <= alpha {
        return Some(if_unanswered);
    }
    (!static_exchange::wins_at_least(position, maps, mv, alpha + 1 - if_even)).then_some(if_even)
}

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn quiescence<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Searched {
        self.cpu.run(
            #[inline(always)]
            move |_| self.quiescence_node::<PV>(position, query),
        )
    }

    #[inline(always)]
    fn quiescence_node<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        let Query { ply, beta, .. } = query;
        if let Some(value) = self.enter::<PV>(position, query) {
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
        let (raw_eval, eval) = self.evaluate(position, ply, entry);
        let stand_pat = eval.map(|eval| refine(eval, entry));
        let (mut value, best_move) = match stand_pat {
            Some(value) if value >= beta && entry.is_some() => return Ok(value),
            Some(value) if value >= beta => (value, None),
            _ => self.play_out::<PV>(position, query, stand_pat, entry)?,
        };
        if !PV {
            value = softened(value, beta, 1);
        }

        let bound = if value >= beta { Bound::Lower } else { Bound::Upper };
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let entry = Entry { best_move, value, raw_eval, depth: 0, bound, was_pv };
        self.tt.store(self.key(position), ply, entry);
        Ok(value)
    }

    /// The best score, and the move that has it if it beats alpha.
    #[inline(always)]
    fn play_out<const PV: bool>(
        &mut self,
        position: &Position,
        Query { ply, depth, alpha, beta, .. }: Query,
        stand_pat: Option<i32>,
        entry: Option<Entry>,
    ) -> Searched<(i32, Option<Move>)> {
        let (mut value, mut best_move) = (stand_pat.unwrap_or(ply as i32 - MATE), None);
        let tt_move = entry.and_then(|entry| entry.best_move);
        let tt_move = tt_move.filter(|&mv| stand_pat.is_none() || is_tactical(position, mv));
        let mut picker = self.picker(position, tt_move, None);
        // On a crowded board, the orders in which captures can be made are too many to try.
        let mut tries_left = if depth > -params::QUIESCENCE_BRANCHING_PLIES { 2 } else { 1 };
        while value < beta {
            // Quiet and losing moves are tried only for as long as they may be the one escape.
            let (is_safe, alpha) = (value > -WIN, alpha.max(value));
            if is_safe {
                picker.limit_quiets(Quiets::None);
            }
            let Some(mv) = self.next_move(&mut picker, ply) else { break };
            if is_safe && (picker.is_at_losing_moves() || tries_left <= 0) {
                break;
            }
            if let Some(eval) = stand_pat
                && let Some(hope) = futile_hope(position, &self.frames[ply].maps, mv, eval, alpha)
            {
                value = value.max(hope);
                continue;
            }
            tries_left -= 1;
            self.tt.prefetch(position.hash_after(mv));
            let mut child = *position;
            child.play_unchecked(mv);
            self.descend(position, Some(mv), &child, ply)?;
            let query = Query::exact(ply + 1, depth - 1, -beta, -alpha);
            value = value.max(-self.quiescence::<PV>(&child, query)?);
            self.ascend();
            if value > alpha {
                best_move = Some(mv);
                if PV {
                    self.extend_pv(ply, mv);
                }
            }
        }
        Ok((value, best_move))
    }
}
