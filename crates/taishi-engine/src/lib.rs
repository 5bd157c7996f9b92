//! Taishi as a library: what a protocol, a command or a web page asks of a shō shōgi engine.
//!
//! Every call is synchronous, and none needs a thread, a file or a process. Threads are used only by an
//! [`EnginePool`], or if the [`Options`] ask for more than one, and files are read only through the [`Files`] given.
//!
//! ```
//! use std::ops::ControlFlow;
//! use taishi_engine::{Engine, Game, Knowledge, Limits, Options, Progress, Score, Watch};
//!
//! let mut engine = Engine::new(Options::default(), Knowledge::default())?;
//! let game: Game = "4k4/9/4PG3/9/9/9/9/9/4K4 b".parse()?;
//! assert_eq!(engine.analyse(&game, &Limits::depth(5), Watch::default()).score, Score::Mate(1));
//!
//! // The limits are empty, so only the callback stops this search.
//! let watch = Watch::new(|progress| match progress {
//!     Progress::Depth(report) if report.nodes > 10_000 => ControlFlow::Break(()),
//!     _ => ControlFlow::Continue(()),
//! });
//! let choice = engine.choose_move(&Game::default(), &Limits::default(), watch);
//! assert!(choice.report.best_move().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod analyst;
pub mod bench;
pub mod book;
mod deepening;
mod engine;
mod error;
mod knowledge;
mod memo;
pub mod notation;
mod openings;
pub mod options;
mod pool;
mod problem;
pub mod review;
mod watch;

pub use analysis::{AnalysedLine, Analysis, Inquiry, Threat, hash_size};
pub use deepening::Deepening;
pub use engine::{Choice, Engine};
pub use error::Error;
pub use knowledge::{BookFault, Disk, Files, Knowledge};
pub use memo::Memo;
pub use openings::Openings;
pub use options::Options;
pub use pool::{EnginePool, Pending};
pub use problem::Problem;
pub use review::Review;
pub use taishi_core::{Game, Stop};
pub use taishi_search::{
    Clock, Control, Limits, MateLimits, Progress, Proof, Report, Score, Skill, Solution,
};
pub use taishi_tablebase::{Tables, Value};
pub use watch::Watch;
