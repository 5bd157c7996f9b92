//! The ordinary search as the guide of the mate finder, to which it suggests moves.

use taishi_core::{Game, Move, Position};

use crate::mate::Guide;
use crate::transposition::{Entry, SharedTranspositions};
use crate::{Bound, Control, Limits, Report, Score, Searcher};

/// A searcher, for as long as it guides one proof.
pub(crate) struct SearchGuide<'a> {
    pub(crate) searcher: &'a mut Searcher,
    /// The proof's limit on nodes. Its many short searches build on each other, so the transposition table must
    /// have room for them all from the start: growing would lose the entries.
    pub(crate) nodes: Option<u64>,
}

impl SearchGuide<'_> {
    fn table(&mut self) -> SharedTranspositions<'_> {
        self.searcher.tt.share(self.nodes)
    }
}

impl Guide for SearchGuide<'_> {
    fn stored_move(&mut self, position: &Position) -> Option<(Move, Score)> {
        let entry = self.table().probe(position.hash(), 0)?;
        // The move of an entry that failed low is not reliable.
        if entry.bound == Bound::Upper {
            return None;
        }
        Some((entry.best_move?, Score::from_value(entry.value)))
    }

    fn suggest(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_working: &mut dyn FnMut(),
    ) -> Report {
        self.searcher.tt.make_room_for(self.nodes);
        self.searcher.search(game, limits, control, |_| on_working())
    }

    fn store_win(&mut self, position: &Position, mv: Move, plies: u32) {
        let entry = Entry {
            best_move: Some(mv),
            value: Score::mate(true, plies).value(),
            raw_eval: self.searcher.evaluator.evaluate(position),
            // A proof holds at any depth, so the entry is given a large depth that makes it hard to
            // replace.
            depth: 2 * plies as i32,
            // The value is only a lower bound, because there may be a shorter win.
            bound: Bound::Lower,
            tt_pv: false,
        };
        self.table().store(position.hash(), 0, entry);
    }
}
