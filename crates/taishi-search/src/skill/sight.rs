//! A model of what a weaker player overlooks. The player follows a line only up to the first move
//! that they miss, and judges the position before that move by its static evaluation.

use taishi_core::{Game, Move, Position};

use crate::ordering::static_exchange::gives_direct_check;
use crate::{Evaluator, Line};

/// How a player sees the game's present position.
pub(super) struct Sight<'a> {
    pub(super) game: &'a Game,
    pub(super) evaluator: &'a Evaluator,
    /// The chance of missing a quiet reply.
    pub(super) blindness: f64,
    /// Decides which moves are missed.
    pub(super) seed: u64,
}

impl Sight<'_> {
    /// The score that a line seems to have, or `None` if its first move does not come to mind.
    pub(super) fn perceived_score(&self, line: &Line) -> Option<i32> {
        let true_score = line.score.value();
        let mut position = *self.game.position();
        let mut last_capture = self.game.last_capture();
        for (ply, &mv) in line.moves.iter().enumerate() {
            // Nobody misses a recapture, or the way out of a check.
            let is_recapture = last_capture.is_some_and(|capture| capture.to() == mv.to());
            if !is_recapture && !position.in_check() && self.misses(&position, mv, ply) {
                if ply == 0 {
                    return None;
                }
                // Missing an opponent's move can only make the line seem better than it is. Missing
                // one's own move can only make it seem worse.
                let movers_eval = self.evaluator.evaluate(&position);
                let is_opponents_move = ply % 2 == 1;
                return Some(if is_opponents_move {
                    true_score.max(-movers_eval)
                } else {
                    true_score.min(movers_eval)
                });
            }
            let is_capture = position.kind_at(mv.to()).is_some();
            last_capture = is_capture.then_some(mv);
            position.play_unchecked(mv);
        }
        Some(true_score)
    }

    /// Whether a move is overlooked. That is likelier the further ahead the move lies. A capture or a check is
    /// harder to miss than a quiet move, unless it comes from afar.
    fn misses(&self, position: &Position, mv: Move, ply: usize) -> bool {
        let is_forcing = position.kind_at(mv.to()).is_some() || gives_direct_check(position, mv);
        let distance = mv.from().distance(mv.to()) as f64;
        let obscurity = if is_forcing { 0.4 + 0.15 * distance } else { 1.0 };
        let chance = self.blindness * obscurity * (1 + ply) as f64 / 2.0;
        // The random number depends only on the seed and the move, so a threat that is missed in
        // one line is missed in all.
        let seed_of_move = self.seed ^ (u64::from(mv.to_bits()) << 32);
        fastrand::Rng::with_seed(seed_of_move).f64() < chance
    }
}
