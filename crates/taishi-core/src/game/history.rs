//! What the rules need to know of a game's earlier positions. Each move extends this history in constant time,
//! so nothing has to replay the game.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::{Kind, Move, Position};

/// An odd number with well-mixed bits, 2^64 divided by the golden ratio.
const HISTORY_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// How often a position has occurred in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrences {
    /// The number of occurrences, the present one included.
    pub count: u32,
    /// The plies from its first occurrence to the present position.
    pub plies_since_first: usize,
}

impl Occurrences {
    /// A game ends when a position occurs this many times.
    pub const FINAL: u32 = 4;

    pub(crate) const fn is_final(&self) -> bool {
        self.count >= Self::FINAL
    }
}

/// The record of one position of the game, with the counters and hashes as they stood when it was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Visit {
    hash: u64,
    /// What the move that led here captured.
    pub(crate) victim: Option<Kind>,
    /// The plies since the last irreversible move.
    pub(crate) idle_plies: u32,
    /// For how many of its turns in a row each side has been in check, by colour.
    pub(crate) checks_suffered: [u32; 2],
    /// A hash of every position up to this one, in their order.
    pub(crate) history_hash: u64,
    /// An index into the history's `positions_near_repetition`. The positions before this index precede an
    /// irreversible move, and cannot recur.
    near_repetition_start: usize,
    /// How many `positions_near_repetition` the history had here, so that an undo can drop the later ones.
    near_repetition_end: usize,
}

/// A summary of the visits to one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Repeats {
    count: u32,
    /// The index of the position's first visit.
    first_visit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct History {
    /// One visit for each position, the first and the present one included.
    visits: Vec<Visit>,
    repeats_by_hash: HashMap<u64, Repeats>,
    /// Each position that has come within one occurrence of ending the game, in the order in which that
    /// happened.
    positions_near_repetition: Vec<Position>,
}

impl History {
    pub(crate) fn new(start: &Position) -> Self {
        let mut history = Self {
            visits: Vec::new(),
            repeats_by_hash: HashMap::new(),
            positions_near_repetition: Vec::new(),
        };
        history.add(start, Visit::default());
        history
    }

    /// The visit of the present position.
    pub(crate) fn last(&self) -> &Visit {
        &self.visits[self.visits.len() - 1]
    }

    /// Records a move.
    pub(crate) fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        let mut visit = Visit { victim: before.kind_at(mv.to()), ..*self.last() };
        if before.is_irreversible(mv) {
            visit.idle_plies = 0;
            visit.near_repetition_start = self.positions_near_repetition.len();
        } else {
            visit.idle_plies += 1;
        }
        self.add(after, visit);
    }

    /// Completes a visit that still has the previous one's hashes and checks, and records it.
    fn add(&mut self, position: &Position, mut visit: Visit) {
        visit.hash = position.hash();
        visit.history_hash =
            visit.history_hash.rotate_left(5).wrapping_mul(HISTORY_MULTIPLIER) ^ visit.hash;

        let checks = &mut visit.checks_suffered[position.side_to_move().index()];
        *checks = if position.in_check() { *checks + 1 } else { 0 };

        let never_seen = Repeats { count: 0, first_visit: self.visits.len() };
        let repeats = self.repeats_by_hash.entry(visit.hash).or_insert(never_seen);
        repeats.count += 1;
        if repeats.count == Occurrences::FINAL - 1 {
            self.positions_near_repetition.push(*position);
        }
        visit.near_repetition_end = self.positions_near_repetition.len();

        self.visits.push(visit);
    }

    /// Forgets the last move, of which there must be one, and returns what it captured.
    pub(crate) fn pop(&mut self) -> Option<Kind> {
        let visit = self.visits.pop()?;
        if let Entry::Occupied(mut repeats) = self.repeats_by_hash.entry(visit.hash) {
            repeats.get_mut().count -= 1;
            if repeats.get().count == 0 {
                repeats.remove();
            }
        }
        self.positions_near_repetition.truncate(self.last().near_repetition_end);
        visit.victim
    }

    /// What the move to each position captured.
    pub(crate) fn victims(&self) -> impl DoubleEndedIterator<Item = Option<Kind>> {
        self.visits.iter().map(|visit| visit.victim)
    }

    /// The positions that can still recur, and would end the game if they did.
    pub(crate) fn positions_near_repetition(&self) -> &[Position] {
        &self.positions_near_repetition[self.last().near_repetition_start..]
    }

    pub(crate) fn occurrences(&self, hash: u64) -> Option<Occurrences> {
        let &Repeats { count, first_visit } = self.repeats_by_hash.get(&hash)?;
        let present_visit = self.visits.len() - 1;
        Some(Occurrences { count, plies_since_first: present_visit - first_visit })
    }
}
