//! Games of shō shōgi to and from text: KIF and KI2, XBoard's PGN, lines of USI or SFEN, a match's
//! JSON lines, the web board's library, and an opening [book].
//!
//! A [`Reader`] finds the encoding and the [`Format`] of a stream, and reads one game at a time,
//! from [self-play](selfplay) too. A [`Source`] adds files and folders, and a [`Filter`] chooses games.
//!
//! ```
//! use taishi_record::{Format, Reader};
//!
//! let mut games = Reader::new("▲７六歩 △３四歩".as_bytes());
//! let record = games.next().expect("there is a game").record?;
//! assert_eq!(games.format(), Some(Format::KIF));
//! assert_eq!(Format::USI.write(&record).unwrap(), "position startpos moves 7g7f 3c3d\n");
//! # Ok::<(), taishi_record::ReadError>(())
//! ```

pub mod book;
mod codec;
mod dates;
mod ending;
mod format;
mod handicap;
pub mod kif;
mod library;
mod match_line;
mod message;
mod nodes;
pub mod pgn;
pub mod positions;
mod reading;
mod record;
pub mod selfplay;
mod standard_shogi;
pub mod text;

pub use ending::Ending;
pub use format::Format;
pub use handicap::Handicap;
pub use match_line::{GameLine, GameLineError, ResultClaim};
pub use message::Message;
pub use nodes::{FlatGame, Node};
pub use reading::filter::{Filter, Verdict};
pub use reading::reader::{Entry, Reader};
pub use reading::source::{
    Found, MATCH_GAMES, MATCH_PGN, MATCH_SETTINGS, Place, Source, extension, is_self_play,
};
pub use reading::tree::MAX_NESTING;
pub use record::{Evaluation, Mark, Ply, ReadError, Record, Unreadable, append, one_line};
