//! What a weaker player overlooks. They read a line only as far as its first move that they miss, and judge
//! the position there as it stands.

use taishi_core::{Game, Move, Position};

use crate::ordering::static_exchange::gives_direct_check;
use crate::{Evaluator, Line};

pub(super) struct Sight<'a> {
    pub(super) game: &'a Game,
    pub(super) evaluator: &'a Evaluator,
    /// The chance of missing a quiet reply.
    pub(super) blindness: f64,
    pub(super) seed: u64,
}

impl Sight<'_> {
    /// The score that a line seems to have, or none if its first move does not come to mind.
    pub(super) fn perceive(&self, line: &Line) -> Option<i32> {
        let (mut position, truth) = (*self.game.position(), line.score.value());
        let mut last_capture = self.game.last_capture();
        for (ply, &mv) in line.moves.iter().enumerate() {
            let takes_back = last_capture.is_some_and(|last| last.to() == mv.to());
            if !takes_back && !position.in_check() && self.misses(&position, mv, ply) {
                let as_it_stands = self.evaluator.evaluate(&position);
                return match ply {
                    0 => None,
                    // To miss a move of the opponent's flatters the line, and to miss one's own does not.
                    _ if ply % 2 == 1 => Some(truth.max(-as_it_stands)),
                    _ => Some(truth.min(as_it_stands)),
                };
            }
            last_capture = position.kind_at(mv.to()).map(|_| mv);
            position.play_unchecked(mv);
        }
        Some(truth)
    }

    /// A move is easier to miss if it is quiet, if it comes from afar, and if it lies far ahead.
    fn misses(&self, position: &Position, mv: Move, ply: usize) -> bool {
        let is_forcing = position.kind_at(mv.to()).is_some() || gives_direct_check(position, mv);
        let distance = mv.from().distance(mv.to()) as f64;
        let obscurity = if is_forcing { 0.4 + 0.15 * distance } else { 1.0 };
        // A threat that is missed in one line is missed in all.
        let lot = fastrand::Rng::with_seed(self.seed ^ u64::from(mv.to_bits()) << 32).f64();
        lot < self.blindness * obscurity * (1 + ply) as f64 / 2.0
    }
}
