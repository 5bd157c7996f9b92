//! What a format has to supply.

use crate::reading::cursor::Cursor;
use crate::{ReadError, Record};

/// Reads the next game, or gives none at the end. After a bad game it stops at the one that follows.
pub(crate) type ReadGame = fn(&mut Cursor<'_>) -> Option<Result<Record, ReadError>>;

pub(crate) struct Codec {
    pub(crate) name: &'static str,
    /// The endings of its files' names, in lower case.
    pub(crate) extensions: &'static [&'static str],
    /// Whether a trimmed line can only be of this format.
    pub(crate) recognises: fn(&str) -> bool,
    pub(crate) read: ReadGame,
    pub(crate) write: Option<fn(&Record) -> String>,
    /// Whether it holds all that a [`Record`] does.
    pub(crate) is_lossless: bool,
}
