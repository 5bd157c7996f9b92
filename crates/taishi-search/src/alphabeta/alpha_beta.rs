//! The main search: a fail-soft principal variation search, for every node but the root.
//!
//! The constant `PV` says whether a node is a PV node, which has an open window and needs an exact score.
//! Any other node has a null window, and only has to say on which side of beta its score lies.
//!
//! The *policy* is a small network that scores quiet moves for move ordering. A move's *stat score* is its
//! history score plus, for a quiet move, a term from the policy.

use taishi_core::{Move, Position};

use super::node::{Candidate, FailedMoves, Node, Query, pressure_on, soften_fail_high};
use super::selectivity::Singularity;
use super::{Searched, Worker};
use crate::ordering::history::HistorySlots;
use crate::ordering::picker::is_tactical;
use crate::params;
use crate::transposition::Entry;
use crate::value::{INFINITE, is_valid, mated_in};

impl Worker<'_> {
    /// Searches a position, by quiescence if no depth is left.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        if query.depth <= 0 {
            return self.quiescence::<PV>(position, Query { depth: 0, ..query });
        }
        // The recursion passes through `run`, which calls the copy that is compiled for this CPU.
        self.cpu.run(
            #[inline(always)]
            move |_| self.search_node::<PV>(position, query),
        )
    }

    /// One node of the main search. `query` stays as the parent asked it, while `node.query` changes.
    #[inline(always)]
    fn search_node<const PV: bool>(&mut self, position: &Position, query: Query) -> Searched {
        debug_assert!(query.depth > 0);
        let is_singular_search = query.excluded.is_some();

        // Step 1. Terminal nodes and mate distance pruning. The rules, the tablebases or a shorter mate
        // elsewhere may give the score at once.
        if let Some(value) = self.enter_node::<PV>(position, query) {
            return Ok(value);
        }

        // Step 2. Transposition table cutoff. An earlier search may have answered this query already. A PV node
        // searches on, to get a complete principal variation. A singular search excludes the hash move, so the
        // entry, which covers all moves, does not apply to it.
        let tt_entry = if is_singular_search { None } else { self.probe_tt(position, query.ply) };
        if !PV
            && let Some(entry) = tt_entry
            && self.allows_tt_cutoff(entry, query)
        {
            self.update_history_after_tt_cutoff(position, query, entry);
            return Ok(entry.value);
        }

        // Step 3. Static evaluation. Nearly every later step compares the evaluation with the window.
        let mut node = self.evaluate_node::<PV>(position, query, tt_entry);
        self.record_new_evaluation(&node);

        // Step 4. Hindsight extension or reduction. The parent reduced its move before this evaluation was
        // known, and may have reduced it too much or too little.
        self.hindsight_adjust_depth(&mut node);

        // Step 5. Razoring, reverse futility pruning and null move pruning. A node whose evaluation is far
        // outside the window will hardly come back into it, so its moves are not searched.
        if !PV && let Some(value) = self.prune_node(&node)? {
            return Ok(value);
        }

        // Step 6. Internal iterative reduction. Without a hash move the ordering is poor, and a full search costly.
        Self::internal_iterative_reduction::<PV>(&mut node);

        // Step 7. Futility pruning of the node's quiet moves. If no quiet move is likely to reach alpha, only
        // the quiet checks are generated.
        let killer = self.stack[query.ply].killer;
        let mut picker = self.move_picker(position, node.tt_move(), killer);
        if !PV {
            Self::prune_futile_quiets(&mut node, &mut picker);
        }

        // Step 8. The move loop. The picker hands out legal moves, the likeliest to cause a cutoff first.
        let mut failed_moves = FailedMoves::new();
        while let Some(mv) = self.next_move(&mut picker, query.ply) {
            debug_assert!(
                Some(mv) != node.tt_move() || position.is_legal(mv, self.rules),
                "the hash move {mv} is illegal in {position}"
            );
            self.tt.prefetch(position.hash_after(mv));
            let candidate = self.candidate(position, query.ply, mv, picker.stat_score());

            // Step 9. Pruning at shallow depth, by move count, futility, history and static exchange. Most
            // late moves cannot matter, and skipping them buys depth for the others.
            if Some(mv) == query.excluded || self.prune_move(&node, candidate, &mut picker) {
                continue;
            }

            // Step 10. Singular extension and multi-cut. A hash move that is much better than every other move
            // deserves more depth. If other moves beat beta too, the node will fail high whichever is best.
            let extension = match self.test_singularity::<PV>(&node, mv)? {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(value) => return Ok(value),
            };

            // Step 11. Make the move, search it with late move reduction and any re-searches, and unmake it.
            let value = self.search_move::<PV>(&node, candidate, extension)?;

            // Step 12. New best move, and beta cutoff. After a cutoff the parent will avoid this node, so the
            // other moves do not matter, and the history tables reward the move that caused the cutoff.
            let raised_alpha = self.update_best::<PV>(&mut node, mv, value);
            if raised_alpha {
                if value >= query.beta {
                    self.update_histories_after_cutoff(&node, candidate, &failed_moves);
                    break;
                }
            } else if !failed_moves.is_full() {
                failed_moves.push(mv);
            }
        }

        // Step 13. Checkmate and stalemate, which both lose in this game. In a singular search, having no move
        // means that the excluded move was the only legal one. That is not mate, so the search fails low.
        if node.best_value == -INFINITE {
            debug_assert_eq!(node.moves_searched, 0);
            return Ok(if is_singular_search { query.alpha } else { mated_in(query.ply) });
        }

        // Step 14. Store the result in the transposition table, and update correction history. A singular search
        // leaves out a move, so its result is not the position's true score and is not stored.
        if !PV {
            node.best_value = soften_fail_high(node.best_value, query.beta, node.query.depth);
        }
        if !is_singular_search {
            self.record_result(&node, query.alpha);
        }
        debug_assert!(is_valid(node.best_value), "{}", node.best_value);
        Ok(node.best_value)
    }

    /// Evaluates a position, and gathers all that the pruning and reduction rules ask about it.
    #[inline(always)]
    pub(super) fn evaluate_node<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        query: Query,
        tt_entry: Option<Entry>,
    ) -> Node<'p> {
        let ply = query.ply;
        // The raw evaluation stays 0 in a singular search, which stores no result.
        let mut raw_eval = 0;
        // A singular search revisits a node whose evaluation is on the stack already.
        if query.excluded.is_none() {
            let static_eval = self.evaluate(position, ply, tt_entry);
            raw_eval = static_eval.raw;
            self.stack[ply].eval = static_eval.adjusted;
        }
        // Reset the children's killer, which an earlier subtree has left.
        self.stack[ply + 1].killer = None;

        let eval = self.stack[ply].eval;
        let eval_before = |plies_ago| self.stack[ply.checked_sub(plies_ago)?].eval;
        // If we were in check on our last turn, that turn has no evaluation, so the turn before it is used.
        let our_last_eval = eval_before(2).or_else(|| eval_before(4));
        let improving = eval.is_some_and(|now| our_last_eval.is_none_or(|before| now > before));
        // Each evaluation is for the side to move, so the opponent has gone from `before` to `-now`.
        let opponent_loss = eval_before(1).zip(eval).map(|(before, now)| before + now);

        let maps = &self.stack[ply].maps;
        let us = position.side_to_move();
        Node {
            position,
            query,
            tt_entry,
            raw_eval,
            eval,
            improving,
            opponent_loss,
            king_attack: pressure_on(!us, position, &maps.ours),
            king_danger: pressure_on(us, position, &maps.theirs),
            tt_pv: PV || tt_entry.is_some_and(|entry| entry.tt_pv),
            moves_searched: 0,
            best_value: -INFINITE,
            best_move: None,
        }
    }

    /// Describes a move for the pruning and reduction rules. The picker has a stat score only for the quiet
    /// moves that it has generated, so the stat score of any other move is looked up here.
    #[inline(always)]
    pub(super) fn candidate(
        &self,
        position: &Position,
        ply: usize,
        mv: Move,
        pickers_stat_score: Option<i32>,
    ) -> Candidate {
        let is_quiet = !is_tactical(position, mv);
        let stat_score = match pickers_stat_score {
            Some(stat_score) => stat_score,
            // The picker adds the policy network's score to a quiet move's history. A hash move or a killer is
            // tried before the policy has run, so it gets a fixed bonus in place of that score.
            None if is_quiet => {
                let context = &self.stack[ply].context;
                self.history.quiets(context).score(HistorySlots::of(context, position, mv))
                    + params::proven_move_promise()
            }
            None => self.history.tactical(position, mv),
        };
        Candidate { mv, is_quiet, stat_score }
    }

    /// Makes a move, searches it, unmakes it, and returns its score for the node's side.
    ///
    /// This is principal variation search. The first move is searched in full. Each later move is expected to be
    /// worse, so it first gets the cheapest search that could show otherwise. Each time that the move beats
    /// alpha, it is searched again with more depth or a wider window.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        extension: i32,
    ) -> Searched {
        let Query { ply, alpha, beta, cut_node, .. } = node.query;
        let mut child = *node.position;
        child.play_unchecked(candidate.mv);
        let child = &child;
        self.make_move(node.position, Some(candidate.mv), child, ply)?;

        let mut new_depth = node.query.depth - 1 + extension;
        let null_window = |depth, cut_node| Query::null_window(ply + 1, depth, -alpha, cut_node);
        let is_first_move = node.moves_searched == 0;

        // The first move of a PV node skips the null-window searches, as if it had beaten alpha in them.
        let mut value = INFINITE;
        if !is_first_move && node.query.depth > 1 {
            // Step 11a. Late move reduction: a null window at reduced depth. The reduction is put on the
            // stack for the child's hindsight adjustment.
            let reduction = self.late_move_reduction(node, candidate);
            let reduced_depth = (new_depth - reduction).clamp(1, new_depth.max(1));
            self.stack[ply].reduction = new_depth - reduced_depth;
            value = -self.search::<false>(child, null_window(reduced_depth, true))?;
            self.stack[ply].reduction = 0;

            // Step 11b. Re-search without the reduction. A move that has beaten the best score by a wide margin
            // gets one ply more.
            if value > alpha && reduced_depth < new_depth {
                new_depth += i32::from(value > node.best_value + params::deeper_margin());
                value = -self.search::<false>(child, null_window(new_depth, !cut_node))?;
            }
        } else if !is_first_move || !PV {
            // Step 11c. A null window at full depth, for a move that is not reduced.
            value = -self.search::<false>(child, null_window(new_depth, !cut_node))?;
        }

        // Step 11d. The full window, since a PV node needs the exact score of a move that may be its best.
        if PV && value > alpha {
            value =
                -self.search::<true>(child, Query::window(ply + 1, new_depth, -beta, -alpha))?;
        }
        self.unmake_move();
        debug_assert!(is_valid(value), "{value}");
        Ok(value)
    }

    /// Counts a searched move, and makes it the node's best if it raises alpha. Returns whether it did.
    #[inline(always)]
    pub(super) fn update_best<const PV: bool>(
        &mut self,
        node: &mut Node<'_>,
        mv: Move,
        value: i32,
    ) -> bool {
        node.moves_searched += 1;
        node.best_value = node.best_value.max(value);
        if value <= node.query.alpha {
            return false;
        }
        node.query.alpha = value;
        node.best_move = Some(mv);
        if PV {
            self.update_pv(node.query.ply, mv);
        }
        true
    }
}
