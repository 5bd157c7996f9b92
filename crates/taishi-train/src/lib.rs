//! Self-play, its data files, and the trainer that turns them into a network.
//!
//! To read the source, start at `selfplay/mod.rs` for how games are made, and at `trainer.rs` for
//! the training loop. `docs/internals/network.md` draws the network that is trained.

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
mod teacher;
mod trainer;

pub use error::Error;
pub use recipe::{Recipe, RecipeError};
pub use selfplay::{SelfPlay, Tally};
pub use settings::Differences;
pub use teacher::{write_rescored, write_samples};
pub use trainer::{Event, Training};
