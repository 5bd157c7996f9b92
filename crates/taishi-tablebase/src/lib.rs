//! Endgame tablebases for shō shōgi: the result of each position, and the plies to the end.
//!
//! The endings of three pieces are built in. A [`Build`] makes larger ones in a folder, which
//! [`Tables::open`] reads.
//!
//! ```
//! use taishi_core::{Position, Rules};
//! use taishi_tablebase::{Prober, Tables, Value};
//!
//! let mut prober = Prober::new(&Tables::default());
//! let position: Position = "8K/9/9/9/9/9/G8/1k7/9 b".parse()?;
//! assert_eq!(prober.probe(&position, Rules::Standard), Some(Value::win(93)));
//! # Ok::<(), taishi_core::SfenError>(())
//! ```
//!
//! To read the source, start at `probe/mod.rs` for looking up, and at `build/mod.rs` for solving.
//! Both use the words that `index/mod.rs` explains.

// A browser has no folder to build in, and so no use for what only building needs.
#![cfg_attr(target_family = "wasm", allow(dead_code))]
#[cfg(not(target_family = "wasm"))]
mod build;
mod error;
mod format;
mod index;
mod name;
mod probe;
mod stats;
mod tables;
mod value;
mod verify;

#[cfg(not(target_family = "wasm"))]
pub use build::{Build, Progress};
pub use error::Error;
pub use name::Name;
pub use probe::Prober;
pub use probe::repetition::Repetitions;
pub use stats::Stats;
pub use tables::Tables;
pub use value::Value;

pub use taishi_core::Material;

/// The most pieces that a table can hold, both kings included.
pub const MAX_PIECES: usize = Material::MAX_PIECES;
