//! What a self-play file holds: games, and the settings that they were played with.

use taishi_core::{Color, Move, Position, Rules, Score};

use crate::{Ending, Evaluation, Ply, Record};

/// What identifies a game, so that a run which is resumed does not play it twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId {
    /// The seed of the run that played the game.
    pub seed: u64,
    /// The game's number in that run.
    pub number: u32,
}

/// A game of self-play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// Which game of which run this is.
    pub id: GameId,
    /// The position before the first move.
    pub start: Position,
    /// The side that won, or `None` for a draw.
    pub winner: Option<Color>,
    /// Each move, with the mover's score if it was searched and not chosen at random.
    pub moves: Vec<(Move, Option<i16>)>,
}

/// The settings that the games of one seed are played with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The seed, which each of the run's games has in its [`GameId`].
    pub seed: u64,
    /// The settings as text, with a line of `NAME: VALUE` for each.
    pub settings: String,
}

impl Run {
    /// The name of the setting that gives the preset.
    pub const PRESET: &str = "the preset";

    pub(super) fn rules(&self) -> Option<Rules> {
        let mut settings = self.settings.lines().filter_map(|line| line.split_once(": "));
        let (_, preset) = settings.find(|&(name, _)| name == Self::PRESET)?;
        preset.parse().ok()
    }
}

impl PlayedGame {
    /// The position before each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut position = self.start;
        self.moves.iter().map(move |&(mv, _)| {
            let before = position;
            position.play_unchecked(mv);
            before
        })
    }

    pub(super) fn is_legal(&self) -> bool {
        let mut plies = self.positions().zip(&self.moves);
        plies.all(|(position, &(mv, _))| position.is_legal(mv, Rules::Standard))
    }

    pub(super) fn to_record(&self, round: usize, rules: Rules) -> Record {
        let mut record = Record::new(self.start);
        record.tags =
            vec![("Event".into(), "Taishi self-play".into()), ("Round".into(), round.to_string())];
        record.set_rules(rules);
        record.plies = self
            .moves
            .iter()
            .map(|&(mv, score)| Ply { score: score.map(evaluation), ..Ply::new(mv) })
            .collect();
        // The file keeps the winner but not the reason. What the rules do not explain was adjudicated.
        record.ending = Some(match record.game(rules).outcome() {
            Some(outcome) if outcome.winner == self.winner => outcome.into(),
            _ => Ending { winner: self.winner, reason: "adjudication".into() },
        });
        record
    }
}

/// A stored score as a record has it. The file keeps no depth.
fn evaluation(score: i16) -> Evaluation {
    Evaluation { centipawns: Score::from_value(score.into()).to_xboard(), depth: 0 }
}
