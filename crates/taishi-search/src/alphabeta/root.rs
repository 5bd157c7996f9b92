//! The root node: its list of moves, and one search of them in an aspiration window.
//!
//! The *policy* is a small network that scores quiet moves for move ordering. A move's *stat score* is its
//! history score plus, for a quiet move, a term from the policy.

use std::time::Duration;

use taishi_core::Move;

use super::node::Query;
use super::{Searched, Worker};
use crate::params;
use crate::value::{INFINITE, mate_in};
use crate::{Bound, Line, Progress, Score};

/// Until a search has run this long, it reports only whole depths, and not each fail high or fail low.
const QUIET_PERIOD: Duration = Duration::from_secs(2);

/// A half-width that makes any aspiration window cover every score.
const FULL_WIDTH: i32 = 2 * INFINITE;

/// A legal move at the root, with what the iterations so far have found out about it.
pub(super) struct RootMove {
    pub(super) mv: Move,
    /// The move's score in the latest search, or `-INFINITE` if it has not been searched, or is only known to be
    /// worse than another move.
    pub(super) value: i32,
    /// The latest line that starts with the move.
    pub(super) line: Option<Line>,
    /// The nodes that have been spent on the move, over all depths.
    pub(super) nodes: u64,
    /// The policy's part of the move's stat score. The history's part changes, and is looked up each time.
    policy_bonus: i32,
    /// Whether the move ends the game with a win. Quiescence does not see stalemate, so a shallow or reduced
    /// search could miss such a win.
    pub(super) wins_at_once: bool,
}

/// The lines of the first `count` moves.
pub(super) fn best_lines(moves: &[RootMove], count: usize) -> Vec<Line> {
    moves[..count].iter().filter_map(|root_move| root_move.line.clone()).collect()
}

impl Worker<'_> {
    /// The moves to search at the root. Moves that win at once come first, and then the picker's moves in its
    /// order. Last come the moves that the picker skips because they decline a promotion that has no drawback.
    pub(super) fn root_moves(&mut self) -> Vec<RootMove> {
        let mut legal = self.shared.game.legal_moves();
        if legal.is_empty() {
            return Vec::new();
        }
        let requested = &self.shared.limits.moves;
        if legal.iter().any(|mv| requested.contains(mv)) {
            legal.retain(|mv| requested.contains(mv));
        }
        let mut moves: Vec<_> = legal.iter().map(|&mv| self.unsearched_root_move(mv)).collect();
        self.order_like_the_picker(&mut moves);
        moves.sort_by_key(|root_move| !root_move.wins_at_once);
        moves
    }

    fn unsearched_root_move(&self, mv: Move) -> RootMove {
        let outcome = self.shared.game.outcome_after(mv);
        let wins_at_once = outcome.is_some_and(|outcome| outcome.winner == Some(self.root_side));
        RootMove { mv, value: -INFINITE, line: None, nodes: 0, policy_bonus: 0, wins_at_once }
    }

    /// Puts the root's moves in the order that the picker gives at any other node, and records each move's
    /// `policy_bonus`.
    fn order_like_the_picker(&mut self, moves: &mut [RootMove]) {
        let position = self.shared.game.position();
        self.set_history_context(position, 0);
        let tt_move = self.probe_tt(position, 0).and_then(|entry| entry.best_move);
        let mut picker = self.move_picker(position, tt_move, None);
        let mut placed = 0;
        while let Some(mv) = self.next_move(&mut picker, 0) {
            let Some(index) = moves.iter().position(|root_move| root_move.mv == mv) else {
                continue;
            };
            if let Some(with_policy) = picker.stat_score() {
                let without_policy = self.candidate(position, 0, mv, None).stat_score;
                moves[index].policy_bonus = with_policy - without_policy;
            }
            moves.swap(placed, index);
            placed += 1;
        }
    }

    /// Finds the best of `moves[pv_index..]`, and puts it at `pv_index`.
    ///
    /// The score is expected near the last depth's score, and a narrow window cuts off more. So the search
    /// starts with such an aspiration window, and widens it until the score falls inside.
    pub(super) fn aspiration_search(
        &mut self,
        moves: &mut [RootMove],
        pv_index: usize,
    ) -> Searched<()> {
        let expected = moves[pv_index].line.as_ref().map_or(0, |line| line.score.value());
        let mut delta = if self.root_depth >= params::ASPIRATION_MIN_DEPTH {
            params::aspiration_window() + expected.abs() / params::ASPIRATION_SCORE_DIVISOR
        } else {
            FULL_WIDTH
        };
        let mut alpha = expected - delta;
        let mut beta = expected + delta;
        let mut depth = self.root_depth;
        loop {
            let query = Query::window(0, depth, alpha.max(-INFINITE), beta.min(INFINITE));
            let value = self.search_root(&mut moves[pv_index..], query, pv_index == 0)?;
            match Bound::of(value, query.alpha, query.beta) {
                Bound::Exact => return Ok(()),
                // After a fail low, the whole window moves down, and the full depth is restored.
                Bound::Upper => {
                    beta = i32::midpoint(alpha, beta);
                    alpha = value - delta;
                    depth = self.root_depth;
                }
                // After a fail high, the move is good anyway, so it is confirmed a little less deeply.
                Bound::Lower => {
                    beta = value + delta;
                    let least_depth = self.root_depth - params::ASPIRATION_MAX_REDUCTION;
                    depth = (depth - 1).max(least_depth).max(1);
                }
            }
            delta = (delta + delta / 2).min(FULL_WIDTH);

            if self.is_main_thread()
                && self.shared.limits.lines <= 1
                && self.shared.time_spent() > QUIET_PERIOD
            {
                self.tell(Progress::Depth(&self.shared.report(best_lines(moves, 1))));
            }
        }
    }

    /// Searches each of the moves once, and keeps the best so far at the front. The root is a PV node at
    /// which nothing is pruned or extended, and which remembers a line for each move that was best.
    fn search_root(
        &mut self,
        moves: &mut [RootMove],
        query: Query,
        is_first_line: bool,
    ) -> Searched {
        query.debug_assert_valid::<true>();
        debug_assert!(query.ply == 0 && query.depth > 0 && !moves.is_empty());

        // Step 1. Static evaluation, for the reductions here and for `improving` two plies below.
        let mut node = self.evaluate_node::<true>(self.shared.game.position(), query, None);

        // Step 2. The move loop, in the order that the earlier searches have left.
        for index in 0..moves.len() {
            let root_move = &mut moves[index];

            // Step 3. Search the move as any PV node would, and count its nodes for time management.
            let nodes_before = self.nodes;
            let value = if root_move.wins_at_once {
                self.stack[1].pv.clear();
                self.seldepth = self.seldepth.max(1);
                mate_in(1)
            } else {
                let mut candidate = self.candidate(node.position, 0, root_move.mv, None);
                candidate.stat_score += root_move.policy_bonus;
                let extension = 0;
                self.search_move::<true>(&node, candidate, extension)?
            };
            root_move.nodes += self.nodes - nodes_before;

            // Step 4. New best move. It goes to the front with its line, so that it is played if the search is
            // stopped. The first move gets a line even if it fails low, so that there is always a line to
            // report.
            let bound = Bound::of(value, node.query.alpha, query.beta);
            let raised_alpha = self.update_best::<true>(&mut node, root_move.mv, value);
            if raised_alpha || index == 0 {
                self.update_pv(0, root_move.mv);
                root_move.value = value;
                root_move.line = Some(self.root_line(value, bound));
                moves[..=index].rotate_right(1);
            } else {
                root_move.value = -INFINITE;
            }

            // Step 5. Fail high. The aspiration window was too low, and the caller will widen it.
            if value >= query.beta {
                break;
            }
        }

        // Step 6. Store the result, unless moves were left out: then the score is not the position's true score.
        if is_first_line && self.shared.limits.moves.is_empty() {
            self.record_result(&node, query.alpha);
        }
        Ok(node.best_value)
    }

    /// The root's present principal variation, as a line to report.
    fn root_line(&self, value: i32, bound: Bound) -> Line {
        let root = self.shared.game.position();
        let pv = self.stack[0].pv.to_vec();
        let line = Line::exact(root, pv, Score::from_value(value), self.root_depth as u32);
        Line { bound, seldepth: self.seldepth as u32, ..line }
    }
}
