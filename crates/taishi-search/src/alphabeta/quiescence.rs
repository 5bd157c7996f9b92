//! Quiescence search. Where the depth runs out, captures, promotions and check evasions are played out, so that
//! the final evaluation is not taken in the middle of an exchange. The depth of quiescence starts at zero and
//! counts down.

use taishi_core::{AttackMaps, Move, Position};

use super::node::{Query, refine_by_tt, soften_fail_high};
use super::{Searched, Worker};
use crate::Bound;
use crate::ordering::picker::{Quiets, is_tactical};
use crate::ordering::static_exchange;
use crate::params;
use crate::transposition::Entry;
use crate::value::{WIN, is_valid, mated_in};

/// The best score and move that a quiescence node has found.
struct Best {
    value: i32,
    /// The move that has this score, if the score is above alpha and is not the stand-pat score.
    mv: Option<Move>,
}

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn quiescence<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Searched {
        // The recursion passes through `run`, which calls the copy that is compiled for this CPU.
        self.cpu.run(
            #[inline(always)]
            move |_| self.quiescence_node::<PV>(position, query),
        )
    }

    #[inline(always)]
    fn quiescence_node<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        let Query { ply, beta, .. } = query;
        debug_assert!(query.depth <= 0);
        debug_assert!(query.excluded.is_none());

        // Step 1. Terminal nodes and mate distance pruning, as in the main search.
        if let Some(value) = self.enter_node::<PV>(position, query) {
            return Ok(value);
        }

        // Step 2. Transposition table cutoff. Every entry is deep enough here.
        let tt_entry = self.probe_tt(position, ply);
        if !PV
            && let Some(entry) = tt_entry
            && entry.bound.settles(entry.value, beta)
        {
            return Ok(entry.value);
        }

        // Step 3. Stand pat. A side that is not in check may decline every capture, so the static evaluation
        // is a lower bound on its score, and may cause a cutoff by itself.
        let static_eval = self.evaluate(position, ply, tt_entry);
        let stand_pat = static_eval.adjusted.map(|eval| refine_by_tt(eval, tt_entry));
        let mut best = match stand_pat {
            // The table has the evaluation already, so there is nothing new to store.
            Some(value) if value >= beta && tt_entry.is_some() => return Ok(value),
            Some(value) if value >= beta => Best { value, mv: None },
            // Step 4. The move loop.
            _ => self.quiescence_moves::<PV>(position, query, stand_pat, tt_entry)?,
        };

        // Step 5. Store the result. Its bound is never exact, since most moves have not been tried.
        if !PV {
            best.value = soften_fail_high(best.value, beta, 1);
        }
        let entry = Entry {
            best_move: best.mv,
            value: best.value,
            raw_eval: static_eval.raw,
            depth: 0,
            bound: if best.value >= beta { Bound::Lower } else { Bound::Upper },
            tt_pv: tt_entry.is_some_and(|entry| entry.tt_pv),
        };
        self.store_tt(position, ply, entry);
        Ok(best.value)
    }

    /// The move loop of quiescence. `stand_pat` is `None` in check, where the side is mated unless a move saves it.
    #[inline(always)]
    fn quiescence_moves<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
        stand_pat: Option<i32>,
        tt_entry: Option<Entry>,
    ) -> Searched<Best> {
        let Query { ply, depth, beta, .. } = query;
        let in_check = stand_pat.is_none();
        let mut best = Best { value: stand_pat.unwrap_or(mated_in(ply)), mv: None };

        let tt_move = tt_entry.and_then(|entry| entry.best_move);
        let tt_move = tt_move.filter(|&mv| in_check || is_tactical(position, mv));
        let mut picker = self.move_picker(position, tt_move, None);
        // Two moves are searched in the first plies of quiescence, and one after that. The depth counts down from 0.
        let mut tries_left = if depth > -params::QUIESCENCE_BRANCHING_PLIES { 2 } else { 1 };

        while best.value < beta {
            let alpha = query.alpha.max(best.value);

            // Step 4a. Move count pruning. On a crowded board the captures can be made in too many orders, so
            // only the best one or two are tried. Quiet moves and losing captures are skipped. These limits
            // apply only once the side to move has a score that avoids mate.
            let avoids_mate = best.value > -WIN;
            if avoids_mate {
                picker.limit_quiets(Quiets::None);
            }
            let Some(mv) = self.next_move(&mut picker, ply) else { break };
            if avoids_mate && (picker.is_at_bad_tactical_moves() || tries_left <= 0) {
                break;
            }

            // Step 4b. Delta pruning. A capture that cannot win enough to reach alpha is not searched.
            let maps = &self.stack[ply].maps;
            if let Some(eval) = stand_pat
                && let Some(futility_value) = delta_pruning(position, maps, mv, eval, alpha)
            {
                best.value = best.value.max(futility_value);
                continue;
            }

            // Step 4c. Make the move, search it, and unmake it.
            tries_left -= 1;
            self.tt.prefetch(position.hash_after(mv));
            let mut child = *position;
            child.play_unchecked(mv);
            self.make_move(position, Some(mv), &child, ply)?;
            let child_query = Query::window(ply + 1, depth - 1, -beta, -alpha);
            let value = -self.quiescence::<PV>(&child, child_query)?;
            self.unmake_move();
            debug_assert!(is_valid(value), "{value}");

            // Step 4d. New best move. A beta cutoff ends the loop by its condition.
            best.value = best.value.max(value);
            if best.value > alpha {
                best.mv = Some(mv);
                if PV {
                    self.update_pv(ply, mv);
                }
            }
        }
        Ok(best)
    }
}

/// Delta pruning: if a move cannot raise alpha, returns the most that it could score. Otherwise the move
/// must be searched.
#[inline(always)]
fn delta_pruning(
    position: &Position,
    maps: &AttackMaps,
    mv: Move,
    eval: i32,
    alpha: i32,
) -> Option<i32> {
    // A move must pass two tests, each with its own margin. Its gain must lift the score above alpha if nothing is
    // recaptured, and so must the result of the whole exchange. A move that gives direct check, or leaves the
    // opponent a bare royal, is searched regardless.
    let if_unanswered =
        eval + static_exchange::material_gain(position, mv) + params::quiescence_futility_margin();
    let if_exchange_is_even = eval + params::quiescence_exchange_margin();
    if if_unanswered.min(if_exchange_is_even) > alpha
        || static_exchange::may_be_decisive(position, mv)
    {
        return None;
    }
    if if_unanswered <= alpha {
        return Some(if_unanswered);
    }
    // An exchange that wins nothing would not raise alpha, so the whole exchange must win at least
    // `needed_gain`.
    let needed_gain = alpha + 1 - if_exchange_is_even;
    if static_exchange::wins_at_least(position, maps, mv, needed_gain) {
        None
    } else {
        Some(if_exchange_is_even)
    }
}
