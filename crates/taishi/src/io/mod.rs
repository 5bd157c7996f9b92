//! The one way in for a command's inputs, and the one way out for its results.

pub(crate) mod answers;
mod book_sink;
mod entries;
mod filter;
pub(crate) mod games;
mod inputs;
mod problems;
mod records;
mod sink;
mod source;
pub(crate) mod terminal;

pub(crate) use book_sink::BookSink;
pub(crate) use entries::Place;
pub(crate) use filter::Filter;
pub(crate) use inputs::Inputs;
pub(crate) use problems::{AlreadyReported, Problems};
pub(crate) use records::RecordSink;
pub(crate) use sink::{Sink, replaceable};
pub(crate) use source::{Source, extension};
