//! PGN as XBoard writes and reads it. Its White is the first mover, our Black.

mod annotation;
mod lexer;
mod move_text;
mod read;
mod san;
mod tags;
mod variation_result;
mod write;
mod written;

pub use san::{from_san, to_san};
pub use write::write;

use crate::codec::Codec;

pub(crate) const CODEC: Codec = Codec {
    name: "pgn",
    extensions: &["pgn"],
    recognises: read::recognises,
    read: read::read_game,
    write: Some(write),
    is_lossless: true,
};
