//! Telling KIF's kinds of line apart.
//!
//! The functions here expect [narrowed](narrow) text, in which full-width characters have been made
//! ASCII. The exceptions are the functions for comments and fields, whose words must stay as they
//! were written. A function called `take_…` reads something from the start of a text, and gives the
//! rest of the text with it.

use taishi_core::Color;

use super::{ending, notes, written};
use crate::append;
use crate::text::{narrow, split_digits};

/// The start of a file's first line, `#KIF version=2.0 encoding=UTF-8`.
pub(super) const SIGNATURE: &str = "#KIF";
/// The start of a variation's heading. `変化：5手` means "variation from move 5".
pub(super) const VARIATION: &str = "変化";
/// The start of the summary below the moves. `まで77手で先手の勝ち` means "after 77 moves, Black wins".
pub(super) const SUMMARY: &str = "まで";
/// The start of the heading above the moves, `手数----指手---------消費時間--`.
const MOVES_HEADING: &str = "手数-";

/// The starts of lines that no other format has.
const TELLING_STARTS: [&str; 10] = [
    SIGNATURE,
    MOVES_HEADING,
    // The field for the handicap.
    "手合割",
    // The players of a game without handicap, and the players of a handicap game.
    "先手:",
    "後手:",
    "下手:",
    "上手:",
    // White's pieces in hand, which stand above a diagram, and the diagram's frame.
    "後手の持駒",
    "上手の持駒",
    "+---------------------------+",
];

/// Whether a line can only be KIF or KI2.
pub(super) fn recognises(line: &str) -> bool {
    let line = narrow(line);
    TELLING_STARTS.iter().any(|start| line.starts_with(start)) || is_move_line(&line)
}

/// Takes the sign that says whose move follows: a black one such as ▲, or a white one such as △.
pub(super) fn take_side(text: &str) -> (Option<Color>, &str) {
    let text = text.trim_start();
    if let Some(rest) = text.strip_prefix(['▲', '☗', '▼']) {
        (Some(Color::Black), rest.trim_start())
    } else if let Some(rest) = text.strip_prefix(['△', '☖', '▽']) {
        (Some(Color::White), rest.trim_start())
    } else {
        (None, text)
    }
}

/// Takes a move's number, as in `12 7六歩`, `12.7六歩`, `12▲7六歩` or `12手目 7六歩` ("12th move").
///
/// A move's square starts with a digit too, so the digits of `7六歩` and of `76 歩` are left alone.
pub(super) fn take_number(text: &str) -> (Option<usize>, &str) {
    let text = text.trim_start();
    let (digits, rest) = split_digits(text);
    let Ok(number) = digits.parse() else { return (None, text) };
    let after = rest.strip_prefix("手目").unwrap_or(rest).trim_start_matches(['.', ' ', '\t']);
    let (side, _) = take_side(rest);
    let is_set_apart = after != rest || side.is_some();
    let is_a_square = written::take_kind(after.trim_start_matches(written::RANKS)).is_some()
        && !written::starts_with_a_move(after);
    if is_set_apart && !is_a_square { (Some(number), after) } else { (None, text) }
}

/// Whether a line starts with a move, or with a numbered ending such as `3 投了`.
pub(super) fn is_move_line(line: &str) -> bool {
    let (number, rest) = take_number(line);
    let (_, rest) = take_side(rest);
    written::starts_with_a_move(rest) || (number.is_some() && ending::take_word(rest).is_some())
}

/// Whether a line is the heading that stands between the header and the moves.
pub(super) fn is_moves_heading(line: &str) -> bool {
    line.trim_start().starts_with(MOVES_HEADING)
}

/// Whether a line is blank, a program's own remark (`#`) or a bookmark (`&`).
pub(super) fn is_ignored(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| matches!(first, '#' | '&'))
}

/// The text of a comment, if the line is one. Each line of a comment starts with `*`.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['*', '＊'])
}

/// The name and the value of a header's field, if the line has the form `NAME：VALUE`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    line.split_once(['：', ':']).map(|(name, value)| (name.trim(), value.trim()))
}

/// Adds a line to a comment, keeping blank lines inside it.
pub(super) fn add_comment_line(comment: &mut String, line: &str) {
    if line.is_empty() && !comment.is_empty() {
        comment.push('\n');
    }
    append(comment, notes::unescape(line));
}
