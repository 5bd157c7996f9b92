//! The commands that make a network.

pub(crate) mod selfplay;
pub(crate) mod teacher;
pub(crate) mod train;
