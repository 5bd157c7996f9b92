//! PGN, the format of chess records, as XBoard writes and reads it for shō shōgi.
//!
//! ```text
//! [White "East"]                  a tag, with its name and its value
//! [Black "West"]
//! [Variant "shoshogi"]
//!
//! 1. c4 {+0.07/13 0.2} g6 $2      moves, a comment with a score, depth and time, and a code for `?`
//! ( 1... b6 2. h4 )               a variation, which replaces the move before it
//! {Black resigns} 1-0             the reason, and the result
//! ```
//!
//! As in chess, the first mover is called White. So **PGN's White is our Black**, and `1-0` is a win
//! for our Black. Files are `a` to `i` from that player's left, and ranks 1 to 9 from that player's side.

mod annotation;
mod lexer;
mod move_text;
mod read;
mod result;
mod san;
mod tags;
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
