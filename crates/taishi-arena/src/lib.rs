//! Outside engines, refereed games and match statistics.
#![allow(missing_docs)]

mod adjudication;
mod contest;
mod keys;
mod limit;
mod merging;
mod openings;
mod pgn_file;
mod player;
mod preset;
mod referee;
mod runner;
mod settings;
mod spec;
mod standings;
mod stats;
mod store;

pub use adjudication::{DrawRule, ResignRule};
pub use contest::Match;
pub use merging::merge;
pub use openings::Openings;
pub use preset::usual_preset;
pub use settings::Settings;
pub use spec::EngineSpec;
pub use standings::{Standings, Summary};
pub use stats::{EloModel, Sprt};
pub use taishi_record::GameLine;
