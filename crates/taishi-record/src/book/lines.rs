//! The kinds of line in a book: `sfen …` for a position, `MOVE REPLY SCORE DEPTH COUNT` for each of its
//! moves, and comments.

use std::str::FromStr;

use taishi_core::{Move, Position, Rules, excerpt};

use super::{BookMove, HEADER};
use crate::record::one_line;
use crate::text::narrow;

/// The word that starts a position's line.
pub(super) const SFEN: &str = "sfen";
/// The start of the comment in which YaneuraOu gives the "number of entries", as in `# NOE:1200`.
pub(super) const POSITION_COUNT: &str = "# NOE:";
/// The fields of a move's line, when none is left off.
const MOVE_FIELDS: usize = 5;

pub(super) fn starts_a_position(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    // The length is tested first, since converting every line's first word to ASCII with `narrow`
    // would be slow.
    first.chars().count() == SFEN.len() && narrow(first).eq_ignore_ascii_case(SFEN)
}

/// A comment as it is written back: one whole line, which starts in a way that all readers know.
/// It is empty if the comment is not worth keeping.
pub(super) fn comment_line(text: &str) -> String {
    let text = one_line(text).trim().to_owned();
    // The header is written anew, and a count of the positions would go stale.
    if text.is_empty() || text == HEADER || text.starts_with(POSITION_COUNT) {
        String::new()
    } else if text.starts_with('#') || text.starts_with("//") {
        text + "\n"
    } else {
        format!("#{text}\n")
    }
}

/// Splits a line into its data and the comment after that, which may be empty.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let start = [line.find(['#', '＃']), line.find("//")].into_iter().flatten().min();
    line.split_at(start.unwrap_or(line.len()))
}

/// Whether a word is one of those that stand where there is no move.
pub(super) fn is_no_move(word: &str) -> bool {
    ["none", "resign", "win"].iter().any(|no_move| no_move.eq_ignore_ascii_case(word))
}

/// What the line of a move says.
pub(super) struct MoveLine {
    pub(super) book_move: BookMove,
    /// Why the reply was left out, if it was. The move is kept even if its reply is bad.
    pub(super) reply_error: Option<String>,
    /// What follows the fields.
    pub(super) rest: String,
}

impl MoveLine {
    /// Reads the line of a move in this position.
    ///
    /// Two spaces in a row may have an empty field between them, as in `7g7f none   60`, or may
    /// only line up columns. The first reading is taken if it leaves no bad reply and no extra
    /// number.
    pub(super) fn read(position: &Position, text: &str) -> Result<Self, String> {
        let text = text.trim();
        let may_have_empty_fields = text.contains("  ") && text.split(' ').count() >= MOVE_FIELDS;
        if may_have_empty_fields
            && let Ok(line) = Self::from_fields(position, text.split(' '))
            && line.reply_error.is_none()
            && !line.rest.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        {
            return Ok(line);
        }
        Self::from_fields(position, text.split_whitespace())
    }

    /// Fields may be left off the end, or be empty or `none`. A move with no count was played once.
    fn from_fields<'a>(
        position: &Position,
        mut fields: impl Iterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let mv = parse_legal_move(position, fields.next().unwrap_or_default())?;
        let mut next_field =
            || fields.next().filter(|field| !field.is_empty() && !is_no_move(field));
        let mut book_move = BookMove::new(mv);
        let mut reply_error = None;
        if let Some(reply) = next_field() {
            match parse_legal_move(&position.after_unchecked(mv), reply) {
                Ok(reply) => book_move.reply = Some(reply),
                Err(cause) => reply_error = Some(cause),
            }
        }
        book_move.score = parse_number(next_field(), "score")?.unwrap_or(0);
        book_move.depth = parse_number(next_field(), "depth")?.unwrap_or(0);
        book_move.count = parse_number(next_field(), "count")?.unwrap_or(1);
        let rest = fields.collect::<Vec<_>>().join(" ").trim_start().into();
        Ok(Self { book_move, reply_error, rest })
    }
}

fn parse_legal_move(position: &Position, text: &str) -> Result<Move, String> {
    let mv = text.parse::<Move>().map_err(|error| error.to_string())?;
    position.check_move(mv, Rules::Standard).map_err(|error| error.to_string())?;
    Ok(mv)
}

/// Reads a field if it is given. The `name` is for the error.
fn parse_number<T: FromStr>(field: Option<&str>, name: &str) -> Result<Option<T>, String> {
    let Some(text) = field else { return Ok(None) };
    match text.parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(format!("'{}' is not a {name}", excerpt(text))),
    }
}
