//! KIF, the usual format of Japanese records, with 象 for the drunk elephant and 太 for the prince.
//!
//! ```text
//! #KIF version=2.0 encoding=UTF-8       a line that starts with # is for programs
//! 手合割：小将棋                        a header field, NAME：VALUE. This one names the start position
//! 先手：East                            the first mover, who is Black
//! 後手：West                            the second mover, who is White
//! 手数----指手---------消費時間--       the heading of the moves: number, move, time used
//!    1 ７六歩(77)   ( 0:16/00:00:16)    to file 7, rank 6, a pawn, from 7,7; its time, and the total
//! *A comment on the move above.
//!    2 ３四歩(33)+                      the + says that a variation replaces this move
//!    3 投了                             the ending, in the place of a move: Black resigns
//! まで2手で後手の勝ち                   the summary: "after 2 moves, the second mover wins"
//!
//! 変化：2手                             the heading of a variation, "from move 2"
//!    2 ８四歩(83)
//! ```
//!
//! Moves are numbered by plies. The header may also draw the start position as a diagram.
//!
//! KI2 is the shorter form that books print, and it is read too. It has several moves on a line, with
//! no numbers or origins, and marks Black's with ▲ and White's with △: `▲７六歩 △３四歩`.

mod board;
mod body;
mod ending;
mod fields;
mod header;
mod hints;
mod notation;
mod notes;
mod read;
mod syntax;
mod time;
mod write;
mod written;

pub use notation::{from_japanese, to_japanese, to_ki2};
pub use write::{Charset, write};
pub use written::kanji;

use crate::codec::Codec;

pub(crate) const CODEC: Codec = Codec {
    name: "kif",
    extensions: &["kif", "kifu", "ki2", "ki2u"],
    recognises: syntax::recognises,
    read: read::read_game,
    write: Some(|record| write(record, Charset::Utf8)),
    is_lossless: true,
};
