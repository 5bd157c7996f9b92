//! Pruning can hide a quiet mate for many depths, above all when other moves win easily too. So
//! the root also runs the exact prover, as far as a small part of its effort pays for.

use taishi_tablebase::Tables;

use super::Worker;
use crate::alphabeta::params;
use crate::mate::prove_mate;
use crate::value::MATE;
use crate::{Line, MateLimits, Proof, Score, Solution};

#[derive(Default)]
pub(super) struct ShortMate {
    /// How far the prover has looked.
    plies: u32,
    found: Option<Line>,
}

impl ShortMate {
    /// Puts the proved mate first among `lines`, unless the search has found one as short.
    pub(super) fn promote(&self, lines: &mut Vec<Line>) {
        let (Some(mate), Some(best)) = (&self.found, lines.first()) else { return };
        if mate.score.value() > best.score.value() {
            let (count, mate) = (lines.len(), Line { depth: best.depth, ..mate.clone() });
            lines.retain(|line| line.moves[0] != mate.moves[0]);
            lines.insert(0, mate);
            lines.truncate(count);
        }
    }
}

impl Worker<'_> {
    /// Looks further for a mate, if the search so far makes that cheap enough.
    pub(super) fn seek_short_mate(&mut self, mate: &mut ShortMate, moves: usize, best_value: i32) {
        let limits = self.shared.limits;
        // Whoever asks for a mate expects one, whatever the score says.
        let share = if limits.mate.is_some() || best_value >= params::WINNING_SCORE {
            params::PROVER_SHARE_WHEN_WINNING
        } else {
            params::PROVER_SHARE
        };
        // Most attacks are refuted by the first reply, so only the attacker's moves multiply.
        let is_affordable = |plies: &u32| {
            (moves as f64).powi(plies.div_ceil(2) as i32) <= share * self.nodes as f64
        };
        let would_be_shorter = |plies: &u32| best_value < MATE - *plies as i32;
        let Some(plies) = [5, 3].into_iter().filter(would_be_shorter).find(is_affordable) else {
            return;
        };
        // A soft limit on nodes is for self-play and weak levels, which do not want the prover.
        let is_wanted = limits.soft_nodes.is_none();
        if plies <= mate.plies || mate.found.is_some() || !is_wanted {
            return;
        }
        mate.plies = plies;
        let (shared, nodes) = (self.shared, params::PROVER_OVERRUN * share * self.nodes as f64);
        let limits = MateLimits {
            plies: Some(plies),
            time: shared.deadline(),
            nodes: Some(nodes as u64),
            moves: limits.moves.clone(),
            ..MateLimits::default()
        };
        let solution =
            prove_mate(shared.game, &limits, &Tables::default(), None, shared.control, &mut |_| {
                self.tell(crate::Progress::Working);
            });
        if let Solution { proof: Proof::Mate, line, .. } = solution {
            let (root, plies) = (shared.game.position(), line.len() as u32);
            mate.found = Some(Line::exact(root, line, Score::mate(true, plies), plies));
        }
    }
}
