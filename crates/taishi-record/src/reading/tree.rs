//! Building a tree of variations as a file is read.

use taishi_core::{Message, Move, Position, message};

use crate::{Ply, Record, append};

/// The deepest that variations may lie within variations.
pub const MAX_NESTING: usize = 500;
/// The most moves in one game, variations included.
const MAX_MOVES: usize = 200_000;
/// The most moves in one line of a KIF or PGN game.
pub const MAX_LINE: usize = 10_000;

pub(crate) struct TreeBuilder {
    /// The main line, then each open variation within the one before.
    lines: Vec<OpenLine>,
    moves: usize,
    /// What is said before the game's first move.
    introduction: String,
    /// What is said in a variation before its next move, to which it will belong.
    preface: Option<String>,
}

struct OpenLine {
    /// How many plies from the start it begins.
    offset: usize,
    start: Position,
    end: Position,
    plies: Vec<Ply>,
    /// The position before each ply would be too much to keep, so this keeps the latest one asked for.
    cursor: (usize, Position),
}

impl OpenLine {
    fn new(offset: usize, start: Position) -> Self {
        Self { offset, start, end: start, plies: Vec::new(), cursor: (0, start) }
    }

    fn position_before(&mut self, index: usize) -> Position {
        let (from, position) = if self.cursor.0 <= index { self.cursor } else { (0, self.start) };
        self.cursor = (
            index,
            self.plies[from..index]
                .iter()
                .fold(position, |position, ply| position.after_unchecked(ply.mv)),
        );
        self.cursor.1
    }
}

impl TreeBuilder {
    pub(crate) fn new(start: Position) -> Self {
        Self {
            lines: vec![OpenLine::new(0, start)],
            moves: 0,
            introduction: String::new(),
            preface: None,
        }
    }

    fn line(&mut self) -> &mut OpenLine {
        self.lines.last_mut().expect("the main line is never closed")
    }

    pub(crate) fn position(&mut self) -> Position {
        self.line().end
    }

    pub(crate) fn is_in_variation(&self) -> bool {
        self.lines.len() > 1
    }

    /// How many plies from the start the open line ends.
    pub(crate) fn length(&mut self) -> usize {
        self.line().offset + self.line().plies.len()
    }

    pub(crate) fn last_ply(&mut self) -> Option<&mut Ply> {
        self.line().plies.last_mut()
    }

    /// Where a comment at this point belongs.
    pub(crate) fn comment(&mut self) -> &mut String {
        let last_ply = self.lines.last_mut().and_then(|line| line.plies.last_mut());
        match (&mut self.preface, last_ply) {
            (Some(preface), _) => preface,
            (None, Some(ply)) => &mut ply.comment,
            (None, None) => &mut self.introduction,
        }
    }

    /// Changes the start position, before any move has been played.
    pub(crate) fn restart(&mut self, start: Position) {
        self.lines = vec![OpenLine::new(0, start)];
    }

    /// The move that led to the present position, which may be in an outer line.
    pub(crate) fn previous_move(&mut self) -> Option<Move> {
        let index = self.length().checked_sub(1)?;
        let line = self.lines.iter().rev().find(|line| line.offset <= index)?;
        Some(line.plies[index - line.offset].mv)
    }

    pub(crate) fn push(&mut self, mv: Move) -> Result<(), Message> {
        self.moves += 1;
        if self.moves > MAX_MOVES || self.length() >= MAX_LINE {
            return Err(message!(
                "too-many-moves",
                "a game may have {} moves in a line, and {} in all",
                MAX_LINE,
                MAX_MOVES
            ));
        }
        let comment = self.preface.take().unwrap_or_default();
        self.line().end.play_unchecked(mv);
        self.line().plies.push(Ply { comment, ..Ply::new(mv) });
        Ok(())
    }

    /// Opens a variation in place of the open line's move at `index` plies from the start.
    pub(crate) fn open(&mut self, index: usize) -> Result<(), Message> {
        if self.lines.len() > MAX_NESTING {
            return Err(message!(
                "too-deep",
                "variations are nested more than {} deep",
                MAX_NESTING
            ));
        }
        let line = self.line();
        let local = index.checked_sub(line.offset).filter(|&local| local < line.plies.len());
        let start = line.position_before(local.ok_or(message!(
            "variation-off-line",
            "a variation replaces a move that has not been played"
        ))?);
        self.lines.push(OpenLine::new(index, start));
        self.preface = Some(String::new());
        Ok(())
    }

    /// Opens a variation that goes on where the open line ends. It repeats the last move.
    pub(crate) fn open_continuation(&mut self, last: Move) -> Result<(), Message> {
        let index = self.length() - 1;
        self.open(index).and_then(|()| self.push(last))?;
        self.preface = Some(String::new());
        Ok(())
    }

    /// Closes variations until the open one is a line that could branch at `index`.
    pub(crate) fn close_from(&mut self, index: usize) {
        while self.is_in_variation() && (self.line().offset >= index || self.length() < index) {
            self.close();
        }
    }

    pub(crate) fn close(&mut self) {
        let Some(mut closed) = self.is_in_variation().then(|| self.lines.pop()).flatten() else {
            return;
        };
        // Words with no move after them stay as near to their place as they can.
        let unplaced = self.preface.take().unwrap_or_default();
        let parent = self.line();
        let replaced = &mut parent.plies[closed.offset - parent.offset];
        append(
            closed.plies.last_mut().map_or(&mut replaced.comment, |ply| &mut ply.comment),
            &unplaced,
        );
        let Some(first) = closed.plies.first_mut() else { return };
        // An alternative to a variation's first move is its sibling.
        let siblings = std::mem::take(&mut first.variations);
        replaced.variations.push(closed.plies);
        replaced.variations.extend(siblings);
    }

    /// Gives a record its start and its moves, and adds to its comment.
    pub(crate) fn finish(mut self, record: &mut Record) {
        self.close_from(0);
        append(&mut record.comment, &self.introduction);
        (record.start, record.plies) = (self.line().start, std::mem::take(&mut self.line().plies));
    }
}
