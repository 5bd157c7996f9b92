//! Outside engines, refereed games and match statistics.
//!
//! This crate serves `taishi match` and `taishi report`. Those commands and their file formats are
//! the stable interface; the items here are not.
#![doc(hidden)]
#![allow(missing_docs)]

mod adjudication;
mod game_line;
mod keys;
mod limit;
mod openings;
mod player;
mod referee;
mod runner;
mod settings;
mod spec;
mod standings;
mod stats;
mod store;

pub use adjudication::{DrawRule, ResignRule};
pub use game_line::GameLine;
pub use openings::Openings;
pub use runner::Match;
pub use settings::Settings;
pub use spec::EngineSpec;
pub use standings::{Standings, Summary};
pub use stats::{EloModel, Sprt};
pub use store::merge;
