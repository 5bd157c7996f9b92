//! What the input says about a position, so that an answer can be joined to its question.

use serde::Serialize;
use taishi_core::{Color, Move};
use taishi_record::{Record, Unreadable};

/// Where a position is from. It serialises as fields of an answer's JSON.
#[derive(Default, Serialize)]
pub(crate) struct Origin {
    /// The position's ply in its game, if the user chose positions by their ply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ply: Option<usize>,
    /// The note on the position's line, in a list of positions.
    pub(crate) note: Option<String>,
    /// The best moves, if the note lists them under EPD's opcode `bm`.
    #[serde(rename = "bm", skip_serializing_if = "Option::is_none")]
    pub(crate) best_moves: Option<Vec<Move>>,
    /// The moves to avoid, if the note lists them under EPD's opcode `am`.
    #[serde(rename = "am", skip_serializing_if = "Option::is_none")]
    pub(crate) moves_to_avoid: Option<Vec<Move>>,
    /// This is `None` for a position that stands alone.
    #[serde(flatten)]
    pub(crate) in_game: Option<InGame>,
}

/// What happened in the game that a position is from.
#[derive(Serialize)]
pub(crate) struct InGame {
    /// The game's number in the whole input, from 1, as the flag `--game` counts.
    pub(crate) game: u64,
    /// The move that was played in the position. There is none in the game's last position.
    pub(crate) played: Option<Move>,
    /// This is `None` for an unfinished game.
    pub(crate) winner: Option<Winner>,
}

/// A draw has a name of its own, so that a data set does not confuse it with an unfinished game.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    Black,
    White,
    Draw,
}

impl Origin {
    /// What is known of an entry that cannot be read. A whole file that cannot be read has no `game`.
    pub(super) fn of_unreadable(entry: Unreadable, game: Option<u64>) -> Self {
        let note = match entry {
            Unreadable::Line(note) if !note.is_empty() => Some(note.into()),
            _ => None,
        };
        let in_game = game.map(|game| InGame { game, played: None, winner: None });
        Self { note, in_game, ..Self::default() }
    }
}

impl InGame {
    pub(super) fn at(record: &Record, game: u64, ply: usize) -> Self {
        let played = record.plies.get(ply).map(|next| next.mv);
        let winner = record.ending.as_ref().map(|ending| match ending.winner {
            Some(Color::Black) => Winner::Black,
            Some(Color::White) => Winner::White,
            None => Winner::Draw,
        });
        Self { game, played, winner }
    }
}
