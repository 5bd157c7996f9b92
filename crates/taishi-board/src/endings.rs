//! The exact results of a solved ending.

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
    /// To the end, this move included. There is none for a draw, or where perpetual check decides.
    pub plies: Option<u32>,
}

/// Every legal move with its exact result, best first, if the tables have the position.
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
