//! The search, through its public interface.

mod agreement;
mod endings;
mod limits;
mod mate_lines;
mod play;
mod skill;

use taishi_core::Game;
use taishi_search::{Control, MateLimits, Searcher, Solution};

fn prove_mate(game: &Game, limits: &MateLimits) -> Solution {
    Searcher::new(4).unwrap().prove_mate(game, limits, &Control::new(), |_| ())
}
