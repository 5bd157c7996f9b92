//! Outside engines, refereed games and match statistics.
//!
//! Start at [`Match::run`]. It gives each game to a referee, who asks two players for their moves. Each finished game
//! goes into the match's folder and into the [`Standings`]. [`merge`] reads the standings back from folders.

mod adjudication;
mod changes;
mod contest;
mod copies;
mod error;
mod keys;
mod limit;
mod merging;
mod namesakes;
mod openings;
mod pgn_file;
mod player;
mod preset;
mod referee;
mod settings;
mod settings_file;
mod spec;
mod standings;
mod stats;
mod store;
mod summary;

pub use adjudication::{DrawRule, ResignRule};
pub use contest::{Match, MatchEvent};
pub use error::Error;
pub use merging::merge;
pub use namesakes::notes_on_namesakes;
pub use openings::{Opening, Openings};
pub use preset::{PresetChoice, choose_preset};
pub use settings::Settings;
pub use spec::EngineSpec;
pub use standings::Standings;
pub use stats::{EloModel, Sprt, SprtError};
pub use summary::Summary;
pub use taishi_record::GameLine;
