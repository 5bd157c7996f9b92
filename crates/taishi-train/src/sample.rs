//! One training position, with what it teaches.

use taishi_core::{Color, Move, Position};
use taishi_nnue::POINTS_PER_LOGIT;

use taishi_record::selfplay::PlayedGame;

/// Larger scores are mates or mop-ups of a bare royal, which the network does not judge.
const MAX_SCORE: i16 = 3_500;
/// A win is as good as certain at this score, and its chance still differs from 1 in an `f32`.
const SURE: i16 = 2_000;

/// For the mover, in half points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameResult {
    Loss,
    Draw,
    Win,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) position: Position,
    /// None if a random move came later, so that the result says nothing about this position.
    pub(crate) result: Option<GameResult>,
    pub(crate) score: i16,
    pub(crate) played: Option<Move>,
}

#[inline(always)]
pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// How far a position's score is mixed with those that follow, as in TD(λ).
#[derive(Clone, Copy, Default)]
pub(crate) struct Hindsight {
    pub(crate) lambda: f32,
    pub(crate) damping: f32,
}

impl Hindsight {
    /// The next score's part, where the chance of winning changes so much on the way to it. A jump
    /// mostly comes from a blunder of the short search, and so says little about the position.
    fn part(self, change: f32) -> f32 {
        self.lambda / (1.0 + (self.damping * change).powi(2))
    }
}

/// Each ply's score with hindsight. A later search has seen further, unless a random move came between.
fn blended_scores(game: &PlayedGame, hindsight: Hindsight) -> Vec<i16> {
    let scale = POINTS_PER_LOGIT as f32;
    // The next ply's own chance, and its blended one.
    let mut next: Option<(f32, f32)> = None;
    let blend = |&(_, score): &(Move, Option<i16>)| {
        next = score.map(|score| {
            let own = logistic(f32::from(score.clamp(-SURE, SURE)) / scale);
            let change_to = |theirs: f32| 1.0 - theirs - own;
            let shift = next.map_or(0.0, |(next, blended)| {
                hindsight.part(change_to(next)) * change_to(blended)
            });
            (own, own + shift)
        });
        next.map_or(0, |(_, chance)| (scale * (chance / (1.0 - chance)).ln()).round() as i16)
    };
    let mut scores: Vec<i16> = game.moves.iter().rev().map(blend).collect();
    scores.reverse();
    scores
}

impl Sample {
    pub(crate) fn new(position: &Position, score: i16, winner: Option<Color>) -> Self {
        let result = match winner {
            None => GameResult::Draw,
            Some(winner) if winner == position.side_to_move() => GameResult::Win,
            Some(_) => GameResult::Loss,
        };
        Self { position: *position, result: Some(result), score, played: None }
    }

    /// A game's quiet positions. In the others the score is the search's doing, not the position's.
    pub(crate) fn from_game(game: &PlayedGame, hindsight: Hindsight) -> Vec<Self> {
        let (blended, mut samples) =
            (blended_scores(game, hindsight), Vec::with_capacity(game.moves.len()));
        let mut position = game.start;
        let last_random = game.moves.iter().rposition(|(_, score)| score.is_none());
        for (ply, &(mv, score)) in game.moves.iter().enumerate() {
            let is_quiet =
                !mv.is_promotion() && position.kind_at(mv.to()).is_none() && !position.in_check();
            let is_fight = !Color::ALL.iter().any(|&side| position.is_bare(side));
            if is_quiet && is_fight && score.is_some_and(|score| score.abs() <= MAX_SCORE) {
                let sample = Self::new(&position, blended[ply], game.winner);
                samples.push(Self {
                    result: sample.result.filter(|_| Some(ply) > last_random),
                    played: Some(mv),
                    ..sample
                });
            }
            position.play_unchecked(mv);
        }
        samples.shrink_to_fit();
        samples
    }

    /// The expected result that it teaches: a blend of its score and its game's result.
    #[inline(always)]
    pub(crate) fn target(&self, result_weight: f32) -> f32 {
        let by_score = logistic(f32::from(self.score) / POINTS_PER_LOGIT as f32);
        let by_result = self.result.map_or(by_score, |result| f32::from(result as u8) / 2.0);
        by_score + result_weight * (by_result - by_score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use taishi_record::selfplay::GameId;

    #[test]
    fn hindsight_reaches_back_as_far_as_a_random_move() {
        let mv = "7g7f".parse().unwrap();
        let scores = [Some(70), None, Some(0), Some(0), Some(31_990)];
        let game = PlayedGame {
            id: GameId { seed: 1, number: 0 },
            start: Position::start(),
            winner: Some(Color::Black),
            moves: scores.map(|score| (mv, score)).to_vec(),
        };
        let blend = |lambda, damping| blended_scores(&game, Hindsight { lambda, damping });
        assert_eq!(blend(0.0, 0.0), [70, 0, 0, 0, SURE]);
        // The chances are 1, then 1/4 for the other side, then 5/8.
        assert_eq!(blend(0.5, 0.0), [70, 0, 102, -220, SURE]);
        // Only the jump of one half is damped, to half its part: the chances are 1, 3/8 and 9/16.
        assert_eq!(blend(0.5, 2.0), [70, 0, 50, -102, SURE]);
    }
}
