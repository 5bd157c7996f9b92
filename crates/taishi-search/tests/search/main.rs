//! The search, through its public interface.

mod endings;
mod limits;
mod mate_lines;
mod play;
mod skill;

use taishi_core::Game;
use taishi_search::{Control, MateLimits, Proof};
use taishi_tablebase::Tables;

fn prove_mate(game: &Game, limits: &MateLimits) -> Proof {
    taishi_search::prove_mate(game, limits, &Tables::default(), &Control::new(), || ()).proof
}
