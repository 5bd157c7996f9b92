//! Taishi's search. It takes a game of shō shōgi and some limits, and finds the best lines and their scores.
//!
//! ```
//! use taishi_core::{Game, Rules};
//! use taishi_search::{Control, Limits, Score, Searcher};
//!
//! let game = Game::from_usi("sfen 4k4/9/4PG3/9/9/9/9/9/4K4 b - 1", Rules::Standard)?;
//! let report = Searcher::new(1)?.search(&game, &Limits::depth(5), &Control::new(), |_| ());
//! assert_eq!(report.lines[0].score, Score::Mate(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To read the source, start at `searcher.rs` (threads), then `alphabeta/deepening.rs` (iterative deepening) and
//! `alphabeta/alpha_beta.rs` (one node, step by step). The numbers that tune them are in `params.rs`.
//! The repository's `docs/internals/search.md` is a guide to the rest.

mod alphabeta;
mod chances;
mod eval;
mod mate;
mod ordering;
mod params;
mod perft;
mod prefetch;
mod progress;
mod report;
mod search_guide;
mod searcher;
mod skill;
mod tablebase_root;
#[cfg(test)]
mod testing;
mod time;
mod transposition;
mod tunable;
mod value;

pub use chances::Wdl;
pub use eval::Evaluator;
pub use mate::{
    Bounds, Cooks, Dual, MAX_MATE_PLIES, MateLimits, Proof, QUICK_MATE_PLIES, Solution, Step,
};
pub use ordering::static_exchange::value as piece_value;
#[cfg(feature = "tune")]
pub use params::TUNABLES;
pub use perft::divide;
pub use progress::Progress;
pub use report::{Bound, Line, Report};
pub use searcher::{Equipment, ResourceError, Searcher};
pub use skill::Skill;
pub use taishi_core::Score;
pub use taishi_nnue::NetworkError;
pub use time::clock::Clock;
pub use time::control::Control;
pub use time::limits::{Limits, MAX_DEPTH};
#[cfg(feature = "tune")]
pub use tunable::Tunable;
