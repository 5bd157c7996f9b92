//! Safe writing of output files. The commands and the Python package both use this crate.
//!
//! A file is replaced atomically, and never by a result that is incomplete or empty.
//!
//! | To write | Use |
//! |---|---|
//! | One file, at once | [`replace`] |
//! | One file after long work, with its checks made first | [`check_replaceable`], and then [`Destination::save`] |
//! | A result that comes piece by piece, to a file or a stream | [`Sink`], or [`RecordSink`] for games and [`BookSink`] for a book |
//! | A file that is saved again and again | [`Claim`] |
//! | The finished parts of a job that may be interrupted | [`Journal`] |

mod book;
mod claim;
mod destination;
mod error;
mod file;
mod inputs;
mod journal;
mod records;
mod sink;

pub use book::BookSink;
pub use claim::Claim;
pub use destination::{Destination, check_replaceable, replace};
pub use error::Error;
pub use file::is_locked_by_another;
pub use inputs::Inputs;
pub use journal::Journal;
pub use records::RecordSink;
pub use sink::{Shortfall, Sink};
