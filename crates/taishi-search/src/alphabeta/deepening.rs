//! Iterative deepening: the root is searched one ply deeper each time, for one line or several (MultiPV),
//! until a limit is reached. Each depth fills the tables that order the moves of the next.

use std::cmp::Reverse;

use super::root::{RootMove, best_lines};
use super::short_mates::ShortMate;
use super::{Watcher, Worker};
use crate::params;
use crate::time::clock::Trend;
use crate::value::{MATE, WIN, is_decisive};
use crate::{Bound, Line, MAX_DEPTH, Progress, Score};

impl<'a> Worker<'a> {
    /// Searches as the main thread, which manages the time and reports each depth.
    pub(crate) fn run_as_main_thread(mut self, watcher: &'a mut Watcher<'a>) -> Vec<Line> {
        self.watcher = Some(watcher);
        self.iterative_deepening()
    }

    /// Searches until the main thread is done or a hard limit is reached, mainly to fill the transposition table.
    pub(crate) fn run_as_helper(mut self) -> Vec<Line> {
        self.iterative_deepening()
    }

    /// Returns the best lines, best first. The list is empty if there is no legal move.
    fn iterative_deepening(&mut self) -> Vec<Line> {
        let mut moves = self.root_moves();
        if moves.is_empty() {
            return Vec::new();
        }
        let multi_pv = self.shared.limits.lines.clamp(1, moves.len());
        let last_depth = match self.shared.limits.depth {
            Some(depth) if self.is_main_thread() => depth.clamp(1, MAX_DEPTH),
            _ => MAX_DEPTH,
        };
        let mut lines = Vec::new();
        let mut short_mate = ShortMate::default();

        for depth in 1..=last_depth {
            // Step 1. Search each of the wanted lines to this depth.
            self.root_depth = depth as i32;
            self.seldepth = 0;
            let finished_lines = self.search_lines(&mut moves, multi_pv);
            let total_nodes = self.publish_counts();

            // Step 2. If the search was stopped in the middle of this depth, return the lines that can still be
            // trusted.
            if finished_lines < multi_pv {
                lines = self.lines_after_stop(lines, &moves, finished_lines);
                lines.sort_by_key(|line| Reverse(line.score));
                self.complete_tablebase_mates(&mut lines);
                short_mate.put_first(&mut lines);
                break;
            }

            // Step 3. Keep this depth's lines. They are sorted, since a line that was searched later can have a
            // higher score.
            moves[..multi_pv].sort_by_key(|root_move| Reverse(root_move.value));
            let previous_lines = std::mem::replace(&mut lines, best_lines(&moves, multi_pv));
            if !self.is_main_thread() {
                continue;
            }

            // Step 4. Let the mate prover, a separate search that prunes nothing, look for a short mate that
            // pruning has hidden, and report.
            self.seek_short_mate(&mut short_mate, moves.len(), moves[0].value);
            short_mate.put_first(&mut lines);
            self.complete_tablebase_mates(&mut lines);
            self.tell(Progress::Depth(&self.shared.report(lines.clone())));

            // Step 5. Time management: decide whether another depth is worth starting.
            self.update_trend(moves[0].nodes, &lines[0], previous_lines.first());
            if self.shared.has_reached_hard_limit(total_nodes)
                || self.has_reached_soft_limit(moves.len(), &lines[0], total_nodes)
            {
                break;
            }
        }
        lines
    }

    /// Searches for the best move, then for the best of the rest, and so on. Returns how many of the
    /// `multi_pv` lines were finished before the search was stopped.
    fn search_lines(&mut self, moves: &mut [RootMove], multi_pv: usize) -> usize {
        for pv_index in 0..multi_pv {
            if self.aspiration_search(moves, pv_index).is_err() {
                return pv_index;
            }
        }
        multi_pv
    }

    /// The lines to return when a depth is interrupted. They are usually `previous`, the lines of the last whole
    /// depth.
    fn lines_after_stop(
        &self,
        previous: Vec<Line>,
        moves: &[RootMove],
        finished_lines: usize,
    ) -> Vec<Line> {
        let best = &moves[0];
        if previous.is_empty() {
            if finished_lines > 0 || best.wins_at_once {
                return best_lines(moves, finished_lines.max(1));
            }
            // Not even one line of depth 1 is finished, so the static evaluation is the only score.
            let root = self.shared.game.position();
            let score = Score::Cp(self.shared.raw_eval(root));
            return vec![Line::exact(root, vec![best.mv], score, 0)];
        }

        // A move that has overtaken the old best at the new depth is worth playing. Its score is only a lower
        // bound on the position's score, since some moves have not been searched.
        if let [old] = &previous[..]
            && let Some(new) = &best.line
            && best.mv != old.moves[0]
            && new.depth > old.depth
            && new.bound != Bound::Upper
            && !self.shared.limits.whole_depths
        {
            return vec![Line { bound: Bound::Lower, ..new.clone() }];
        }
        previous
    }

    /// Records for time management how stable the search is, by comparing the `best` line with that of the
    /// previous depth.
    fn update_trend(&mut self, best_move_nodes: u64, best: &Line, previous: Option<&Line>) {
        let previous = previous.unwrap_or(best);
        let stability = self.trend.map_or(0, |trend| trend.stability);
        self.trend = Some(Trend {
            effort: best_move_nodes as f64 / self.nodes.max(1) as f64,
            stability: if previous.moves[0] == best.moves[0] { stability + 1 } else { 0 },
            score_drop: previous.score.value() - best.score.value(),
        });
    }

    /// Whether another depth is not worth starting, though no limit forces the search to stop.
    fn has_reached_soft_limit(&self, move_count: usize, best: &Line, total_nodes: u64) -> bool {
        let shared = self.shared;
        let limits = shared.limits;
        let value = best.score.value();

        let has_enough_nodes = limits.soft_nodes.is_some_and(|limit| total_nodes >= limit);
        let has_requested_mate =
            limits.mate.is_some_and(|plies| value >= WIN && MATE.abs_diff(value) <= plies);

        // On a running clock, a forced move or a certain mate is played at once. But if the caller has set a
        // depth limit, the search continues, since the caller expects the score at that depth.
        let is_on_the_clock = shared.budget().is_some() && shared.control.elapsed().is_some();
        let mate_is_certain = is_decisive(value)
            && self.root_depth > MATE - value.abs() + params::MATE_CONFIRMATION_PLIES;
        let is_decided = limits.depth.is_none() && (move_count == 1 || mate_is_certain);

        has_enough_nodes
            || has_requested_mate
            || (is_on_the_clock && is_decided)
            || self.trend.is_some_and(|trend| shared.has_used_soft_time(trend))
    }
}
