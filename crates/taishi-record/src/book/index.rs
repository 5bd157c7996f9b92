//! A book to play from. It keeps only the moves, in about a third of the file's size.

use std::io::Read;

use taishi_core::{Move, Position, Rules};

use super::BookMove;
use super::entry::sort;
use super::read::{Fault, read_each};
use crate::ReadError;

/// A book's moves by position. An index cannot be changed or written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Index {
    rules: Option<Rules>,
    /// Each move with its position's hash, sorted by that hash.
    moves: Vec<(u64, BookMove)>,
}

impl Index {
    /// Reads a whole book as [`Book::read`](super::Book::read) does. It also fails if the system refuses the memory.
    pub fn read(input: impl Read) -> Result<(Self, Vec<Fault>), ReadError> {
        let mut moves = Vec::new();
        let (heading, faults) = read_each(input, |entry| {
            let room = moves.try_reserve(entry.moves().len());
            room.map_err(|_| ReadError::new(0, "there is not enough memory for it"))?;
            moves.extend(entry.moves().iter().map(|&known| (entry.hash(), known)));
            Ok(())
        })?;
        // The sort is unstable because a stable sort would double the memory.
        moves.sort_unstable_by_key(|&(hash, _)| hash);
        moves.shrink_to_fit();
        Ok((Self { rules: heading.rules, moves }, faults))
    }

    /// The rule preset that the book's scores were searched under, if the book says.
    pub const fn rules(&self) -> Option<Rules> {
        self.rules
    }

    /// A position's moves, best first and then commonest first. Each is legal under some preset.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let mut moves = self.stored(position);
        // YaneuraOu's books may hold a position only with its colours swapped.
        if moves.is_empty() {
            moves = self.stored(&position.flipped());
            for known in &mut moves {
                known.mv = known.mv.flipped();
                known.reply = known.reply.map(Move::flipped);
            }
        }
        sort(&mut moves);
        moves
    }

    /// The moves under a position's own hash. A file may have a position twice, so they are merged.
    fn stored(&self, position: &Position) -> Vec<BookMove> {
        let first = self.moves.partition_point(|&(hash, _)| hash < position.hash());
        let mut moves: Vec<BookMove> = Vec::new();
        for (_, known) in
            self.moves[first..].iter().take_while(|&&(hash, _)| hash == position.hash())
        {
            match moves.iter_mut().find(|earlier| earlier.mv == known.mv) {
                Some(earlier) => earlier.absorb(known),
                None => moves.push(*known),
            }
        }
        moves
    }
}
