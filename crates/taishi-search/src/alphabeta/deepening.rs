//! The root: iterative deepening with aspiration windows, for one line or several.

use std::cmp::Reverse;
use std::time::Duration;

use taishi_core::Move;

use super::node::Query;
use super::short_mates::ShortMate;
use super::{Searched, Watcher, Worker};
use crate::alphabeta::params;
use crate::time::clock::Trend;
use crate::value::{INFINITE, MATE, WIN, is_decisive};
use crate::{Bound, Line, MAX_DEPTH, Score};

/// A search shorter than this reports only whole depths.
const QUIET_PERIOD: Duration = Duration::from_secs(2);

struct RootMove {
    mv: Move,
    /// Its score in the latest pass, or `-INFINITE` if it is only known to be worse than another.
    value: i32,
    /// The latest line that starts with it.
    line: Option<Line>,
    nodes: u64,
    /// What the policy adds to its promise, which otherwise changes as the search learns.
    prior: i32,
    /// Whether it ends the game with a win. Quiescence does not see that a side which is not in check has no
    /// move, so a shallow or reduced search could miss that.
    wins_at_once: bool,
}

impl<'a> Worker<'a> {
    /// Searches as the thread that watches the limits and reports each depth.
    pub(crate) fn lead(mut self, watcher: &'a mut Watcher<'a>) -> Vec<Line> {
        self.watcher = Some(watcher);
        self.deepen()
    }

    /// Searches until the leader is done, mainly to fill the transposition table.
    pub(crate) fn help(mut self) -> Vec<Line> {
        self.deepen()
    }

    fn deepen(&mut self) -> Vec<Line> {
        let mut moves = self.root_moves();
        let wanted = self.shared.limits.lines.max(1).min(moves.len());
        let last_depth = self.shared.limits.depth.filter(|_| self.is_leader()).unwrap_or(MAX_DEPTH);
        let (mut lines, mut short_mate) = (Vec::new(), ShortMate::default());
        for depth in (1..=last_depth.clamp(1, MAX_DEPTH)).take_while(|_| wanted > 0) {
            self.root_depth = depth as i32;
            self.seldepth = 0;
            let finished =
                (0..wanted).take_while(|&rank| self.aspire(&mut moves, rank).is_ok()).count();
            let nodes = self.report_nodes();
            if finished < wanted {
                lines = self.salvage(lines, &moves, finished);
                lines.sort_by_key(|line| Reverse(line.score));
                self.spell_out_mates(&mut lines);
                short_mate.promote(&mut lines);
                break;
            }
            moves[..wanted].sort_by_key(|root_move| Reverse(root_move.value));
            let earlier = std::mem::replace(&mut lines, best_lines(&moves, wanted));
            if !self.is_leader() {
                continue;
            }
            self.seek_short_mate(&mut short_mate, moves.len(), moves[0].value);
            short_mate.promote(&mut lines);
            self.spell_out_mates(&mut lines);
            self.tell(crate::Progress::Depth(&self.shared.report(lines.clone())));

            self.follow_trend(&moves[0], &lines[0], earlier.first());
            if self.shared.must_stop(nodes)
                || self.has_searched_enough(moves.len(), &lines[0], nodes)
            {
                break;
            }
        }
        lines
    }

    /// The answer when a depth is cut short with only so many of its lines `finished`. Its best
    /// score so far is only a lower bound, as some moves have not been searched.
    fn salvage(&self, last_depth: Vec<Line>, moves: &[RootMove], finished: usize) -> Vec<Line> {
        let (root, best) = (self.shared.game.position(), &moves[0]);
        match (&last_depth[..], &best.line) {
            ([], _) if finished > 0 || best.wins_at_once => best_lines(moves, finished.max(1)),
            ([], _) => {
                let score = Score::Cp(self.shared.static_eval(root));
                vec![Line::exact(root, vec![best.mv], score, 0)]
            }
            // A move that has overtaken the old best is worth playing, even half searched.
            ([old], Some(new))
                if best.mv != old.moves[0]
                    && new.depth > old.depth
                    && new.bound != Bound::Upper
                    && !self.shared.limits.whole_depths =>
            {
                vec![Line { bound: Bound::Lower, ..new.clone() }]
            }
            _ => last_depth,
        }
    }

    fn follow_trend(&mut self, first: &RootMove, best: &Line, earlier: Option<&Line>) {
        let earlier = earlier.unwrap_or(best);
        let stability = self.trend.map_or(0, |trend| trend.stability);
        self.trend = Some(Trend {
            effort: first.nodes as f64 / self.nodes.max(1) as f64,
            stability: if earlier.moves[0] == best.moves[0] { stability + 1 } else { 0 },
            score_drop: earlier.score.value() - best.score.value(),
        });
    }

    /// The wins at once, then the moves in the order of any other node, and then those that only the root tries.
    fn root_moves(&mut self) -> Vec<RootMove> {
        let (position, only) = (self.shared.game.position(), &self.shared.limits.moves);
        let mut legal = self.shared.game.legal_moves();
        if legal.is_empty() {
            return Vec::new();
        }
        if legal.iter().any(|mv| only.contains(mv)) {
            legal.retain(|mv| only.contains(mv));
        }
        let unsearched = |&mv| {
            let outcome = self.shared.game.outcome_after(mv);
            let wins_at_once = outcome.is_some_and(|end| end.winner == Some(self.root_side));
            RootMove { mv, value: -INFINITE, line: None, nodes: 0, prior: 0, wins_at_once }
        };
        let mut moves: Vec<_> = legal.iter().map(unsearched).collect();
        self.set_context(position, 0);
        let tt_move = self.probe(position, 0).and_then(|entry| entry.best_move);
        let mut picker = self.picker(position, tt_move, None);
        let mut placed = 0;
        while let Some(mv) = self.next_move(&mut picker, 0) {
            if let Some(index) = moves.iter().position(|root_move| root_move.mv == mv) {
                if let Some(promise) = picker.promise() {
                    moves[index].prior = promise - self.candidate(position, 0, mv, None).promise;
                }
                moves.swap(placed, index);
                placed += 1;
            }
        }
        moves.sort_by_key(|root_move| !root_move.wins_at_once);
        moves
    }

    /// Whether a soft limit says that another depth is not worth starting.
    fn has_searched_enough(&self, moves: usize, best: &Line, nodes: u64) -> bool {
        let (shared, value) = (self.shared, best.score.value());
        let has_mate = |plies: u32| value >= WIN && MATE.abs_diff(value) <= plies;
        let is_on_the_clock = shared.budget().is_some() && shared.control.elapsed().is_some();
        let mate_is_certain = is_decisive(value) && self.root_depth > MATE - value.abs() + 8;
        // Whoever names a depth wants that depth's score too.
        let is_pointless = shared.limits.depth.is_none() && (moves == 1 || mate_is_certain);
        shared.limits.soft_nodes.is_some_and(|limit| nodes >= limit)
            || shared.limits.mate.is_some_and(has_mate)
            || (is_on_the_clock && is_pointless)
            || self.trend.is_some_and(|trend| shared.has_had_its_share(trend))
    }

    /// Finds the best of the moves from `rank` on, in a window that widens until the score fits.
    fn aspire(&mut self, moves: &mut [RootMove], rank: usize) -> Searched<()> {
        let expected = moves[rank].line.as_ref().map_or(0, |line| line.score.value());
        let is_settled = self.root_depth >= params::ASPIRATION_MIN_DEPTH;
        let mut margin = if is_settled {
            params::aspiration_window() + expected.abs() / 13
        } else {
            2 * INFINITE
        };
        let (mut alpha, mut beta) = (expected - margin, expected + margin);
        let mut depth = self.root_depth;
        loop {
            let query = Query::exact(0, depth, alpha.max(-INFINITE), beta.min(INFINITE));
            let value = self.search_root(&mut moves[rank..], query, rank == 0)?;
            match Bound::of(value, query.alpha, query.beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    (alpha, beta, depth) =
                        (value - margin, i32::midpoint(alpha, beta), self.root_depth);
                }
                // A move that is better than expected is confirmed a little less deeply.
                Bound::Lower => {
                    (beta, depth) = (value + margin, (depth - 1).max(self.root_depth - 3).max(1));
                }
            }
            margin = (margin + margin / 2).min(2 * INFINITE);
            if self.is_leader()
                && self.shared.limits.lines <= 1
                && self.shared.time_spent() > QUIET_PERIOD
            {
                self.tell(crate::Progress::Depth(&self.shared.report(best_lines(moves, 1))));
            }
        }
    }

    /// Searches each move once, and keeps the best so far at the front.
    fn search_root(
        &mut self,
        moves: &mut [RootMove],
        query: Query,
        is_first_line: bool,
    ) -> Searched {
        let mut node = self.open::<true>(self.shared.game.position(), query, None);
        for index in 0..moves.len() {
            let (root_move, nodes_before) = (&mut moves[index], self.nodes);
            let mut candidate = self.candidate(node.position, 0, root_move.mv, None);
            candidate.promise += root_move.prior;
            let value = if root_move.wins_at_once {
                self.frames[1].pv.clear();
                self.seldepth = self.seldepth.max(1);
                MATE - 1
            } else {
                self.search_move::<true>(&node, candidate, 0)?
            };
            root_move.nodes += self.nodes - nodes_before;
            root_move.value = -INFINITE;
            let bound = Bound::of(value, node.query.alpha, query.beta);
            if self.improves::<true>(&mut node, root_move.mv, value) || index == 0 {
                self.extend_pv(0, root_move.mv);
                root_move.value = value;
                let (pv, score) = (self.frames[0].pv.to_vec(), Score::from_value(value));
                let line = Line::exact(node.position, pv, score, self.root_depth as u32);
                root_move.line = Some(Line { bound, seldepth: self.seldepth as u32, ..line });
                moves[..=index].rotate_right(1);
            }
            if value >= query.beta {
                break;
            }
        }
        // A score from only some of the moves is not the position's.
        if is_first_line && self.shared.limits.moves.is_empty() {
            self.learn_from_result(&node, query.alpha);
        }
        Ok(node.best_value)
    }
}

fn best_lines(moves: &[RootMove], count: usize) -> Vec<Line> {
    moves[..count].iter().filter_map(|root_move| root_move.line.clone()).collect()
}
