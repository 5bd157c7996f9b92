//! Reading YaneuraOu's format: `sfen …`, and below it `MOVE REPLY SCORE DEPTH COUNT` for each move.

use std::io::Read;
use std::str::FromStr;

use taishi_core::{Move, Position, Rules, excerpt};

use super::{Book, BookMove, Entry, HEADER};
use crate::ReadError;
use crate::positions::{is_comment, noted_rules, rules_note};
use crate::reading::cursor::Cursor;
use crate::reading::decoding::{Decoder, Line};
use crate::record::one_line;
use crate::text::narrow;

/// A file with more bad lines is taken for something else, such as a book of standard shogi.
const MAX_FAULTS: usize = 100;
const MAX_LINE: usize = 1 << 16;

/// Something wrong in a book's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{error}")]
pub struct Fault {
    pub error: ReadError,
    /// Whether it cost no move and no position.
    pub is_harmless: bool,
}

/// What is said above the first position.
#[derive(Default)]
pub(super) struct Heading {
    pub(super) rules: Option<Rules>,
    comment: String,
    /// The number of positions that it gives, and on which line.
    promise: Option<(u64, usize)>,
}

/// Reads a book one position at a time. A bad line gives an error, and the rest go on.
pub struct Entries<'a> {
    cursor: Cursor<'a>,
    heading: Heading,
    /// The lines that have started a position, well or badly.
    positions: u64,
    /// The position in hand. After a bad one there is none, and its moves go with it.
    open: Option<(Position, Entry)>,
    /// The move that a comment would be about.
    last_move: Option<Move>,
}

fn starts_a_position(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first.chars().count() == 4 && narrow(first).eq_ignore_ascii_case("sfen")
}

/// A comment as it is written back, with a mark that all readers know.
fn comment_line(text: &str) -> String {
    let text = one_line(text).trim().to_owned();
    // The header is written anew, and a count of the positions would go stale.
    if text.is_empty() || text == HEADER || text.starts_with("# NOE:") {
        String::new()
    } else if text.starts_with('#') || text.starts_with("//") {
        text + "\n"
    } else {
        format!("#{text}\n")
    }
}

impl<'a> Entries<'a> {
    /// It fails unless the input starts as a book does. The header may be missing.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        let (mut cursor, mut heading, mut has_header) =
            (Cursor::new(Decoder::new(input)), Heading::default(), false);
        while let Some(Line { text, number }) = cursor.next_if(is_comment) {
            let words = narrow(&text).split_whitespace().collect::<Vec<_>>().join(" ");
            if words.eq_ignore_ascii_case(HEADER) {
                has_header = true;
            } else if words.starts_with("#YANEURAOU-") {
                let cause = format!("the header is {}, and only {HEADER} is read", excerpt(&words));
                return Err(ReadError::new(number, cause));
            } else if let Some(count) = words.strip_prefix("# NOE:") {
                let digits =
                    count.trim_start().split(|letter: char| !letter.is_ascii_digit()).next();
                heading.promise = digits.and_then(|digits| Some((digits.parse().ok()?, number)));
            } else if let Some(rules) =
                noted_rules(&text).filter(|&rules| words.eq_ignore_ascii_case(&rules_note(rules)))
            {
                heading.rules = Some(rules);
            } else {
                heading.comment += &comment_line(&text);
            }
        }
        match cursor.peek().map(|line| (line.number, starts_a_position(&line.text))) {
            Some((_, true)) => {}
            None if has_header => {}
            Some((number, false)) if has_header => {
                return Err(ReadError::new(number, "expected 'sfen' and a position"));
            }
            first => {
                let cause = format!("this is not an opening book, which starts with {HEADER}");
                let unlike = ReadError::new(first.map_or(1, |(number, _)| number), cause);
                return Err(cursor.failure.take().unwrap_or(unlike));
            }
        }
        Ok(Self { cursor, heading, positions: 0, open: None, last_move: None })
    }

    fn close(&mut self) -> Option<Entry> {
        let (_, mut entry) = self.open.take()?;
        self.last_move = None;
        entry.sort();
        Some(entry)
    }

    fn read_line(&mut self, text: &str, number: usize) -> Result<(), String> {
        if text.len() > MAX_LINE {
            return Err(format!("the line is longer than {} KiB", MAX_LINE >> 10));
        }
        let is_position = starts_a_position(text);
        let (data, remark) = if is_comment(text) { ("", text) } else { split_remark(text) };
        let data = narrow(data);
        if is_position {
            self.positions += 1;
            self.cursor.game_line = number;
            let position: Position =
                data.trim_start()[4..].parse().map_err(|error| format!("{error}"))?;
            self.open = Some((position, Entry::new(&position)));
        }
        let Some((position, entry)) = &mut self.open else { return Ok(()) };
        if data.split_whitespace().next().is_some_and(is_no_move) {
            // YaneuraOu writes such a line for a position in which the game is over.
            entry.comment(None, comment_line(&data));
        } else if !is_position && !data.is_empty() {
            let MoveLine { known, bad_reply, rest } = read_move(position, &data)?;
            if let Some(cause) = bad_reply {
                self.cursor.note(number, format!("the reply is left out: {cause}"));
            }
            self.last_move = Some(known.mv);
            entry.absorb(&known);
            // ShogiHome writes a move's comment there, with no mark.
            entry.comment(self.last_move, comment_line(&rest));
        }
        entry.comment(self.last_move, comment_line(remark));
        Ok(())
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self.cursor.peek().is_none_or(|line| starts_a_position(&line.text)) {
                // The line that cannot be decoded may be a position's, so it ends the one in hand.
                if let Some(entry) = self.close() {
                    return Some(Ok(entry));
                }
            }
            let Some(Line { text, number }) = self.cursor.next_line() else {
                return self.cursor.failure.take().map(Err);
            };
            if let Err(cause) = self.read_line(&text, number) {
                return Some(Err(ReadError::new(number, cause)));
            }
        }
    }
}

fn split_remark(line: &str) -> (&str, &str) {
    let start = [line.find(['#', '＃']), line.find("//")].into_iter().flatten().min();
    line.split_at(start.unwrap_or(line.len()))
}

fn is_no_move(word: &str) -> bool {
    ["none", "resign", "win"].iter().any(|no| no.eq_ignore_ascii_case(word))
}

struct MoveLine {
    known: BookMove,
    bad_reply: Option<String>,
    /// What follows the fields.
    rest: String,
}

/// Nothing between two spaces is an empty field, unless the spaces only line up columns.
fn read_move(position: &Position, text: &str) -> Result<MoveLine, String> {
    let is_whole = |line: &MoveLine| {
        line.bad_reply.is_none()
            && !line.rest.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    let has_gaps = text.trim().contains("  ") && text.trim().split(' ').count() >= 5;
    let with_gaps = has_gaps.then(|| read_fields(position, text.trim().split(' ')).ok()).flatten();
    with_gaps.filter(is_whole).map_or_else(|| read_fields(position, text.split_whitespace()), Ok)
}

/// Fields may be left off the end, or be empty or `none`. A move with no count was played once.
fn read_fields<'a>(
    position: &Position,
    mut fields: impl Iterator<Item = &'a str>,
) -> Result<MoveLine, String> {
    fn number<T: FromStr>(field: Option<&str>, name: &str) -> Result<Option<T>, String> {
        let read =
            |text: &str| text.parse().map_err(|_| format!("'{}' is not a {name}", excerpt(text)));
        field.map(read).transpose()
    }
    let legal = |position: &Position, text: &str| {
        let mv = text.parse().map_err(|error| format!("{error}"))?;
        position.check_move(mv, Rules::Standard).map(|()| mv).map_err(|error| error.to_string())
    };
    let mv = legal(position, fields.next().unwrap_or_default())?;
    let is_given = |field: &&str| !field.is_empty() && !is_no_move(field);
    let [reply, score, depth, count] = [(); 4].map(|()| fields.next().filter(is_given));
    let reply = reply.map(|text| legal(&position.after_unchecked(mv), text)).transpose();
    let known = BookMove {
        mv,
        reply: reply.clone().ok().flatten(),
        score: number(score, "score")?.unwrap_or(0),
        depth: number(depth, "depth")?.unwrap_or(0),
        count: number(count, "count")?.unwrap_or(1),
    };
    let rest = fields.collect::<Vec<_>>().join(" ").trim_start().into();
    Ok(MoveLine { known, bad_reply: reply.err(), rest })
}

/// Visits each position of a whole book. It fails if the input is no book.
pub(super) fn read_each(
    input: impl Read,
    mut visit: impl FnMut(Entry) -> Result<(), ReadError>,
) -> Result<(Heading, Vec<Fault>), ReadError> {
    let (mut entries, mut errors) = (Entries::new(input)?, Vec::new());
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) => {
                if entry.looks_like_standard_shogi() {
                    let cause = "this is a book of standard shogi: its start position has no drunk elephants";
                    errors.push(ReadError::new(entries.cursor.game_line, cause));
                }
                visit(entry)?;
            }
            Err(error) => errors.push(error),
        }
        if errors.len() > MAX_FAULTS {
            let ReadError { line, cause } = &errors[0];
            let cause = format!(
                "{cause}. Over {MAX_FAULTS} lines are bad: is this a book of standard shogi?"
            );
            return Err(ReadError::new(*line, cause));
        }
    }
    let Entries { heading, positions, cursor, .. } = entries;
    if let Some((promised, line)) = heading.promise.filter(|&(promised, _)| promised > positions) {
        let cause = format!(
            "the header promises {promised} positions, and the file has {positions}. Was it cut short?"
        );
        errors.push(ReadError::new(line, cause));
    }
    let fault = |is_harmless| move |error| Fault { error, is_harmless };
    let mut faults: Vec<_> = errors
        .into_iter()
        .map(fault(false))
        .chain(cursor.notes.into_iter().map(fault(true)))
        .collect();
    faults.sort_by_key(|fault| fault.error.line);
    Ok((heading, faults))
}

impl Book {
    /// Reads a whole book, less its bad lines, which it gives too. It fails if the input is no book.
    pub fn read(input: impl Read) -> Result<(Self, Vec<Fault>), ReadError> {
        let mut book = Self::default();
        let (Heading { rules, comment, .. }, faults) = read_each(input, |entry| {
            book.add(entry);
            Ok(())
        })?;
        Ok((Self { rules, comment, ..book }, faults))
    }
}
