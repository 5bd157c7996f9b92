//! What a proof remembers as it goes: the facts of exhaustive search, the finder's wins, and killer moves.

use std::collections::HashMap;

use bytemuck::Zeroable;
use taishi_core::Move;

/// A winning move, and the plies within which it wins, itself included.
#[derive(Clone, Copy)]
pub(super) struct Win {
    pub(super) mv: Move,
    pub(super) plies: u32,
}

/// What exhaustive search has shown about a position with the attacker to move.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Fact {
    key: u64,
    /// There is no win within this many plies.
    safe_for: u16,
    /// There is a win within this many plies, if there is a `winning_move`.
    wins_in: u16,
    /// The bits of the move that wins, or zero if none is known.
    winning_move: u16,
}

impl Fact {
    pub(super) fn rules_out_win_within(self, plies: u32) -> bool {
        plies <= self.safe_for.into()
    }

    pub(super) fn winning_move_within(self, plies: u32) -> Option<Move> {
        if plies >= self.wins_in.into() { Move::from_bits(self.winning_move) } else { None }
    }

    /// Records the result of a search that was `plies` deep.
    pub(super) fn record(&mut self, plies: u32, winning_move: Option<Move>) {
        match winning_move {
            Some(mv) => {
                self.wins_in = plies as u16;
                self.winning_move = mv.to_bits();
            }
            None => self.safe_for = plies as u16,
        }
    }

    /// The depth of the deepest search behind the fact, which is a measure of what it has cost.
    fn depth(self) -> u16 {
        self.safe_for.max(self.wins_in)
    }
}

/// The transposition table of exhaustive search. A fact may be overwritten, since it can be found again.
#[derive(Default)]
pub(super) struct FactTable {
    /// The slots are not allocated until a search is deep enough to need them.
    slots: Vec<Fact>,
}

impl FactTable {
    const SIZE: usize = 1 << 20;
    /// The table is allocated only for a search of at least this many plies. A shallower search
    /// ends too soon to repay the cost of the allocation.
    const MIN_PLIES: u32 = 7;
    /// A new fact replaces another position's fact, unless the old fact is deeper by more than this
    /// many plies.
    const REPLACEMENT_SLACK: u16 = 2;

    /// Allocates the table, if it is not yet allocated and a search of `plies` is deep enough to
    /// need it.
    pub(super) fn prepare_for(&mut self, plies: u32) {
        if plies >= Self::MIN_PLIES && self.slots.is_empty() {
            self.slots = bytemuck::zeroed_vec(Self::SIZE);
        }
    }

    /// The stored fact with this key, or else an empty fact.
    pub(super) fn get(&self, key: u64) -> Fact {
        match self.slots.get(key as usize % Self::SIZE) {
            Some(&fact) if fact.key == key => fact,
            _ => Fact { key, ..Fact::zeroed() },
        }
    }

    pub(super) fn store(&mut self, fact: Fact) {
        if let Some(old) = self.slots.get_mut(fact.key as usize % Self::SIZE)
            && (old.key == fact.key || old.depth() <= fact.depth() + Self::REPLACEMENT_SLACK)
        {
            *old = fact;
        }
    }
}

/// The wins that the finder has proved. These wins make up the proof, and are too long for
/// exhaustive search to find again. So, unlike a fact, a win is never evicted.
#[derive(Default)]
pub(super) struct FindersWins {
    /// For each situation's key, the move and the plies. Sixteen bits for the plies keep the map small.
    wins: HashMap<u64, (Move, u16)>,
}

impl FindersWins {
    /// This many wins, together with the table of facts, keep a proof within 80 MB.
    const MAX_LEN: usize = 1_800_000;

    pub(super) fn is_full(&self) -> bool {
        self.wins.len() >= Self::MAX_LEN
    }

    pub(super) fn get(&self, key: u64) -> Option<Win> {
        self.wins.get(&key).map(|&(mv, plies)| Win { mv, plies: plies.into() })
    }

    pub(super) fn insert(&mut self, key: u64, win: Win) {
        self.wins.insert(key, (win.mv, win.plies as u16));
    }

    /// Lowers the length of a stored win to `plies`, if the stored length is greater.
    pub(super) fn shorten(&mut self, key: u64, plies: u32) {
        if let Some((_, stored_plies)) = self.wins.get_mut(&key) {
            *stored_plies = plies.min((*stored_plies).into()) as u16;
        }
    }
}

/// For each number of plies left, the move that last decided a node. The same move often decides
/// the next node too.
pub(super) struct Killers {
    moves: [Option<Move>; 256],
}

impl Killers {
    pub(super) const fn new() -> Self {
        Self { moves: [None; _] }
    }

    pub(super) const fn get(&self, plies: u32) -> Option<Move> {
        self.moves[plies as usize % self.moves.len()]
    }

    pub(super) const fn set(&mut self, plies: u32, mv: Move) {
        self.moves[plies as usize % self.moves.len()] = Some(mv);
    }
}
