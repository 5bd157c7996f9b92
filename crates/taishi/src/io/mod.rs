//! The one way in for a command's inputs, and the one way out for its results.

pub(crate) mod answers;
mod book_sink;
pub(crate) mod games;
mod inputs;
mod problems;
mod records;
mod sink;
pub(crate) mod sources;
pub(crate) mod terminal;

pub(crate) use book_sink::BookSink;
pub(crate) use inputs::Inputs;
pub(crate) use problems::{AlreadyReported, Problems};
pub(crate) use records::RecordSink;
pub(crate) use sink::{Sink, replaceable};
