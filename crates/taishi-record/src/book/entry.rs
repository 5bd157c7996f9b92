//! One position of a book.

use std::cmp::Reverse;
use std::fmt;

use taishi_core::{Move, Position};

use crate::standard_shogi::{VARIANT, standard_shogi_start};

/// A move of a book, with what is known about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move itself.
    pub mv: Move,
    /// The reply that is expected.
    pub reply: Option<Move>,
    /// The score for the side that moves, with mates near ±32,000.
    pub score: i32,
    /// The depth of the search that gave the score.
    pub depth: u32,
    /// How many games played the move.
    pub count: u64,
}

impl BookMove {
    /// A move that has no score yet, and that no game has played.
    pub const fn new(mv: Move) -> Self {
        Self { mv, reply: None, score: 0, depth: 0, count: 0 }
    }

    /// Whether the move has been searched. The format shows a missing score only by a score and a
    /// depth of 0.
    pub const fn has_score(&self) -> bool {
        self.score != 0 || self.depth > 0
    }

    /// Merges in another entry for the same move. The counts are added, and the deeper score is
    /// kept.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        if !self.has_score() || other.depth > self.depth {
            self.score = other.score;
            self.depth = other.depth;
        }
        self.reply = self.reply.or(other.reply);
    }
}

/// Sorts moves best first, and then commonest first. A move with no score comes after all that have
/// one. The move's own bits break a tie, so that the order does not depend on how the book was made.
pub(super) fn sort(moves: &mut [BookMove]) {
    moves.sort_by_key(|known| {
        (Reverse((known.has_score(), known.score, known.count)), known.mv.to_bits())
    });
}

/// Comment lines of a book, ready to be written: each has its `#` and its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Comment {
    /// The move that the lines stand below, or `None` if they are about the position.
    about: Option<Move>,
    lines: String,
}

/// A position with its moves. It displays as its lines of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The position is kept as text, which takes a quarter of the memory that a `Position` does.
    sfen: Box<str>,
    hash: u64,
    /// The ply that the SFEN gives, which is the lowest at which the position has been met.
    ply: u32,
    moves: Vec<BookMove>,
    comments: Vec<Comment>,
}

impl Entry {
    /// A position with no moves yet.
    pub fn new(position: &Position) -> Self {
        Self {
            sfen: position.to_string().into(),
            hash: position.hash(),
            ply: position.ply(),
            // Most positions of a large book have only one move.
            moves: Vec::with_capacity(1),
            comments: Vec::new(),
        }
    }

    /// The position, with the lowest move number that it is known by.
    pub fn sfen(&self) -> &str {
        &self.sfen
    }

    /// The position's [hash](Position::hash).
    pub const fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) const fn ply(&self) -> u32 {
        self.ply
    }

    /// The position's moves, best first and then commonest first.
    pub fn moves(&self) -> &[BookMove] {
        &self.moves
    }

    /// Changes what is known of a legal move, which is added if it is new.
    pub fn update(&mut self, mv: Move, change: impl FnOnce(&mut BookMove)) {
        change(self.find_or_add(mv));
        self.sort();
    }

    /// Keeps only some of the moves.
    pub fn retain(&mut self, is_kept: impl FnMut(&BookMove) -> bool) {
        self.moves.retain(is_kept);
    }

    fn find_or_add(&mut self, mv: Move) -> &mut BookMove {
        let index = self.moves.iter().position(|known| known.mv == mv).unwrap_or_else(|| {
            self.moves.push(BookMove::new(mv));
            self.moves.len() - 1
        });
        &mut self.moves[index]
    }

    pub(super) fn sort(&mut self) {
        sort(&mut self.moves);
    }

    /// Merges in what is known of a move. The caller must [`sort`](Self::sort) the moves
    /// afterwards.
    pub(super) fn absorb(&mut self, other: &BookMove) {
        self.find_or_add(other.mv).absorb(other);
    }

    pub(super) fn add_comment(&mut self, about: Option<Move>, lines: String) {
        if !lines.is_empty() {
            self.comments.push(Comment { about, lines });
        }
    }

    fn write_comments(&self, f: &mut fmt::Formatter<'_>, about: Option<Move>) -> fmt::Result {
        for comment in self.comments.iter().filter(|comment| comment.about == about) {
            f.write_str(&comment.lines)?;
        }
        Ok(())
    }

    /// Whether the position is the start of standard shogi, and has no comment that names our
    /// variant.
    pub(super) fn looks_like_standard_shogi(&self) -> bool {
        self.hash == standard_shogi_start().hash()
            && !self.comments.iter().any(|comment| comment.lines.contains(VARIANT))
    }

    /// Merges in another entry for the same position. The counts are added, and the deeper score is
    /// kept.
    pub fn merge(&mut self, other: Self) {
        debug_assert_eq!(self.hash, other.hash);
        if other.ply < self.ply {
            self.sfen = other.sfen;
            self.ply = other.ply;
        }
        self.comments.extend(other.comments);
        for known in &other.moves {
            self.absorb(known);
        }
        self.sort();
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "sfen {}", self.sfen)?;
        if self.looks_like_standard_shogi() {
            writeln!(f, "# {VARIANT}")?;
        }
        self.write_comments(f, None)?;
        for &BookMove { mv, reply, score, depth, count } in &self.moves {
            match reply {
                Some(reply) => writeln!(f, "{mv} {reply} {score} {depth} {count}")?,
                None => writeln!(f, "{mv} none {score} {depth} {count}")?,
            }
            self.write_comments(f, Some(mv))?;
        }
        Ok(())
    }
}
