//! One training position, in 64 bytes.

use arrayvec::ArrayVec;
use taishi_core::{Bitboard, Color, Move, Position, Role, Square};
use taishi_search::training::{POINTS_PER_LOGIT, View};

use crate::games::PlayedGame;
use crate::model::logistic;

const MAX_PIECES: usize = 42;
/// Larger scores are mates or bare-royal hunts, which the network does not judge.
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
    occupied: Bitboard,
    /// For each occupied square in turn: its role, plus 16 if the piece is White's.
    pieces: [u8; MAX_PIECES],
    /// The kings' squares, the mover's first.
    anchors: [Square; 2],
    mover: Color,
    /// None if a random move came later, so that the result says nothing about this position.
    pub(crate) result: Option<GameResult>,
    pub(crate) score: i16,
}

/// What the network is given.
pub(crate) struct Inputs {
    /// The features that are on, in the mover's view and in the other.
    pub(crate) features: [ArrayVec<u16, { 2 * MAX_PIECES }>; 2],
    /// How many more pieces of each role the mover has.
    pub(crate) surplus: [f32; 11],
    pub(crate) pieces: u32,
}

/// Each ply's score, mixed with those that follow as in TD(λ). A later search has seen further,
/// unless a random move came between.
fn blended_scores(game: &PlayedGame, hindsight: f32) -> Vec<i16> {
    let scale = POINTS_PER_LOGIT as f32;
    let mut next: Option<f32> = None;
    let blend = |&(_, score): &(Move, Option<i16>)| {
        next = score.map(|score| {
            let own = logistic(f32::from(score.clamp(-SURE, SURE)) / scale);
            next.map_or(own, |next| own + hindsight * (1.0 - next - own))
        });
        next.map_or(0, |chance| (scale * (chance / (1.0 - chance)).ln()).round() as i16)
    };
    let mut scores: Vec<i16> = game.moves.iter().rev().map(blend).collect();
    scores.reverse();
    scores
}

impl Sample {
    pub(crate) fn new(position: &Position, score: i16, winner: Option<Color>) -> Self {
        let mover = position.side_to_move();
        let mut pieces = [0; MAX_PIECES];
        for (code, (_, piece)) in pieces.iter_mut().zip(position.placement()) {
            *code = (16 * piece.color.index() + piece.kind.role().index()) as u8;
        }
        Self {
            occupied: position.occupied(),
            pieces,
            anchors: [mover, !mover].map(|side| View::new(position, side).anchor()),
            mover,
            result: Some(match winner {
                None => GameResult::Draw,
                Some(winner) if winner == mover => GameResult::Win,
                Some(_) => GameResult::Loss,
            }),
            score,
        }
    }

    /// A game's quiet positions. In the others the score is the search's doing, not the position's.
    pub(crate) fn from_game(game: &PlayedGame, hindsight: f32, samples: &mut Vec<Self>) {
        let blended = blended_scores(game, hindsight);
        let mut position = Position::start();
        let last_random = game.moves.iter().rposition(|(_, score)| score.is_none());
        for (ply, &(mv, score)) in game.moves.iter().enumerate() {
            let is_quiet =
                !mv.is_promotion() && position.kind_at(mv.to()).is_none() && !position.in_check();
            let is_fight = !Color::ALL.iter().any(|&side| position.is_bare(side));
            if is_quiet && is_fight && score.is_some_and(|score| score.abs() <= MAX_SCORE) {
                let sample = Self::new(&position, blended[ply], game.winner);
                samples.push(Self {
                    result: sample.result.filter(|_| Some(ply) > last_random),
                    ..sample
                });
            }
            position.play(mv);
        }
    }

    #[inline(always)]
    pub(crate) fn inputs(&self) -> Inputs {
        let views =
            [View::around(self.mover, self.anchors[0]), View::around(!self.mover, self.anchors[1])];
        let mut inputs = Inputs {
            features: Default::default(),
            surplus: [0.0; 11],
            pieces: self.occupied.len(),
        };
        for (square, &code) in self.occupied.into_iter().zip(&self.pieces) {
            let (owner, role) =
                (Color::ALL[usize::from(code / 16)], Role::ALL[usize::from(code % 16)]);
            inputs.surplus[role.index()] += if owner == self.mover { 1.0 } else { -1.0 };
            for (view, features) in views.iter().zip(&mut inputs.features) {
                let [on_board, by_king] = view.features(owner, role, square);
                features.push(on_board as u16);
                features.push(by_king as u16);
            }
        }
        inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameId;

    #[test]
    fn hindsight_reaches_back_as_far_as_a_random_move() {
        let mv = "7g7f".parse().unwrap();
        let scores = [Some(70), None, Some(0), Some(0), Some(31_990)];
        let game = PlayedGame {
            id: GameId { seed: 1, number: 0 },
            winner: Some(Color::Black),
            moves: scores.map(|score| (mv, score)).to_vec(),
        };
        assert_eq!(blended_scores(&game, 0.0), [70, 0, 0, 0, SURE]);
        // The chances are 1, then 1/4 for the other side, then 5/8.
        assert_eq!(blended_scores(&game, 0.5), [70, 0, 102, -220, SURE]);
    }
}
