//! One position of a book.

use std::cmp::Reverse;
use std::fmt;

use taishi_core::{Move, Position};

use crate::record::{VARIANT, standard_shogi};

/// A move of a book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// The reply that is expected.
    pub reply: Option<Move>,
    /// For the mover, with mates near ±32,000.
    pub score: i32,
    /// That of the search which gave the score.
    pub depth: u32,
    /// The games that played it.
    pub count: u64,
}

impl BookMove {
    /// With no score, and from no game.
    pub const fn new(mv: Move) -> Self {
        Self { mv, reply: None, score: 0, depth: 0, count: 0 }
    }

    /// The format has no sign for a missing score but a score and a depth of 0.
    pub const fn has_score(&self) -> bool {
        self.score != 0 || self.depth > 0
    }

    /// Counts add up, and the deeper score stays.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        if !self.has_score() || other.depth > self.depth {
            (self.score, self.depth) = (other.score, other.depth);
        }
        self.reply = self.reply.or(other.reply);
    }
}

/// Best first, and then commonest first. A move with no score comes after all that have one.
pub(super) fn sort(moves: &mut [BookMove]) {
    moves.sort_by_key(|known| {
        (Reverse((known.has_score(), known.score, known.count)), known.mv.to_bits())
    });
}

/// A position with its moves. It displays as its lines of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A quarter of the size of a `Position`.
    sfen: Box<str>,
    hash: u64,
    ply: u32,
    moves: Vec<BookMove>,
    /// Whole lines, each with its mark and its end, about a move or else about the position.
    comments: Vec<(Option<Move>, String)>,
}

impl Entry {
    /// A position with no moves yet.
    pub fn new(position: &Position) -> Self {
        let (sfen, hash, ply) = (position.to_string().into(), position.hash(), position.ply());
        Self { sfen, hash, ply, moves: Vec::with_capacity(1), comments: Vec::new() }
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

    /// Best first, and then commonest first.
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

    /// It leaves the moves to be sorted.
    pub(super) fn absorb(&mut self, other: &BookMove) {
        self.find_or_add(other.mv).absorb(other);
    }

    pub(super) fn comment(&mut self, about: Option<Move>, lines: String) {
        self.comments.extend((!lines.is_empty()).then_some((about, lines)));
    }

    /// Whether it is the start of standard shogi, and has no note that says otherwise.
    pub(super) fn looks_like_standard_shogi(&self) -> bool {
        self.hash == standard_shogi().hash()
            && !self.comments.iter().any(|(_, text)| text.contains(VARIANT))
    }

    /// Takes in another entry for the same position. Counts add up, and the deeper score stays.
    pub fn merge(&mut self, other: Self) {
        debug_assert_eq!(self.hash, other.hash);
        if other.ply < self.ply {
            (self.sfen, self.ply) = (other.sfen, other.ply);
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
        let comments = |f: &mut fmt::Formatter<'_>, subject| {
            let mut own = self.comments.iter().filter(|(about, _)| *about == subject);
            own.try_for_each(|(_, lines)| f.write_str(lines))
        };
        writeln!(f, "sfen {}", self.sfen)?;
        if self.looks_like_standard_shogi() {
            writeln!(f, "# {VARIANT}")?;
        }
        comments(f, None)?;
        self.moves.iter().try_for_each(|&BookMove { mv, reply, score, depth, count }| {
            let reply: &dyn fmt::Display = if let Some(reply) = &reply { reply } else { &"none" };
            writeln!(f, "{mv} {reply} {score} {depth} {count}")?;
            comments(f, Some(mv))
        })
    }
}
