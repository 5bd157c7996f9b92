//! Looks up a position in the endgame tablebase.

use serde::Serialize;
use taishi_engine::Knowledge;
use taishi_tablebase::{Prober, Value};

use super::moves::NamedMove;
use super::positions::GameRequest;
use crate::Error;

/// A move with its result for the side that makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SolvedMove {
    /// The move.
    #[serde(flatten)]
    pub mv: NamedMove,
    /// `win`, `draw` or `loss`.
    #[cfg_attr(test, ts(type = "'win' | 'draw' | 'loss'"))]
    pub result: &'static str,
    /// The plies to the end of the game, this move included. It is absent for a draw, and where perpetual check
    /// decides the game.
    pub plies: Option<u32>,
}

/// Lists every legal move with its exact result, best first. Returns `None` if the position is not in the tablebase.
pub fn solve(
    request: &GameRequest,
    knowledge: &Knowledge,
) -> Result<Option<Vec<SolvedMove>>, Error> {
    let game = request.game()?;
    let name = |(mv, value): (_, Value)| SolvedMove {
        mv: NamedMove::in_game(&game, mv),
        result: value.result(),
        plies: value.plies(),
    };
    let ranked = Prober::new(knowledge.tables()).rank_moves(&game);
    Ok(ranked.map(|ranked| ranked.into_iter().map(name).collect()))
}
