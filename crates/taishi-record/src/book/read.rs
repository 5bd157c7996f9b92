//! Reading a book position by position, and going on past its bad lines.

use std::io::Read;

use taishi_core::{Move, Position};

use super::heading::{Heading, StatedCount};
use super::lines::{MoveLine, SFEN, comment_line, is_no_move, split_comment, starts_a_position};
use super::{Book, Entry};
use crate::ReadError;
use crate::positions::is_comment;
use crate::reading::cursor::Cursor;
use crate::reading::decoding::{Decoder, Line};
use crate::text::narrow;

/// A file with more bad lines is taken for something else, such as a book of standard shogi.
const MAX_FAULTS: usize = 100;
/// The longest line that is parsed, in bytes.
const MAX_LINE: usize = 1 << 16;

/// Something wrong in a book's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{error}")]
pub struct Fault {
    /// What is wrong, and on which line.
    pub error: ReadError,
    /// Whether no move and no position was lost through the fault. A bad reply, for example, is
    /// harmless.
    pub is_harmless: bool,
}

/// Reads a book one position at a time. A bad line gives an error, and reading then continues.
pub struct Entries<'a> {
    cursor: Cursor<'a>,
    heading: Heading,
    /// How many lines have started a position, well or badly.
    positions: u64,
    /// The position whose moves are being read. After a bad position this is `None`, so that its
    /// moves are skipped with it.
    open: Option<(Position, Entry)>,
    /// The move that a comment would be about.
    last_move: Option<Move>,
}

impl<'a> Entries<'a> {
    /// Reads up to the first position. It fails unless the input starts as a book does, though the
    /// header may be missing.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut cursor = Cursor::new(Decoder::new(input));
        let heading = Heading::read(&mut cursor)?;
        Ok(Self { cursor, heading, positions: 0, open: None, last_move: None })
    }

    /// Finishes the position whose moves were being read, if there is one.
    fn close_entry(&mut self) -> Option<Entry> {
        let (_, mut entry) = self.open.take()?;
        self.last_move = None;
        entry.sort();
        Some(entry)
    }

    fn read_line(&mut self, text: &str, number: usize) -> Result<(), String> {
        if text.len() > MAX_LINE {
            return Err(format!("the line is longer than {} KiB", MAX_LINE >> 10));
        }
        let (data, comment) = if is_comment(text) { ("", text) } else { split_comment(text) };
        let data = narrow(data);
        if starts_a_position(text) {
            self.open_entry(&data, number)?;
        } else if !data.is_empty() {
            self.read_move(&data, number)?;
        }
        if let Some((_, entry)) = &mut self.open {
            entry.add_comment(self.last_move, comment_line(comment));
        }
        Ok(())
    }

    fn open_entry(&mut self, line: &str, number: usize) -> Result<(), String> {
        self.positions += 1;
        self.cursor.game_line = number;
        let sfen = &line.trim_start()[SFEN.len()..];
        let position = sfen.parse::<Position>().map_err(|error| error.to_string())?;
        self.open = Some((position, Entry::new(&position)));
        Ok(())
    }

    fn read_move(&mut self, line: &str, number: usize) -> Result<(), String> {
        let Some((position, entry)) = &mut self.open else { return Ok(()) };
        if line.split_whitespace().next().is_some_and(is_no_move) {
            // YaneuraOu writes such a line for a position in which the game is over.
            entry.add_comment(None, comment_line(line));
            return Ok(());
        }
        let MoveLine { book_move, reply_error, rest } = MoveLine::read(position, line)?;
        if let Some(cause) = reply_error {
            self.cursor.note(number, format!("the reply is left out: {cause}"));
        }
        self.last_move = Some(book_move.mv);
        entry.absorb(&book_move);
        // ShogiHome writes a move's comment after its fields, with no `#`.
        entry.add_comment(self.last_move, comment_line(&rest));
        Ok(())
    }

    /// The error for a book that has been read to its end, and has fewer positions than it says.
    fn missing_positions(&self) -> Option<ReadError> {
        let StatedCount { positions: promised, line } = *self.heading.stated_count.as_ref()?;
        let found = self.positions;
        if found >= promised {
            return None;
        }
        let cause = format!(
            "the header promises {promised} positions, and the file has {found}. Was it cut short?"
        );
        Some(ReadError::new(line, cause))
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // A line that cannot be decoded looks like the end of the text, and so closes the open
            // entry. That is intended: the line may have started a new position, whose moves must
            // not be added to this entry.
            let is_entry_over = self.cursor.peek().is_none_or(|line| starts_a_position(&line.text));
            if is_entry_over && let Some(entry) = self.close_entry() {
                return Some(Ok(entry));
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

/// Visits each position of a whole book, and gives its heading and its faults in the order of their
/// lines. It fails if the input is no book.
pub(super) fn read_each(
    input: impl Read,
    mut visit: impl FnMut(Entry) -> Result<(), ReadError>,
) -> Result<(Heading, Vec<Fault>), ReadError> {
    let mut entries = Entries::new(input)?;
    let mut errors = Vec::new();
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
            return Err(too_many_faults(&errors[0]));
        }
    }
    errors.extend(entries.missing_positions());
    let harmful = errors.into_iter().map(|error| Fault { error, is_harmless: false });
    let harmless = entries.cursor.notes.into_iter().map(|error| Fault { error, is_harmless: true });
    let mut faults: Vec<_> = harmful.chain(harmless).collect();
    faults.sort_by_key(|fault| fault.error.line);
    Ok((entries.heading, faults))
}

fn too_many_faults(first: &ReadError) -> ReadError {
    let cause = format!(
        "{}. Over {MAX_FAULTS} lines are bad: is this a book of standard shogi?",
        first.cause
    );
    ReadError::new(first.line, cause)
}

impl Book {
    /// Reads a whole book, and gives a fault for each bad line that it has left out. It fails if the
    /// input is no book.
    pub fn read(input: impl Read) -> Result<(Self, Vec<Fault>), ReadError> {
        let mut book = Self::default();
        let (Heading { rules, comment, .. }, faults) = read_each(input, |entry| {
            book.add(entry);
            Ok(())
        })?;
        Ok((Self { rules, comment, ..book }, faults))
    }
}
