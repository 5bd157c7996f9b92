//! A line of `games.jsonl`.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use taishi_core::{Color, Game, Rules};
use taishi_record::{Ending, Record, Score};

pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameLine {
    #[serde(default)]
    pub(crate) version: u32,
    /// From 1, over the whole match.
    #[serde(default)]
    pub game: u64,
    pub black: String,
    pub white: String,
    pub(crate) sfen: String,
    /// The opening's moves come first.
    pub(crate) moves: Vec<String>,
    pub winner: Option<String>,
    pub reason: String,
    /// What exactly an engine did wrong.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(default)]
    pub(crate) claims: Vec<Claim>,
    #[serde(default)]
    pub(crate) opening_plies: usize,
    /// For each move: the mover's score and depth.
    #[serde(default)]
    pub(crate) scores: Vec<Option<(i32, u32)>>,
    #[serde(default)]
    pub(crate) times_ms: Vec<Option<u64>>,
    #[serde(default)]
    pub(crate) rules: String,
    #[serde(default)]
    pub(crate) date: String,
}

/// A result that an engine announced. It decides nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) by: String,
    /// The moves played by then.
    pub(crate) ply: usize,
    pub(crate) text: String,
}

impl GameLine {
    pub fn parse(line: &str) -> Result<Self> {
        let game: Self = serde_json::from_str(line)?;
        if game.version > VERSION {
            bail!(
                "it has format version {}, and this Taishi reads only version {VERSION}",
                game.version
            );
        }
        if game.winner.is_some() && game.winning_color().is_none() {
            bail!("the winner must be \"black\", \"white\" or null");
        }
        Ok(game)
    }

    pub(crate) fn winning_color(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|color| self.winner.as_deref() == Some(color.name()))
    }

    pub fn to_record(&self) -> Result<Record> {
        let game = Game::from_usi(
            &format!("sfen {} moves {}", self.sfen, self.moves.join(" ")),
            Rules::Standard,
        )?;
        let mut record = Record::from_game(&game);
        record.players = [self.black.clone(), self.white.clone()];
        let round = if self.game == 0 { String::new() } else { self.game.to_string() };
        let tags = [
            ("Event", "Taishi match".into()),
            ("Date", self.date.replace('-', ".")),
            ("Round", round),
            ("Rules", self.rules.clone()),
        ];
        record.tags = tags
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| (name.into(), value))
            .collect();
        for (index, ply) in record.plies.iter_mut().enumerate() {
            ply.score = self
                .scores
                .get(index)
                .copied()
                .flatten()
                .map(|(centipawns, depth)| Score { centipawns, depth });
            ply.time = self
                .times_ms
                .get(index)
                .copied()
                .flatten()
                .map(|time| Duration::from_millis(time.min(1 << 40)));
        }
        record.ending = Some(Ending { winner: self.winning_color(), reason: self.reason.clone() });
        Ok(record)
    }
}
