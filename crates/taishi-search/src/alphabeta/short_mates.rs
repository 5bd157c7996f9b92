//! Running the mate prover, which is a separate search for forced mates, between the depths of the main search.
//!
//! Pruning can hide a mate by quiet moves for many depths, above all when other moves win easily too. So after
//! each depth the main thread gives the prover, which prunes nothing, a budget in proportion to the nodes
//! searched so far.

use taishi_tablebase::Tables;

use super::Worker;
use crate::mate::prove_mate;
use crate::params;
use crate::value::mate_in;
use crate::{Line, MateLimits, Progress, Proof, Score};

/// The lengths of mate that the prover is asked for, in plies. The longest that is affordable is chosen.
const MATE_LENGTHS: [u32; 2] = [5, 3];

/// What the prover has done so far in one search.
#[derive(Default)]
pub(super) struct ShortMate {
    /// The longest mate that the prover has been asked for.
    plies_tried: u32,
    found: Option<Line>,
}

impl ShortMate {
    /// Puts the proved mate first among `lines`, unless the search has found a mate that is at least as short.
    pub(super) fn put_first(&self, lines: &mut Vec<Line>) {
        let Some(mate) = &self.found else { return };
        let Some(best) = lines.first() else { return };
        if mate.score.value() > best.score.value() {
            let line_count = lines.len();
            let mate = Line { depth: best.depth, ..mate.clone() };
            lines.retain(|line| line.moves[0] != mate.moves[0]);
            lines.insert(0, mate);
            lines.truncate(line_count);
        }
    }
}

impl Worker<'_> {
    /// Asks the prover for a longer mate than before, if the search has grown enough to pay for that.
    pub(super) fn seek_short_mate(
        &mut self,
        mate: &mut ShortMate,
        move_count: usize,
        best_value: i32,
    ) {
        let limits = self.shared.limits;
        // A soft limit on nodes is set by self-play and by the weak skill levels, and neither should use the
        // prover.
        if mate.found.is_some() || limits.soft_nodes.is_some() {
            return;
        }
        // The prover gets the larger share if the score is winning, or if the caller has asked for a mate,
        // whatever the score.
        let share = if limits.mate.is_some() || best_value >= params::WINNING_SCORE {
            params::PROVER_SHARE_WHEN_WINNING
        } else {
            params::PROVER_SHARE
        };

        // Most attacks are refuted by the first reply, so a proof costs about moves ^ (attacker's turns).
        let cost = |plies: u32| (move_count as f64).powi(plies.div_ceil(2) as i32);
        let is_worth_trying = |&plies: &u32| {
            mate_in(plies as usize) > best_value && cost(plies) <= share * self.nodes as f64
        };
        let Some(plies) = MATE_LENGTHS.into_iter().find(is_worth_trying) else { return };
        if plies > mate.plies_tried {
            mate.plies_tried = plies;
            let max_nodes = params::PROVER_OVERRUN * share * self.nodes as f64;
            mate.found = self.prove_short_mate(plies, max_nodes as u64);
        }
    }

    /// The shortest mate within `plies`, if the prover finds one within `max_nodes`.
    fn prove_short_mate(&mut self, plies: u32, max_nodes: u64) -> Option<Line> {
        let shared = self.shared;
        let limits = MateLimits {
            plies: Some(plies),
            time: shared.deadline(),
            nodes: Some(max_nodes),
            moves: shared.limits.moves.clone(),
            ..MateLimits::default()
        };
        let tables = Tables::default();
        let mut watcher = |_: Progress<'_>| self.tell(Progress::Working);
        let solution =
            prove_mate(shared.game, &limits, &tables, None, shared.control, &mut watcher);
        if solution.proof != Proof::Mate {
            return None;
        }
        let length = solution.line.len() as u32;
        Some(Line::exact(shared.game.position(), solution.line, Score::mate(true, length), length))
    }
}
