//! One position of a book.

use std::cmp::Reverse;
use std::fmt;

use taishi_core::{Move, Position};

/// A move of a book.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// Whole lines, each with its mark and its end.
    pub(super) comment: String,
}

impl BookMove {
    /// With no score, and from no game.
    pub const fn new(mv: Move) -> Self {
        Self { mv, reply: None, score: 0, depth: 0, count: 0, comment: String::new() }
    }

    /// The format has no sign for a missing score but a score and a depth of 0.
    pub const fn has_score(&self) -> bool {
        self.score != 0 || self.depth > 0
    }
}

/// A position with its moves. It displays as its lines of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A quarter of the size of a `Position`.
    sfen: Box<str>,
    hash: u64,
    ply: u32,
    pub(super) comment: String,
    pub(super) moves: Vec<BookMove>,
}

impl Entry {
    /// A position with no moves yet.
    pub fn new(position: &Position) -> Self {
        let (sfen, hash, ply) = (position.to_string().into(), position.hash(), position.ply());
        Self { sfen, hash, ply, comment: String::new(), moves: Vec::with_capacity(1) }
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
        self.moves.sort_by_key(|known| (Reverse((known.score, known.count)), known.mv.to_bits()));
    }

    /// Counts add up, and the deeper score stays. It leaves the moves to be sorted.
    pub(super) fn absorb(&mut self, other: &BookMove) -> &mut BookMove {
        let known = self.find_or_add(other.mv);
        known.count = known.count.saturating_add(other.count);
        if !known.has_score() || other.depth > known.depth {
            (known.score, known.depth) = (other.score, other.depth);
        }
        known.reply = known.reply.or(other.reply);
        known.comment += &other.comment;
        known
    }

    /// Takes in another entry for the same position. Counts add up, and the deeper score stays.
    pub fn merge(&mut self, other: Self) {
        debug_assert_eq!(self.hash, other.hash);
        if other.ply < self.ply {
            (self.sfen, self.ply) = (other.sfen, other.ply);
        }
        self.comment += &other.comment;
        for known in &other.moves {
            self.absorb(known);
        }
        self.sort();
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sfen {}\n{}", self.sfen, self.comment)?;
        self.moves.iter().try_for_each(|BookMove { mv, reply, score, depth, count, comment }| {
            let reply: &dyn fmt::Display = if let Some(reply) = reply { reply } else { &"none" };
            write!(f, "{mv} {reply} {score} {depth} {count}\n{comment}")
        })
    }
}
