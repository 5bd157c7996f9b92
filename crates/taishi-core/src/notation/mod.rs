//! Positions, games and the small types, read from text.

pub(crate) mod message;
pub(crate) mod names;
pub(crate) mod position_command;
pub(crate) mod sfen;
