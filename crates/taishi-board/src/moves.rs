//! Moves in the notations that the page shows.

use serde::Serialize;
use taishi_core::{Game, Kind, Move, Position};
use taishi_record::kif;

/// A move, written in each notation that the page shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Move"))]
pub struct NamedMove {
    /// The move in USI notation, such as `8h2b+`.
    #[serde(rename = "move")]
    #[cfg_attr(test, ts(type = "Usi"))]
    pub usi: String,
    /// `black` or `white`.
    #[cfg_attr(test, ts(type = "Side"))]
    pub side: &'static str,
    /// The move in English notation, such as `Bx2b+`.
    pub en: String,
    /// The move in Japanese notation, such as `２二角成` or `５八金右`.
    pub ja: String,
}

impl NamedMove {
    /// Writes a move of the game's current position in each notation.
    pub(super) fn in_game(game: &Game, mv: Move) -> Self {
        Self::new(game.position(), mv, game.moves().last().copied())
    }

    /// Writes a move of the `position` in each notation. Japanese notation needs the `previous` move, because it
    /// writes 同 in place of the square for a recapture.
    pub(super) fn new(position: &Position, mv: Move, previous: Option<Move>) -> Self {
        let mover = position.side_to_move();
        let from = mv.from();
        let kind = position.kind_at(from).unwrap_or(Kind::Pawn);
        let attackers = position.attackers(mover, mv.to(), position.occupied());
        let like_pieces =
            attackers.into_iter().filter(|&other| position.kind_at(other) == Some(kind));
        // English gives the origin only if another piece of the same kind also attacks the destination.
        let origin = if like_pieces.count() > 1 { from.to_string() } else { String::new() };
        let action = if position.kind_at(mv.to()).is_some() { "x" } else { "-" };
        let promotion = if mv.is_promotion() { "+" } else { "" };
        Self {
            usi: mv.to_string(),
            side: mover.name(),
            en: format!("{kind}{origin}{action}{}{promotion}", mv.to()),
            ja: kif::to_ki2(position, mv, previous),
        }
    }

    /// Writes a sequence of moves that starts from the `position`. `previous` is the move that led to that position.
    pub(super) fn line(
        mut position: Position,
        moves: &[Move],
        mut previous: Option<Move>,
    ) -> Vec<Self> {
        let name = |&mv: &Move| {
            let name = Self::new(&position, mv, previous.replace(mv));
            position.play_unchecked(mv);
            name
        };
        moves.iter().map(name).collect()
    }
}
