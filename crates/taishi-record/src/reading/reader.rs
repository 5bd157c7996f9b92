//! The games of a stream, whatever its encoding and format.

use std::io::{BufRead, BufReader, Read};

use crate::positions::is_comment;
use crate::reading::cursor::Cursor;
use crate::reading::decoding::Decoder;
use crate::reading::foreign;
use crate::{Format, ReadError, Record, message, selfplay};

/// A format must show itself within so many lines that are not blank or comments.
const MAX_UNRECOGNISED_LINES: usize = 1_000;

/// One game of a stream, or why it could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line on which it starts, from 1. In self-play each game counts as a line.
    pub line: usize,
    /// As it is written. [`Record::conclude`] adds the result that the rules give.
    pub record: Result<Record, ReadError>,
}

/// Reads one game at a time, so its memory does not grow with the stream. A bad game gives an
/// error, and the rest go on.
pub struct Reader<'a> {
    stream: Stream<'a>,
    notes: Vec<ReadError>,
}

type Input<'a> = BufReader<Box<dyn Read + 'a>>;

enum Stream<'a> {
    /// Nothing is read before the first game is asked for.
    Unread {
        input: Input<'a>,
        wants_positions: bool,
    },
    Text(Text<'a>),
    SelfPlay {
        reader: selfplay::Reader<Input<'a>>,
        games: usize,
    },
    Ended,
}

impl<'a> Reader<'a> {
    /// For a stream of games. It is an error if a text has none.
    pub fn new(input: impl Read + 'a) -> Self {
        Self::of(Box::new(input), false)
    }

    /// For a stream whose positions are what matter. It may be empty, and unless it shows another
    /// format, each of its lines is an entry.
    pub fn of_positions(input: impl Read + 'a) -> Self {
        Self::of(Box::new(input), true)
    }

    fn of(input: Box<dyn Read + 'a>, wants_positions: bool) -> Self {
        let stream = Stream::Unread { input: BufReader::new(input), wants_positions };
        Self { stream, notes: Vec::new() }
    }

    /// Each game, without the line on which it starts.
    pub fn records(self) -> impl Iterator<Item = Result<Record, ReadError>> + 'a {
        self.map(|entry| entry.record)
    }

    /// The format of a text, once a game has been read.
    pub const fn format(&self) -> Option<Format> {
        if let Stream::Text(text) = &self.stream { text.format } else { None }
    }

    /// What has been passed over since the last call, such as a title, for the user to hear of.
    pub fn take_notes(&mut self) -> Vec<ReadError> {
        match &mut self.stream {
            Stream::Text(text) => std::mem::take(&mut text.cursor.notes),
            _ => std::mem::take(&mut self.notes),
        }
    }

    /// An error is one of the stream as a whole, which ends it.
    fn next_entry(&mut self) -> std::io::Result<Option<Entry>> {
        match std::mem::replace(&mut self.stream, Stream::Ended) {
            Stream::Unread { mut input, wants_positions } => {
                let start = input.fill_buf()?;
                if let Some(refusal) = foreign::compressed(start) {
                    return Ok(Some(Entry { line: 0, record: Err(ReadError::new(0, refusal)) }));
                }
                self.stream = if start.starts_with(selfplay::MAGIC) {
                    Stream::SelfPlay { reader: selfplay::Reader::new(input)?, games: 0 }
                } else {
                    let mut cursor = Cursor::new(Decoder::new(input));
                    cursor.wants_positions = wants_positions;
                    Stream::Text(Text::new(cursor))
                };
                self.next_entry()
            }
            Stream::Text(mut text) => {
                let entry = text.next();
                self.stream = Stream::Text(text);
                Ok(entry)
            }
            Stream::SelfPlay { mut reader, games } => {
                let number = games + 1;
                let record = reader.next_record(number)?;
                if record.is_some() {
                    self.stream = Stream::SelfPlay { reader, games: number };
                } else if reader.is_cut_short() {
                    let note = format!("game {number} is cut short, and left out");
                    self.notes.push(ReadError::new(0, note));
                }
                Ok(record.map(|record| Entry { line: number, record: Ok(record) }))
            }
            Stream::Ended => Ok(None),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let failed = |cause: std::io::Error| {
            Some(Entry { line: 0, record: Err(ReadError::new(0, cause.to_string())) })
        };
        self.next_entry().unwrap_or_else(failed)
    }
}

struct Text<'a> {
    cursor: Cursor<'a>,
    format: Option<Format>,
    has_ended: bool,
}

impl<'a> Text<'a> {
    const fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, format: None, has_ended: false }
    }

    /// A comment can quote another format, so the first line that is recognised decides.
    fn detect(&mut self) -> Result<Format, ReadError> {
        self.cursor.skip_while(|line| {
            let is_telling = line.starts_with("#KIF") || line.contains("shoshogi");
            is_comment(line) && !line.starts_with(';') && !is_telling
        });
        let mut refusal = None;
        for distance in 0..MAX_UNRECOGNISED_LINES {
            let Some(line) = self.cursor.look_ahead(distance) else { break };
            let foreign = foreign::of_standard_shogi(&line.text);
            if let Some(format) = Format::detect(&line.text).filter(|_| foreign.is_none()) {
                return Ok(format);
            }
            refusal = refusal.or(foreign);
        }
        if let Some(refusal) = refusal {
            return Err(ReadError::new(1, refusal));
        } else if self.cursor.wants_positions {
            return Ok(Format::USI);
        }
        let nothing =
            message!("no-game", "found no game: expected KIF, KI2, PGN, or lines of SFEN or USI");
        Err(self.cursor.failure.take().unwrap_or_else(|| ReadError::new(1, nothing)))
    }

    fn next_game(&mut self) -> Option<Result<Record, ReadError>> {
        let format = match self.format.map_or_else(|| self.detect(), Ok) {
            Ok(format) => *self.format.insert(format),
            Err(error) => {
                self.has_ended = true;
                return Some(Err(error));
            }
        };
        let game = (format.0.read)(&mut self.cursor);
        self.cursor.has_read_a_game = true;
        if !self.cursor.is_at_failure() {
            return game;
        }
        // A game that ran into the bad line may have been cut short by it.
        let failure = self.cursor.failure.take()?;
        self.cursor.game_line = failure.line;
        // Its remaining lines could pass for another game, unless each line is one.
        self.has_ended = format.is_lossless();
        Some(Err(failure))
    }
}

impl Iterator for Text<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let record = (!self.has_ended).then(|| self.next_game())??;
        Some(Entry { line: self.cursor.game_line, record })
    }
}
