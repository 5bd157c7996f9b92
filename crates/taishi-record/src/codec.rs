//! The description of a format: its names, and the functions that read and write it.

use crate::reading::cursor::Cursor;
use crate::{ReadError, Record};

/// Reads the next game, or gives `None` at the end of the text. After a bad game it leaves the cursor
/// at the start of the game that follows, so that one bad game costs no other.
pub(crate) type ReadGame = fn(&mut Cursor<'_>) -> Option<Result<Record, ReadError>>;

/// All that a format has to supply.
pub(crate) struct Codec {
    /// The name that users choose the format by, in lower case.
    pub(crate) name: &'static str,
    /// The format's file extensions, in lower case.
    pub(crate) extensions: &'static [&'static str],
    /// Whether a trimmed line can only be of this format.
    pub(crate) recognises: fn(&str) -> bool,
    pub(crate) read: ReadGame,
    /// Writes one game. It is `None` for a format that is only read.
    pub(crate) write: Option<fn(&Record) -> String>,
    /// Whether the format holds all that a [`Record`] does.
    pub(crate) is_lossless: bool,
}
