//! Reading YaneuraOu's format: `sfen …`, and below it `MOVE REPLY SCORE DEPTH COUNT` for each move.

use std::io::Read;
use std::str::FromStr;

use taishi_core::{Move, Position, Rules, excerpt};

use super::{Book, BookMove, Entry, HEADER};
use crate::ReadError;
use crate::cursor::Cursor;
use crate::decoding::{Decoder, Line};
use crate::positions::is_comment;
use crate::record::one_line;
use crate::text::narrow;

/// A file with more bad lines is taken for something else, such as a book of standard shogi.
const MAX_FAULTS: usize = 100;
const MAX_LINE: usize = 1 << 16;

/// Reads a book one position at a time. A bad line gives an error, and the rest go on.
pub struct Entries<'a> {
    cursor: Cursor<'a>,
    comment: String,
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
    let text = one_line(text.trim());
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
        let (mut cursor, mut comment, mut has_header) =
            (Cursor::new(Decoder::new(input)), String::new(), false);
        while let Some(Line { text, number }) = cursor.next_if(is_comment) {
            let words = narrow(&text).split_whitespace().collect::<Vec<_>>().join(" ");
            if words.eq_ignore_ascii_case(HEADER) {
                has_header = true;
            } else if words.starts_with("#YANEURAOU-") {
                let cause = format!("the header is {}, and only {HEADER} is read", excerpt(&words));
                return Err(ReadError::new(number, cause));
            } else {
                comment += &comment_line(&text);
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
        Ok(Self { cursor, comment, open: None, last_move: None })
    }

    fn close(&mut self) -> Option<Entry> {
        let (_, mut entry) = self.open.take()?;
        self.last_move = None;
        entry.sort();
        Some(entry)
    }

    fn read_line(&mut self, text: &str) -> Result<(), String> {
        if text.len() > MAX_LINE {
            return Err(format!("the line is longer than {} KiB", MAX_LINE >> 10));
        }
        let is_position = starts_a_position(text);
        let (data, remark) = if is_comment(text) { ("", text) } else { split_remark(text) };
        let data = narrow(data);
        if is_position {
            let position: Position =
                data.trim_start()[4..].parse().map_err(|error| format!("{error}"))?;
            self.open = Some((position, Entry::new(&position)));
        }
        let Some((position, entry)) = &mut self.open else { return Ok(()) };
        if !is_position && !data.is_empty() {
            self.last_move = Some(entry.absorb(&read_move(position, &data)?).mv);
        }
        let about = entry.moves.iter_mut().find(|known| Some(known.mv) == self.last_move);
        *about.map_or(&mut entry.comment, |known| &mut known.comment) += &comment_line(remark);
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
            if let Err(cause) = self.read_line(&text) {
                return Some(Err(ReadError::new(number, cause)));
            }
        }
    }
}

fn split_remark(line: &str) -> (&str, &str) {
    let start = [line.find(['#', '＃']), line.find("//")].into_iter().flatten().min();
    line.split_at(start.unwrap_or(line.len()))
}

/// Fields may be left off the end, or be `none`. A move with no count was played once.
fn read_move(position: &Position, text: &str) -> Result<BookMove, String> {
    fn number<T: FromStr>(field: Option<&str>, name: &str) -> Result<Option<T>, String> {
        let read =
            |text: &str| text.parse().map_err(|_| format!("'{}' is not a {name}", excerpt(text)));
        field.map(read).transpose()
    }
    let legal = |position: &Position, text: &str| {
        let mv = text.parse().map_err(|error| format!("{error}"))?;
        position.check_move(mv, Rules::Standard).map(|()| mv).map_err(|error| error.to_string())
    };
    let mut words = text.split_whitespace();
    let mv = legal(position, words.next().unwrap_or_default())?;
    let is_given = |word: &&str| !["none", "resign"].iter().any(|no| no.eq_ignore_ascii_case(word));
    let [reply, score, depth, count] = [(); 4].map(|()| words.next().filter(is_given));
    let reply = reply.map(|text| legal(&position.after(mv), text));
    let rest: Vec<_> = words.collect();
    Ok(BookMove {
        mv,
        reply: reply.transpose().map_err(|cause| format!("the reply: {cause}"))?,
        score: number(score, "score")?.unwrap_or(0),
        depth: number(depth, "depth")?.unwrap_or(0),
        count: number(count, "count")?.unwrap_or(1),
        // ShogiHome writes a move's comment there, with no mark.
        comment: comment_line(&rest.join(" ")),
    })
}

impl Book {
    /// Reads a whole book, less its bad lines, which it gives too. It fails if the input is no book.
    pub fn read(input: impl Read) -> Result<(Self, Vec<ReadError>), ReadError> {
        let (mut entries, mut faults) = (Entries::new(input)?, Vec::new());
        let mut book = Self { comment: std::mem::take(&mut entries.comment), ..Self::default() };
        for entry in entries {
            match entry {
                Ok(entry) => book.add(entry),
                Err(fault) if faults.len() < MAX_FAULTS => faults.push(fault),
                Err(_) => {
                    let ReadError { line, cause } = &faults[0];
                    let cause = format!(
                        "{cause}. Over {MAX_FAULTS} lines are bad: is this a book of standard shogi?"
                    );
                    return Err(ReadError::new(*line, cause));
                }
            }
        }
        Ok((book, faults))
    }
}
