//! The file of self-play games that the trainer learns from, at four bytes a position.
//!
//! The file is a [`header`] and then a series of blocks. Each block holds a [`PlayedGame`], or the
//! settings of the [`Run`] whose games follow. `docs/internals/formats.md` gives the bytes.

mod block;
mod game;
mod reader;

pub(crate) use block::MAGIC;
pub use block::{MAX_PLIES, header};
pub use game::{GameId, PlayedGame, Run};
pub use reader::Reader;
