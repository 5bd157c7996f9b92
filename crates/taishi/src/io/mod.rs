//! A command's inputs, and the messages that a command prints while it works.

pub(crate) mod answers;
mod diagnostics;
pub(crate) mod games;
pub(crate) mod memory;
pub(crate) mod origin;
mod resumption;
pub(crate) mod sources;
pub(crate) mod starts;
pub(crate) mod terminal;

pub(crate) use diagnostics::{AlreadyReported, Diagnostics};
pub(crate) use resumption::Resumption;
