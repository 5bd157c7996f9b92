//! USI, and the UCI dialect of Fairy-Stockfish.

mod command;
mod dialect;
mod go;
mod session;

pub(super) use session::Session;
#[cfg(feature = "fuzz")]
pub(super) use {command::Command, dialect::Dialect};
