//! The games of a stream, whatever its encoding and format.

use std::io::{BufRead, BufReader, Read};

use crate::positions::is_comment;
use crate::reading::cursor::Cursor;
use crate::reading::decoding::Decoder;
use crate::reading::foreign;
use crate::standard_shogi::VARIANT;
use crate::{Format, Message, ReadError, Record, message, selfplay};

/// A format must be recognised within this many lines, counted from the first line that is not
/// blank or a comment.
const MAX_UNRECOGNISED_LINES: usize = 1_000;

/// One game of a stream, or why it could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line on which the game starts, counted from 1. In self-play each game counts as a line.
    pub line: usize,
    /// The game as it is written. [`Record::conclude`] adds the result that the rules give.
    pub record: Result<Record, ReadError>,
}

impl Entry {
    /// An error that is about the stream as a whole, and not about one of its lines.
    fn of_bad_stream(cause: impl Into<Message>) -> Self {
        Self { line: 0, record: Err(ReadError::new(0, cause)) }
    }
}

/// Reads one game at a time, so its memory does not grow with the stream. A bad game gives an
/// error, and reading continues with the next game.
pub struct Reader<'a> {
    stream: Stream<'a>,
    /// The warnings about a self-play file. The warnings about a text are kept in its cursor.
    notes: Vec<ReadError>,
}

type Input<'a> = BufReader<Box<dyn Read + 'a>>;

/// How far a reader has come with its input, and what that has turned out to be.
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
    /// Makes a reader of games. It is an error if a text has none.
    pub fn new(input: impl Read + 'a) -> Self {
        Self::unread(Box::new(input), false)
    }

    /// Makes a reader for a list of positions, such as one to analyse. The list may be empty, and may
    /// hold standard shogi's start. Unless it shows another format, each of its lines is an entry.
    pub fn of_positions(input: impl Read + 'a) -> Self {
        Self::unread(Box::new(input), true)
    }

    fn unread(input: Box<dyn Read + 'a>, wants_positions: bool) -> Self {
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

    /// The warnings for the user since the last call, such as for a title that was skipped.
    pub fn take_notes(&mut self) -> Vec<ReadError> {
        match &mut self.stream {
            Stream::Text(text) => std::mem::take(&mut text.cursor.notes),
            _ => std::mem::take(&mut self.notes),
        }
    }

    /// Reads the next game. The stream is marked as ended unless it is put back, so an `Err` ends it.
    fn next_entry(&mut self) -> std::io::Result<Option<Entry>> {
        match std::mem::replace(&mut self.stream, Stream::Ended) {
            Stream::Unread { mut input, wants_positions } => {
                let start = input.fill_buf()?;
                if let Some(refusal) = foreign::compressed(start) {
                    return Ok(Some(Entry::of_bad_stream(refusal)));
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
        match self.next_entry() {
            Ok(entry) => entry,
            Err(cause) => Some(Entry::of_bad_stream(cause.to_string())),
        }
    }
}

/// The games of a stream that is text.
struct Text<'a> {
    cursor: Cursor<'a>,
    /// The format is found when the first game is asked for, and holds for the whole text.
    format: Option<Format>,
    has_ended: bool,
}

impl<'a> Text<'a> {
    const fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, format: None, has_ended: false }
    }

    /// Finds the format. The first line that is recognised decides, since a comment further down
    /// can quote another format.
    fn detect_format(&mut self) -> Result<Format, ReadError> {
        self.cursor.skip_while(|line| {
            // These look like comments, but mean something in KIF or are part of a game in PGN.
            let is_needed =
                line.starts_with("#KIF") || line.contains(VARIANT) || line.starts_with(';');
            is_comment(line) && !is_needed
        });
        let mut first_refusal = None;
        for distance in 0..MAX_UNRECOGNISED_LINES {
            let Some(line) = self.cursor.look_ahead(distance) else { break };
            if let Some(refusal) = foreign::of_standard_shogi(&line.text) {
                first_refusal.get_or_insert(refusal);
            } else if let Some(format) = Format::detect(&line.text) {
                return Ok(format);
            }
        }
        if let Some(refusal) = first_refusal {
            return Err(ReadError::new(1, refusal));
        }
        if self.cursor.wants_positions {
            return Ok(Format::USI);
        }
        let no_game =
            message!("no-game", "found no game: expected KIF, KI2, PGN, or lines of SFEN or USI");
        Err(self.cursor.failure.take().unwrap_or_else(|| ReadError::new(1, no_game)))
    }

    /// The text's format, which is detected on the first call.
    fn format(&mut self) -> Result<Format, ReadError> {
        if let Some(format) = self.format {
            return Ok(format);
        }
        let format = self.detect_format()?;
        self.format = Some(format);
        Ok(format)
    }

    fn next_game(&mut self) -> Option<Result<Record, ReadError>> {
        let format = match self.format() {
            Ok(format) => format,
            Err(error) => {
                self.has_ended = true;
                return Some(Err(error));
            }
        };
        let game = (format.codec.read)(&mut self.cursor);
        self.cursor.has_read_a_game = true;
        if !self.cursor.is_at_failure() {
            return game;
        }
        // The game ran into a line that could not be decoded. The game may be incomplete, so it is
        // dropped.
        let failure = self.cursor.failure.take()?;
        self.cursor.game_line = failure.line;
        // In KIF and PGN the game's remaining lines could pass for another game. In the other
        // formats each line is a game, so reading can go on.
        self.has_ended = format == Format::KIF || format == Format::PGN;
        Some(Err(failure))
    }
}

impl Iterator for Text<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.has_ended {
            return None;
        }
        let record = self.next_game()?;
        Some(Entry { line: self.cursor.game_line, record })
    }
}
