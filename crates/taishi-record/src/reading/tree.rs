//! Building a tree of variations as a file is read.

use taishi_core::{Move, Position};

use crate::{Message, Ply, Record, append, message};

/// The deepest that variations may lie within variations.
pub const MAX_NESTING: usize = 500;
/// The most moves in one game, variations included.
pub(crate) const MAX_MOVES: usize = 200_000;
/// Every position of a line would be too much to keep, so one is kept for so many plies.
const LANDMARK_SPACING: usize = 32;

pub(crate) fn too_many_moves() -> Message {
    message!("too-many-moves", "a game may have {} moves, variations included", MAX_MOVES)
}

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
    end: Position,
    plies: Vec<Ply>,
    /// Its start, and the position after every [`LANDMARK_SPACING`] plies from there.
    landmarks: Vec<Position>,
}

impl OpenLine {
    fn new(offset: usize, start: Position) -> Self {
        Self { offset, end: start, plies: Vec::new(), landmarks: vec![start] }
    }

    fn push(&mut self, ply: Ply) {
        self.end.play_unchecked(ply.mv);
        self.plies.push(ply);
        if self.plies.len().is_multiple_of(LANDMARK_SPACING) {
            self.landmarks.push(self.end);
        }
    }

    fn position_before(&self, index: usize) -> Position {
        let landmark = index / LANDMARK_SPACING;
        self.plies[landmark * LANDMARK_SPACING..index]
            .iter()
            .fold(self.landmarks[landmark], |position, ply| position.after_unchecked(ply.mv))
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
        if self.moves > MAX_MOVES {
            return Err(too_many_moves());
        }
        let comment = self.preface.take().unwrap_or_default();
        self.line().push(Ply { comment, ..Ply::new(mv) });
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
        record.start = self.line().position_before(0);
        record.plies = std::mem::take(&mut self.line().plies);
    }
}
