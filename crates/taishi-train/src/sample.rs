//! One training position, and the target that the network learns for it.
//!
//! Targets are *expected results*, from 0 for a loss to 1 for a win:
//! expected result = logistic(score / `POINTS_PER_LOGIT`).

use taishi_core::{Color, Move, Position};
use taishi_nnue::POINTS_PER_LOGIT;
use taishi_record::selfplay::PlayedGame;

/// Larger scores are mates, or come from the hand-written mop-up evaluation against a bare king. The network is
/// not used for either.
const MAX_SCORE: i16 = 3_500;
/// Scores are clamped to this before they are blended. A win is as good as certain here, and yet
/// its expected result differs from 1 in an `f32`, so it can be turned back into a score.
pub(crate) const SURE_WIN: i16 = 2_000;

/// How a game ended, for the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameResult {
    Loss,
    Draw,
    Win,
}

impl GameResult {
    #[inline(always)]
    const fn points(self) -> f32 {
        match self {
            Self::Loss => 0.0,
            Self::Draw => 0.5,
            Self::Win => 1.0,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) position: Position,
    /// `None` if a random move came later, so that the result says nothing about this position.
    pub(crate) result: Option<GameResult>,
    /// The mover's score, blended with the later scores of its game.
    pub(crate) score: i16,
    /// The move that the search chose, which the policy (the move-ordering network) learns to predict.
    pub(crate) played: Option<Move>,
}

#[inline(always)]
pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[inline(always)]
fn expected_result(score: i16) -> f32 {
    logistic(f32::from(score) / POINTS_PER_LOGIT as f32)
}

/// The inverse of [`expected_result`].
fn score_of(expected: f32) -> i16 {
    (POINTS_PER_LOGIT as f32 * (expected / (1.0 - expected)).ln()).round() as i16
}

/// Temporal-difference blending, TD(λ): a position's score is mixed with the later scores of its
/// game, because the later searches have seen further. In expected results for the mover,
///
/// ```text
/// blended[t] = searched[t] + λ[t] × (blended[t + 1] − searched[t])
/// λ[t]       = lambda / (1 + (damping × (searched[t + 1] − searched[t]))²)
/// ```
///
/// The damping lowers λ across a sudden jump. A jump mostly comes from a blunder of the short
/// search, and so says little about the position before it.
#[derive(Clone, Copy)]
pub(crate) struct TdBlend {
    pub(crate) lambda: f32,
    pub(crate) damping: f32,
}

/// The expected result of one ply for its mover, before and after blending.
#[derive(Clone, Copy)]
struct Estimate {
    searched: f32,
    blended: f32,
}

impl TdBlend {
    /// A trained network's scores are steady enough to reach far back.
    pub(crate) const FOR_A_TRAINED_NETWORK: Self = Self { lambda: 0.95, damping: 8.0 };

    /// Each ply's blended score, or 0 for a random move. No blending reaches across a random move.
    fn scores(self, game: &PlayedGame) -> Vec<i16> {
        let mut scores = vec![0; game.moves.len()];
        let mut next_ply = None;
        for (ply, &(_, score)) in game.moves.iter().enumerate().rev() {
            let Some(score) = score else {
                next_ply = None;
                continue;
            };
            let searched = expected_result(score.clamp(-SURE_WIN, SURE_WIN));
            let blended = match next_ply {
                Some(next_ply) => self.blend(searched, next_ply),
                None => searched,
            };
            scores[ply] = score_of(blended);
            next_ply = Some(Estimate { searched, blended });
        }
        scores
    }

    fn blend(self, searched: f32, next_ply: Estimate) -> f32 {
        // The next ply is the opponent's, whose expected result is one minus ours.
        let jump = 1.0 - next_ply.searched - searched;
        let lambda = self.lambda / (1.0 + (self.damping * jump).powi(2));
        searched + lambda * (1.0 - next_ply.blended - searched)
    }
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

    /// The positions of a game that are worth learning from.
    pub(crate) fn from_game(game: &PlayedGame, blend: TdBlend) -> Vec<Self> {
        let blended_scores = blend.scores(game);
        let last_random_ply = game.moves.iter().rposition(|(_, score)| score.is_none());
        let mut samples = Vec::with_capacity(game.moves.len());
        for (ply, position) in worth_learning(game) {
            let (mv, _) = game.moves[ply];
            let mut sample = Self::new(&position, blended_scores[ply], game.winner);
            sample.played = Some(mv);
            if last_random_ply.is_some_and(|random_ply| random_ply > ply) {
                sample.result = None;
            }
            samples.push(sample);
        }
        samples.shrink_to_fit();
        samples
    }

    /// The samples of a game that a teacher has scored. The teacher has already learned from the later scores of
    /// many games, so blending this game's later scores or its result back in would only add noise.
    pub(crate) fn from_taught_game(game: &PlayedGame) -> Vec<Self> {
        let mut samples = Self::from_game(game, TdBlend { lambda: 0.0, damping: 0.0 });
        for sample in &mut samples {
            sample.result = None;
        }
        samples
    }

    /// The expected result to learn: `result_weight` of the game's result, and the rest by the score.
    #[inline(always)]
    pub(crate) fn target(&self, result_weight: f32) -> f32 {
        let by_score = expected_result(self.score);
        match self.result {
            Some(result) => by_score + result_weight * (result.points() - by_score),
            None => by_score,
        }
    }
}

/// The positions of a game that become samples, each with its ply.
pub(crate) fn worth_learning(game: &PlayedGame) -> impl Iterator<Item = (usize, Position)> {
    game.positions().enumerate().zip(&game.moves).filter_map(|((ply, position), &(mv, score))| {
        is_worth_learning(&position, mv, score?).then_some((ply, position))
    })
}

/// Whether a position is quiet, and of a kind that the network evaluates in a search. Where the best move is a
/// capture or a promotion, the score comes from searching that move, and a static evaluation cannot learn it.
fn is_worth_learning(position: &Position, best: Move, score: i16) -> bool {
    let is_quiet =
        !best.is_promotion() && position.kind_at(best.to()).is_none() && !position.in_check();
    let is_mop_up = Color::ALL.into_iter().any(|side| position.is_bare(side));
    is_quiet && !is_mop_up && score.abs() <= MAX_SCORE
}

#[cfg(test)]
mod tests {
    use super::*;
    use taishi_record::selfplay::GameId;

    #[test]
    fn blending_reaches_back_as_far_as_a_random_move() {
        let mv = "7g7f".parse().unwrap();
        let scores = [Some(70), None, Some(0), Some(0), Some(31_990)];
        let game = PlayedGame {
            id: GameId { seed: 1, number: 0 },
            start: Position::start(),
            winner: Some(Color::Black),
            moves: scores.map(|score| (mv, score)).to_vec(),
        };
        let blend = |lambda, damping| TdBlend { lambda, damping }.scores(&game);
        assert_eq!(blend(0.0, 0.0), [70, 0, 0, 0, SURE_WIN]);
        // From the end, the expected results are 1, then 1/4 for the other side, then 5/8.
        assert_eq!(blend(0.5, 0.0), [70, 0, 102, -220, SURE_WIN]);
        // Only the jump of one half is damped, to half its λ: they are 1, 3/8 and 9/16.
        assert_eq!(blend(0.5, 2.0), [70, 0, 50, -102, SURE_WIN]);
    }
}
