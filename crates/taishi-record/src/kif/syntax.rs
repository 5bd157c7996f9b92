//! Telling KIF's kinds of line apart. Texts here are narrowed, unless they are comments or fields.

use taishi_core::Color;

use super::{ending, notation, notes};
use crate::append;
use crate::text::narrow;

/// Whether a line can only be KIF or KI2.
pub(super) fn recognises(line: &str) -> bool {
    let starts =
        ["#KIF", "手合割", "手数-", "先手:", "後手:", "下手:", "上手:", "後手の持駒", "上手の持駒"];
    let line = narrow(line);
    starts.iter().any(|start| line.starts_with(start))
        || line.starts_with("+---------------------------+")
        || is_move_line(&line)
}

/// Splits off a ▲ or a △.
pub(super) fn take_side(text: &str) -> (Option<Color>, &str) {
    let text = text.trim_start();
    match (text.strip_prefix(['▲', '☗', '▼']), text.strip_prefix(['△', '☖', '▽'])) {
        (Some(rest), _) => (Some(Color::Black), rest.trim_start()),
        (_, Some(rest)) => (Some(Color::White), rest.trim_start()),
        _ => (None, text),
    }
}

/// Splits off a move's number, unless the digits are its square.
pub(super) fn take_number(text: &str) -> (Option<usize>, &str) {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    if digits.is_empty() {
        return (None, text);
    }
    let after = rest.strip_prefix("手目").unwrap_or(rest).trim_start_matches(['.', ' ', '\t']);
    let is_set_apart = after != rest || take_side(rest).0.is_some();
    let is_a_square = notation::take_kind(after.trim_start_matches(notation::RANKS)).is_some()
        && !notation::starts_with_a_move(after);
    match digits.parse() {
        Ok(number) if is_set_apart && !is_a_square => (Some(number), after),
        _ => (None, text),
    }
}

pub(super) fn is_move_line(line: &str) -> bool {
    let (number, rest) = take_number(line);
    let rest = take_side(rest).1;
    notation::starts_with_a_move(rest) || (number.is_some() && ending::take_word(rest).is_some())
}

/// The heading above the moves.
pub(super) fn is_heading(line: &str) -> bool {
    line.trim_start().starts_with("手数-")
}

/// Blank lines, programs' own remarks and bookmarks.
pub(super) fn is_ignored(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| matches!(first, '#' | '&'))
}

/// The text of a comment line.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['*', '＊'])
}

/// A header's name and value.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    line.split_once(['：', ':']).map(|(name, value)| (name.trim(), value.trim()))
}

/// Adds a line to a comment, keeping blank lines inside it.
pub(super) fn add_line(comment: &mut String, line: &str) {
    if line.is_empty() && !comment.is_empty() {
        comment.push('\n');
    }
    append(comment, notes::unescape(line));
}
