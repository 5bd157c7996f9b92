//! Whether an output may be written, and how. The commands and the Python package both ask here.
//!
//! A file is replaced whole or not at all, and never by a result that is incomplete or empty.

mod book;
mod claim;
mod destination;
mod file;
mod inputs;
mod journal;
mod records;
mod sink;

pub use book::BookSink;
pub use claim::Claim;
pub use destination::{Destination, replace, replaceable};
pub use file::is_locked_by_another;
pub use inputs::Inputs;
pub use journal::Journal;
pub use records::RecordSink;
pub use sink::{Shortfall, Sink};
