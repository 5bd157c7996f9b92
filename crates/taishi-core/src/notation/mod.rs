//! Positions, games and the small types, read from text and written as data.

pub(crate) mod names;
pub(crate) mod position_command;
mod serialize;
pub(crate) mod sfen;
