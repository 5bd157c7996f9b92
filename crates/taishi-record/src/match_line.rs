//! A match's `games.jsonl`, which holds each game as one line of JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use taishi_core::{Color, Game, ParseGameError, Rules};

use crate::codec::Codec;
use crate::ending::TERMINATION_TAG;
use crate::positions::is_comment;
use crate::reading::cursor::Cursor;
use crate::record::{RULES_TAG, Tag};
use crate::{Ending, Evaluation, ReadError, Record};

/// A longer time for a move is cut to this, some 35 years, so that sums of times cannot overflow.
const MAX_TIME_MS: u64 = 1 << 40;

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
    let line = cursor.next_line()?;
    let record = GameLine::parse(&line.text).and_then(|game| game.to_record());
    Some(record.map_err(|error| ReadError::new(number, error.to_string())))
}

/// One game of a match, as a line of `games.jsonl` stores it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameLine {
    /// The [version](Self::VERSION) of the format in which the line was written.
    #[serde(default)]
    pub version: u32,
    /// The game's number in the whole match, counted from 1. It is 0 if the line does not say.
    #[serde(default)]
    pub game: u64,
    /// The name of the engine that played Black.
    pub black: String,
    /// The name of the engine that played White.
    pub white: String,
    /// The position before the first of the `moves`.
    pub sfen: String,
    /// Every move in USI's notation. The opening's moves come first.
    pub moves: Vec<String>,
    /// The winner's colour, `black` or `white`, or `None` for a draw.
    pub winner: Option<String>,
    /// Why the game ended, such as `checkmate` or `time forfeit`.
    pub reason: String,
    /// What exactly an engine did wrong, if it lost by a fault.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The results that the engines announced during the game.
    #[serde(default)]
    pub claims: Vec<ResultClaim>,
    /// How many of the `moves` came from the opening, and so were not chosen by the engines.
    #[serde(default)]
    pub opening_plies: usize,
    /// For each move, the mover's score in centipawns and its depth, if the engine reported them.
    #[serde(default)]
    pub scores: Vec<Option<(i32, u32)>>,
    /// For each move, the milliseconds that it took, if an engine chose it.
    #[serde(default)]
    pub times_ms: Vec<Option<u64>>,
    /// Black's time control and then White's, as PGN's tag `TimeControl` has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_controls: Option<[String; 2]>,
    /// The name of the preset under which the game was refereed.
    #[serde(default)]
    pub rules: String,
    /// The day of the game, as `YYYY-MM-DD`.
    #[serde(default)]
    pub date: String,
}

/// A result that an engine announced, as the referee noted it down. It decides nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultClaim {
    /// The colour of the engine that made the claim, `black` or `white`.
    pub by: String,
    /// How many moves had been played by then.
    pub ply: usize,
    /// The claim in the engine's own words.
    pub text: String,
}

/// Why a line of `games.jsonl` is not a game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum GameLineError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("it has format version {0}, and this Taishi reads only version {known}", known = GameLine::VERSION)]
    LaterVersion(u32),
    #[error("the winner must be \"black\", \"white\" or null")]
    Winner,
    /// The position cannot be read, or the moves cannot be played.
    #[error(transparent)]
    Game(#[from] ParseGameError),
}

impl GameLine {
    /// The version of the format that is written, and the highest that is read.
    pub const VERSION: u32 = 1;

    /// Reads one line. It refuses a later version of the format, and a winner that is no colour.
    pub fn parse(line: &str) -> Result<Self, GameLineError> {
        let game: Self = serde_json::from_str(line)?;
        if game.version > Self::VERSION {
            return Err(GameLineError::LaterVersion(game.version));
        }
        if game.winner.is_some() && game.winning_color().is_none() {
            return Err(GameLineError::Winner);
        }
        Ok(game)
    }

    /// The side that won, or `None` for a draw.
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

    /// The game as a record, with its scores and times. It fails if the moves cannot be played.
    pub fn to_record(&self) -> Result<Record, GameLineError> {
        let usi = format!("sfen {} moves {}", self.sfen, self.moves.join(" "));
        let mut record = Record::from_game(&Game::from_usi(&usi, Rules::Standard)?);
        record.players = [self.black.clone(), self.white.clone()];
        record.tags = self.tags();
        for (ply, score) in record.plies.iter_mut().zip(&self.scores) {
            ply.score = score.map(|(centipawns, depth)| Evaluation { centipawns, depth });
        }
        for (ply, time_ms) in record.plies.iter_mut().zip(&self.times_ms) {
            ply.time = time_ms.map(|time_ms| Duration::from_millis(time_ms.min(MAX_TIME_MS)));
        }
        record.ending = Some(Ending { winner: self.winning_color(), reason: self.reason.clone() });
        Ok(record)
    }

    /// The game's headers under their PGN names, without those that would be empty.
    fn tags(&self) -> Vec<Tag> {
        let mut tags = Vec::new();
        let mut add = |name: &str, value: &str| {
            if !value.is_empty() {
                tags.push((name.to_owned(), value.to_owned()));
            }
        };
        add("Event", "Taishi match");
        add("Date", &self.date.replace('-', "."));
        if self.game != 0 {
            add("Round", &self.game.to_string());
        }
        add(RULES_TAG, &self.rules);
        match &self.time_controls {
            Some([black, white]) if black == white => add("TimeControl", black),
            Some([black, white]) => {
                add("TimeControl", "?");
                // PGN's White is the first mover, who is our Black.
                add("WhiteTimeControl", black);
                add("BlackTimeControl", white);
            }
            None => {}
        }
        add(TERMINATION_TAG, self.termination());
        tags
    }
}
