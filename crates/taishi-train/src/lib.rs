//! Self-play, its data files, and the trainer that turns them into a network.
//!
//! This crate serves `taishi selfplay` and `taishi train`. Those commands and their file formats
//! are the stable interface; the items here are not.
#![doc(hidden)]

mod calibration;
mod checkpoint;
mod dataset;
mod error;
mod games;
mod model;
mod optimizer;
mod sample;
mod selfplay;
mod trainer;

pub use error::Error;
pub use selfplay::{SelfPlay, Tally};
pub use trainer::{Event, Sharing, Training};
