//! Self-play, its data files, and the trainer that turns them into a network.

mod calibration;
mod checkpoint;
mod dataset;
mod error;
mod games;
mod inputs;
mod optimizer;
mod parameters;
mod passes;
mod policy;
mod recipe;
mod sample;
mod selfplay;
mod settings;
mod solved;
mod starts;
mod trainer;

pub use error::Error;
pub use recipe::Recipe;
pub use selfplay::{SelfPlay, Tally};
pub use trainer::{Event, Training};
