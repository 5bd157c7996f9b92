//! A place in a stream of lines, for a format's reader.

use std::collections::VecDeque;

use taishi_core::excerpt;

use crate::reading::decoding::Line;
use crate::{Message, ReadError, message};

pub(crate) struct Cursor<'a> {
    source: Box<dyn Iterator<Item = Result<Line, ReadError>> + 'a>,
    ahead: VecDeque<Line>,
    /// A line that could not be read. Until it is taken, the text seems to end there.
    pub(crate) failure: Option<ReadError>,
    /// What was passed over, and why.
    pub(crate) notes: Vec<ReadError>,
    /// The line on which the game being read starts.
    pub(crate) game_line: usize,
    pub(crate) has_read_a_game: bool,
    /// Whether any position is wanted, even the start of standard shogi.
    pub(crate) wants_positions: bool,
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
        }
    }

    /// The line so many after the next.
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

    pub(crate) fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<Line> {
        is_wanted(&self.peek()?.text).then(|| self.ahead.pop_front())?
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

    /// Marks the next line as a game's first, or gives none at the end.
    pub(crate) fn start_game(&mut self) -> Option<usize> {
        self.game_line = self.peek()?.number;
        Some(self.game_line)
    }

    pub(crate) fn note(&mut self, line: usize, text: impl Into<Message>) {
        const MAX_NOTES: usize = 100;
        match self.notes.len() {
            ..MAX_NOTES => self.notes.push(ReadError::new(line, text)),
            MAX_NOTES => self.notes.push(ReadError::new(line, message!("and-so-on", "and so on"))),
            _ => {}
        }
    }

    pub(crate) fn note_title(&mut self, line: &Line) {
        self.note(
            line.number,
            message!("title", "taken for a title: {}", excerpt(line.text.trim())),
        );
    }
}
