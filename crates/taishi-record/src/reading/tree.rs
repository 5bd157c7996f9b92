//! Building a tree of variations as a file is read.

use taishi_core::{Move, Position};

use crate::{Message, Ply, Record, append, message};

/// The deepest that variations may lie within variations.
pub const MAX_NESTING: usize = 500;
/// The most moves in one game, variations included.
pub(crate) const MAX_MOVES: usize = 200_000;
/// Keeping every position of a line would take too much memory. So only one position, a *landmark*,
/// is kept in this many plies.
const LANDMARK_SPACING: usize = 32;

pub(crate) fn too_many_moves() -> Message {
    message!("too-many-moves", "a game may have {} moves, variations included", MAX_MOVES)
}

pub(crate) fn too_deep() -> Message {
    message!("too-deep", "variations are nested more than {} deep", MAX_NESTING)
}

/// Gathers a game's moves into its main line and variations, in the order in which a file gives them.
///
/// The lines form a stack. Moves and comments go to the top one, called the *current* line, and a
/// variation is attached to its parent when it is closed. An `index` counts plies from the game's
/// start.
pub(crate) struct TreeBuilder {
    /// The main line, then each open variation within the one before.
    lines: Vec<OpenLine>,
    /// How many moves have been added, in all lines together.
    moves: usize,
    /// The comment before the game's first move.
    introduction: String,
    /// The comment that has come in a variation before its next move. It will be attached to that
    /// move.
    preface: Option<String>,
}

/// A line that may still get more moves.
struct OpenLine {
    /// How many plies of the game come before this line's first move.
    offset: usize,
    /// The position after this line's last move.
    end: Position,
    plies: Vec<Ply>,
    /// This line's start, and the position after every [`LANDMARK_SPACING`] plies from there.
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

    /// The position after `plies` of this line's own moves, replayed from the nearest landmark.
    fn position_after(&self, plies: usize) -> Position {
        let landmark = plies / LANDMARK_SPACING;
        let mut position = self.landmarks[landmark];
        for ply in &self.plies[landmark * LANDMARK_SPACING..plies] {
            position.play_unchecked(ply.mv);
        }
        position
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

    fn current(&self) -> &OpenLine {
        self.lines.last().expect("the main line is never closed")
    }

    fn current_mut(&mut self) -> &mut OpenLine {
        self.lines.last_mut().expect("the main line is never closed")
    }

    /// The position at the end of the current line, in which the next move is played.
    pub(crate) fn position(&self) -> Position {
        self.current().end
    }

    pub(crate) fn is_in_variation(&self) -> bool {
        self.lines.len() > 1
    }

    /// The number of plies from the game's start to the end of the current line.
    pub(crate) fn length(&self) -> usize {
        self.current().offset + self.current().plies.len()
    }

    /// The current line's last move, if it has one of its own.
    pub(crate) fn last_ply(&mut self) -> Option<&mut Ply> {
        self.current_mut().plies.last_mut()
    }

    /// The comment that words at this point of the file should be added to.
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
    pub(crate) fn previous_move(&self) -> Option<Move> {
        let index = self.length().checked_sub(1)?;
        let line = self.lines.iter().rev().find(|line| line.offset <= index)?;
        Some(line.plies[index - line.offset].mv)
    }

    /// Adds a move to the current line. The caller has checked that it is pseudo-legal.
    pub(crate) fn push(&mut self, mv: Move) -> Result<(), Message> {
        self.moves += 1;
        if self.moves > MAX_MOVES {
            return Err(too_many_moves());
        }
        let comment = self.preface.take().unwrap_or_default();
        self.current_mut().push(Ply { comment, ..Ply::new(mv) });
        Ok(())
    }

    /// Opens a variation in place of the current line's move at `index`.
    pub(crate) fn open(&mut self, index: usize) -> Result<(), Message> {
        if self.lines.len() > MAX_NESTING {
            return Err(too_deep());
        }
        let parent = self.current();
        if !(parent.offset..self.length()).contains(&index) {
            return Err(message!(
                "variation-off-line",
                "a variation replaces a move that has not been played"
            ));
        }
        let start = parent.position_after(index - parent.offset);
        self.lines.push(OpenLine::new(index, start));
        self.preface = Some(String::new());
        Ok(())
    }

    /// Opens a variation that goes on where the current line ends. A variation must replace a move,
    /// so this variation starts by repeating the `last` move.
    pub(crate) fn open_continuation(&mut self, last: Move) -> Result<(), Message> {
        self.open(self.length() - 1)?;
        self.push(last)?;
        self.preface = Some(String::new());
        Ok(())
    }

    /// Closes variations until the current line is one that could branch at `index`: it starts
    /// before that move, and reaches it.
    pub(crate) fn close_from(&mut self, index: usize) {
        while self.is_in_variation() && (self.current().offset >= index || self.length() < index) {
            self.close();
        }
    }

    /// Closes the current line, if it is a variation, and attaches it to the move that it replaces.
    pub(crate) fn close(&mut self) {
        if !self.is_in_variation() {
            return;
        }
        let mut closed = self.lines.pop().expect("a variation is open");
        let unplaced_words = self.preface.take().unwrap_or_default();
        let parent = self.current_mut();
        let replaced = &mut parent.plies[closed.offset - parent.offset];
        // A comment with no move after it is attached to the nearest move.
        let nearest_ply = closed.plies.last_mut().unwrap_or(replaced);
        append(&mut nearest_ply.comment, &unplaced_words);
        let Some(first) = closed.plies.first_mut() else { return };
        // An alternative to a variation's first move is an alternative to the replaced move too.
        let siblings = std::mem::take(&mut first.variations);
        replaced.variations.push(closed.plies);
        replaced.variations.extend(siblings);
    }

    /// Closes all variations. It gives a record its start and its moves, and adds to its comment.
    pub(crate) fn finish(mut self, record: &mut Record) {
        self.close_from(0);
        append(&mut record.comment, &self.introduction);
        let main_line = self.current_mut();
        record.start = main_line.position_after(0);
        record.plies = std::mem::take(&mut main_line.plies);
    }
}
