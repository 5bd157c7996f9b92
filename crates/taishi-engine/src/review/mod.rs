//! Judging each move of a game by the winning chance that it gave away.

mod accuracy;
mod annotation;
mod cost;
mod exchanges;
mod html;
mod judgement;
mod repeats;
mod survey;
mod text;
mod totals;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use taishi_core::{Color, Game};
use taishi_record::Record;
use taishi_search::Skill;

pub use cost::Cost;
pub use judgement::{Judgement, Lapse};
pub(crate) use survey::Survey;
pub use totals::{Marks, Phases, Player, Totals};

use crate::Analysis;
use crate::notation::{chance_for_black, in_tenths};

/// A game with each move judged. [`Engine::review`](crate::Engine::review) makes one.
///
/// A review serialises as the JSON of `taishi review`. The Python package has the same fields.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    /// The game as it was given. The record serialises as only its `sfen`, `winner` and `reason`.
    #[serde(flatten, serialize_with = "start_and_result")]
    pub record: Record,
    /// How Black played.
    pub black: Player,
    /// How White played.
    pub white: Player,
    /// The skill level that the chances, and so the marks, assume for both players.
    pub level: Skill,
    /// Black's expected result before the first move, out of 100.
    #[serde(rename = "chance", serialize_with = "in_tenths")]
    pub first_chance: f64,
    /// A judgement for each move of the main line.
    pub moves: Vec<Judgement>,
}

fn start_and_result<S: Serializer>(record: &Record, serializer: S) -> Result<S::Ok, S::Error> {
    let ending = record.ending.as_ref();
    let mut fields = serializer.serialize_map(None)?;
    fields.serialize_entry("sfen", &record.start)?;
    fields.serialize_entry("winner", &ending.and_then(|ending| ending.winner))?;
    fields.serialize_entry("reason", &ending.map(|ending| &ending.reason))?;
    fields.end()
}

impl Review {
    /// The default skill level for a review, which suits human players.
    ///
    /// At full strength, a lead of one pawn almost decides the game. A player who had lost a pawn would have little
    /// chance left to lose, and so few later mistakes would be marked.
    pub const USUAL_PLAYER_LEVEL: Skill = Skill::new(8);

    /// Judges the record's `game`, given the analyses of its start and of the position after each move.
    pub(crate) fn new(record: Record, game: &Game, analyses: &[Analysis]) -> Self {
        let mut moves: Vec<_> = Judgement::of_each_move(game, analyses).collect();
        repeats::link(&mut moves);
        let [black, white] =
            Color::ALL.map(|side| Player::in_game(&record.players[side.index()], side, &moves));
        let start = &analyses[0];
        let first_chance = chance_for_black(start.wdl, start.position.side_to_move());
        Self { record, black, white, level: start.level, first_chance, moves }
    }

    /// How Black and White played.
    pub fn players(&self) -> [Player; 2] {
        [self.black.clone(), self.white.clone()]
    }
}
