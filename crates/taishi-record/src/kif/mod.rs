//! Kakinoki's KIF, with 象 for the elephant and 太 for the prince.

mod board;
mod ending;
mod notation;
mod read;
mod write;

pub use notation::{kanji, to_japanese};
pub use read::read;
pub use write::{Charset, write};

/// KIF's headers that have a PGN name.
const HEADERS: [(&str, &str); 5] = [
    ("棋戦", "Event"),
    ("場所", "Site"),
    ("開始日時", "Date"),
    ("対局回", "Round"),
    ("持ち時間", "TimeControl"),
];
/// The headers for the first and the second mover, in an even game and in a handicap game.
const PLAYERS: [[&str; 2]; 2] = [["先手", "下手"], ["後手", "上手"]];

/// KIF has no field for these, so they are comments. A score is for the first mover.
const SCORE_NOTE: &str = "#評価値=";
const DEPTH_NOTE: &str = "#深さ=";
const MARK_NOTE: &str = "#記号=";
const REASON_NOTE: &str = "#終局理由=";

/// Whether a line can only be KIF.
pub(crate) fn recognises(line: &str) -> bool {
    let starts = [
        "#KIF",
        "手合割",
        "手数-",
        "手数－",
        "先手：",
        "後手：",
        "下手：",
        "上手：",
        "後手の持駒",
        "上手の持駒",
        "+-----------",
        "▲",
        "☗",
    ];
    starts.iter().any(|start| line.starts_with(start))
        || read::is_move_line(&crate::text::narrow(line))
}
