//! A command's inputs, and the messages that a command prints while it works.

pub(crate) mod answers;
pub(crate) mod games;
pub(crate) mod memory;
mod problems;
mod resumption;
pub(crate) mod sources;
pub(crate) mod starts;
pub(crate) mod terminal;

pub(crate) use problems::{AlreadyReported, Problems};
pub(crate) use resumption::Resumption;
