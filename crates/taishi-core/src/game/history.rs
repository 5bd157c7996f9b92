//! What the rules need to know of a game's earlier positions. Each move adds to it in constant
//! time, so nothing has to replay the game.

use std::collections::HashMap;

use crate::{Kind, Move, Position};

/// An odd number with well-mixed bits, 2^64 divided by the golden ratio.
const ROUTE_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// How often a position has occurred in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occurrences {
    /// The present position counts too, if it is the one.
    pub count: u32,
    /// From its first occurrence to the present position.
    pub plies_since_first: usize,
}

impl Occurrences {
    /// The occurrence that ends a game.
    pub const FINAL: u32 = 4;

    pub(crate) const fn end_the_game(&self) -> bool {
        self.count >= Self::FINAL
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Visit {
    hash: u64,
    /// What the move that led here took.
    pub(crate) victim: Option<Kind>,
    pub(crate) idle_plies: u32,
    /// By colour.
    pub(crate) checks_suffered: [u32; 2],
    /// A hash of every position up to this one, in their order.
    pub(crate) route: u64,
    /// Those of the history's `last_chances` that could recur from here, as the start and the end of a range.
    last_chances: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct History {
    /// One for each position, the first and the present one included.
    visits: Vec<Visit>,
    /// By hash: how many visits have it, and which is the first.
    seen: HashMap<u64, (u32, usize)>,
    /// Each position that has come within one occurrence of ending the game, in that order.
    last_chances: Vec<Position>,
}

impl History {
    pub(crate) fn new(start: &Position) -> Self {
        let mut history =
            Self { visits: Vec::new(), seen: HashMap::new(), last_chances: Vec::new() };
        history.add(start, Visit::default());
        history
    }

    pub(crate) fn last(&self) -> &Visit {
        &self.visits[self.visits.len() - 1]
    }

    pub(crate) fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        let mut visit = Visit { victim: before.kind_at(mv.to()), ..*self.last() };
        visit.idle_plies += 1;
        if before.is_irreversible(mv) {
            visit.idle_plies = 0;
            visit.last_chances.0 = self.last_chances.len();
        }
        self.add(after, visit);
    }

    fn add(&mut self, position: &Position, mut visit: Visit) {
        visit.hash = position.hash();
        let checks = &mut visit.checks_suffered[position.side_to_move().index()];
        *checks = if position.in_check() { *checks + 1 } else { 0 };
        let (count, _) = self.seen.entry(visit.hash).or_insert((0, self.visits.len()));
        *count += 1;
        if *count + 1 == Occurrences::FINAL {
            self.last_chances.push(*position);
        }
        visit.last_chances.1 = self.last_chances.len();
        visit.route = visit.route.rotate_left(5).wrapping_mul(ROUTE_MULTIPLIER) ^ visit.hash;
        self.visits.push(visit);
    }

    /// Forgets the last move, and gives what it took.
    pub(crate) fn pop(&mut self) -> Option<Kind> {
        let visit = self.visits.pop()?;
        if let Some((count @ 2.., first)) = self.seen.remove(&visit.hash) {
            self.seen.insert(visit.hash, (count - 1, first));
        }
        self.last_chances.truncate(self.last().last_chances.1);
        visit.victim
    }

    /// What the move to each position took.
    pub(crate) fn victims(&self) -> impl DoubleEndedIterator<Item = Option<Kind>> {
        self.visits.iter().map(|visit| visit.victim)
    }

    pub(crate) fn last_chances(&self) -> &[Position] {
        &self.last_chances[self.last().last_chances.0..]
    }

    pub(crate) fn occurrences(&self, hash: u64) -> Option<Occurrences> {
        let &(count, first) = self.seen.get(&hash)?;
        Some(Occurrences { count, plies_since_first: self.visits.len() - 1 - first })
    }
}
