//! A place in a stream of lines, for a format's reader.

use std::collections::VecDeque;

use taishi_core::excerpt;

use crate::reading::decoding::Line;
use crate::{Message, ReadError, message};

/// The most notes that are kept at once. If there are more, one extra note says so.
const MAX_NOTES: usize = 100;

/// The lines of a text that are still to be read. A format's reader may look ahead as far as it likes.
pub(crate) struct Cursor<'a> {
    source: Box<dyn Iterator<Item = Result<Line, ReadError>> + 'a>,
    /// Lines that have been looked at but not taken, with the next one first.
    ahead: VecDeque<Line>,
    /// A line that could not be read. Until it is taken, the text seems to end there.
    pub(crate) failure: Option<ReadError>,
    /// The warnings about what was skipped, and why.
    pub(crate) notes: Vec<ReadError>,
    /// The line on which the game being read starts.
    pub(crate) game_line: usize,
    /// Whether the first game is behind us, and with it any title of the whole file.
    pub(crate) has_read_a_game: bool,
    /// Whether the text is read as a list of positions. Any position is then accepted, even the
    /// start of standard shogi.
    pub(crate) wants_positions: bool,
    /// How many of a library's items have been skipped as deleted. One note tells of them all.
    pub(crate) deleted_items: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(source: impl Iterator<Item = Result<Line, ReadError>> + 'a) -> Self {
        Self {
            source: Box::new(source),
            ahead: VecDeque::new(),
            failure: None,
            notes: Vec::new(),
            game_line: 1,
            has_read_a_game: false,
            wants_positions: false,
            deleted_items: 0,
        }
    }

    /// Looks at a later line without taking it. A `distance` of 0 is the next line.
    pub(crate) fn look_ahead(&mut self, distance: usize) -> Option<&Line> {
        while self.ahead.len() <= distance && self.failure.is_none() {
            match self.source.next()? {
                Ok(line) => self.ahead.push_back(line),
                Err(error) => self.failure = Some(error),
            }
        }
        self.ahead.get(distance)
    }

    pub(crate) fn peek(&mut self) -> Option<&Line> {
        self.look_ahead(0)
    }

    /// Takes the next line if it passes a test, and otherwise leaves it to be read.
    pub(crate) fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<Line> {
        if is_wanted(&self.peek()?.text) { self.ahead.pop_front() } else { None }
    }

    pub(crate) fn next_line(&mut self) -> Option<Line> {
        self.next_if(|_| true)
    }

    pub(crate) fn skip_while(&mut self, is_unwanted: impl Fn(&str) -> bool) {
        while self.next_if(&is_unwanted).is_some() {}
    }

    pub(crate) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// Whether reading has come up to a line that could not be read.
    pub(crate) fn is_at_failure(&self) -> bool {
        self.ahead.is_empty() && self.failure.is_some()
    }

    /// Marks the next line as a game's first, and gives its number. It gives `None` at the end of the text.
    pub(crate) fn start_game(&mut self) -> Option<usize> {
        self.game_line = self.peek()?.number;
        Some(self.game_line)
    }

    /// Keeps a remark about a line for the user. Unlike an error, it costs no game.
    pub(crate) fn note(&mut self, line: usize, text: impl Into<Message>) {
        match self.notes.len() {
            ..MAX_NOTES => self.notes.push(ReadError::new(line, text)),
            MAX_NOTES => self.notes.push(ReadError::new(line, message!("and-so-on", "and so on"))),
            _ => {}
        }
    }

    /// Notes that a line was skipped as prose.
    pub(crate) fn note_title(&mut self, line: &Line) {
        self.note(
            line.number,
            message!("title", "taken for a title: {}", excerpt(line.text.trim())),
        );
    }
}
