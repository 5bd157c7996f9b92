//! Looks up a position in the opening book.

use serde::Serialize;
use taishi_engine::book::{self, Candidate};
use taishi_engine::notation::{chance_for_black, for_black, score_text};
use taishi_engine::{Knowledge, Review};
use taishi_search::Wdl;

use super::moves::NamedMove;
use super::positions::GameRequest;
use crate::Error;

/// A move of the opening book. A move that has not been searched has no score and no chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExploredMove {
    /// The move.
    #[serde(flatten)]
    pub mv: NamedMove,
    /// The score from Black's point of view, as text.
    pub score: Option<String>,
    /// Black's expected result, out of 100.
    pub chance: Option<f64>,
    /// The number of games in which the move was played.
    pub count: u64,
    /// Whether the engine may choose this move.
    pub playable: bool,
}

/// Lists the book's moves for the game's current position, best first.
pub fn explore(request: &GameRequest, knowledge: &Knowledge) -> Result<Vec<ExploredMove>, Error> {
    let game = request.game()?;
    let position = game.position();
    let mover = position.side_to_move();
    let view = |Candidate { known, score, is_playable }: Candidate| ExploredMove {
        mv: NamedMove::in_game(&game, known.mv),
        score: score.map(|score| score_text(for_black(score, mover))),
        chance: score.map(|score| {
            chance_for_black(
                Wdl::of(score, position.occupied().len(), Review::USUAL_PLAYER_LEVEL),
                mover,
            )
        }),
        count: known.count,
        playable: is_playable,
    };
    Ok(book::moves(knowledge.book(), &game, book::USUAL_MARGIN).into_iter().map(view).collect())
}
