//! What the rules need to know of a game's earlier positions. Each move adds to it in constant
//! time, so nothing has to replay the game.

use std::collections::HashMap;

use crate::{Kind, Move, Position};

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
    pub(crate) is_near_repetition: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct History {
    /// One for each position, the first and the present one included.
    visits: Vec<Visit>,
    /// By hash: how many visits have it, and which is the first.
    seen: HashMap<u64, (u32, usize)>,
}

impl History {
    pub(crate) fn new(start: &Position) -> Self {
        let mut history = Self { visits: Vec::new(), seen: HashMap::new() };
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
            (visit.idle_plies, visit.is_near_repetition) = (0, false);
        }
        self.add(after, visit);
    }

    fn add(&mut self, position: &Position, mut visit: Visit) {
        visit.hash = position.hash();
        let checks = &mut visit.checks_suffered[position.side_to_move().index()];
        *checks = if position.in_check() { *checks + 1 } else { 0 };
        let (count, _) = self.seen.entry(visit.hash).or_insert((0, self.visits.len()));
        *count += 1;
        visit.is_near_repetition |= *count + 1 >= Occurrences::FINAL;
        self.visits.push(visit);
    }

    /// Forgets the last move, and gives what it took.
    pub(crate) fn pop(&mut self) -> Option<Kind> {
        let visit = self.visits.pop()?;
        if let Some((count @ 2.., first)) = self.seen.remove(&visit.hash) {
            self.seen.insert(visit.hash, (count - 1, first));
        }
        visit.victim
    }

    pub(crate) fn occurrences(&self, hash: u64) -> Option<Occurrences> {
        let &(count, first) = self.seen.get(&hash)?;
        Some(Occurrences { count, plies_since_first: self.visits.len() - 1 - first })
    }
}
