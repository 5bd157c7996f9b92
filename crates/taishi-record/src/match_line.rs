//! A line of a match's `games.jsonl`.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use taishi_core::{Color, Game, Rules};

use crate::codec::Codec;
use crate::positions::is_comment;
use crate::reading::cursor::Cursor;
use crate::{Ending, Evaluation, ReadError, Record};

pub(crate) const CODEC: Codec = Codec {
    name: "jsonl",
    extensions: &["jsonl"],
    recognises: |line| line.starts_with("{\""),
    read: read_game,
    write: None,
    is_lossless: false,
};

fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    cursor.skip_while(is_comment);
    let number = cursor.start_game()?;
    let game = GameLine::parse(&cursor.next_line()?.text).and_then(|game| game.to_record());
    Some(game.map_err(|error| ReadError::new(number, error.to_string())))
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameLine {
    #[serde(default)]
    pub version: u32,
    /// From 1, over the whole match.
    #[serde(default)]
    pub game: u64,
    pub black: String,
    pub white: String,
    pub sfen: String,
    /// The opening's moves come first.
    pub moves: Vec<String>,
    pub winner: Option<String>,
    pub reason: String,
    /// What exactly an engine did wrong.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(default)]
    pub claims: Vec<Claim>,
    #[serde(default)]
    pub opening_plies: usize,
    /// For each move: the mover's score and depth.
    #[serde(default)]
    pub scores: Vec<Option<(i32, u32)>>,
    #[serde(default)]
    pub times_ms: Vec<Option<u64>>,
    /// By colour, as PGN's tag `TimeControl` has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_controls: Option<[String; 2]>,
    #[serde(default)]
    pub rules: String,
    #[serde(default)]
    pub date: String,
}

/// A result that an engine announced. It decides nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub by: String,
    /// The moves played by then.
    pub ply: usize,
    pub text: String,
}

impl GameLine {
    /// The version of the format that is written, and the highest that is read.
    pub const VERSION: u32 = 1;

    pub fn parse(line: &str) -> Result<Self> {
        let game: Self = serde_json::from_str(line)?;
        if game.version > Self::VERSION {
            bail!(
                "it has format version {}, and this Taishi reads only version {}",
                game.version,
                Self::VERSION
            );
        }
        if game.winner.is_some() && game.winning_color().is_none() {
            bail!("the winner must be \"black\", \"white\" or null");
        }
        Ok(game)
    }

    pub fn winning_color(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|color| self.winner.as_deref() == Some(color.name()))
    }

    /// The reason for the result, in the words of the PGN standard.
    fn termination(&self) -> &'static str {
        match self.reason.as_str() {
            "time forfeit" => "time forfeit",
            "adjudication" | "solved ending" | "move limit" => "adjudication",
            "crash" | "hang" | "output flood" => "abandoned",
            "illegal move" | "false claim" | "refusal" => "rules infraction",
            _ => "normal",
        }
    }

    pub fn to_record(&self) -> Result<Record> {
        let game = Game::from_usi(
            &format!("sfen {} moves {}", self.sfen, self.moves.join(" ")),
            Rules::Standard,
        )?;
        let mut record = Record::from_game(&game);
        record.players = [self.black.clone(), self.white.clone()];
        let round = if self.game == 0 { String::new() } else { self.game.to_string() };
        // PGN's White is the first mover.
        let [both, first, second] = match self.time_controls.clone() {
            Some([first, second]) if first != second => ["?".into(), first, second],
            same => [same.unwrap_or_default()[0].clone(), String::new(), String::new()],
        };
        let tags = [
            ("Event", "Taishi match".into()),
            ("Date", self.date.replace('-', ".")),
            ("Round", round),
            ("Rules", self.rules.clone()),
            ("TimeControl", both),
            ("WhiteTimeControl", first),
            ("BlackTimeControl", second),
            ("Termination", self.termination().into()),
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
                .map(|(centipawns, depth)| Evaluation { centipawns, depth });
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
