//! Kakinoki's KIF, with 象 for the elephant and 太 for the prince. KI2, which leaves out the
//! numbers and origins of moves, is read too.

mod board;
mod body;
mod ending;
mod header;
mod notation;
mod notes;
mod read;
mod syntax;
mod write;

pub use notation::{from_japanese, kanji, to_japanese};
pub use write::{Charset, write};

use crate::codec::Codec;

pub(crate) const CODEC: Codec = Codec {
    name: "kif",
    extensions: &["kif", "kifu", "ki2", "ki2u"],
    recognises: syntax::recognises,
    read: read::read_game,
    write: Some(|record| write(record, Charset::Utf8)),
    is_lossless: true,
};
