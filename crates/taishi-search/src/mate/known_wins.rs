//! The wins that need no search, because the finder has proved them or a tablebase holds them.

use taishi_tablebase::Value;

use super::facts::Win;
use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;

/// The finder leaves wins of up to this many plies to exhaustive search, and they are not stored.
pub(super) const SHORT_WIN: u32 = 3;

impl Prover<'_> {
    /// The finder's win from a situation, if it has one within `plies`.
    pub(super) fn finders_win(&self, situation: &Situation, plies: u32) -> Option<Win> {
        if plies <= SHORT_WIN {
            return None;
        }
        self.finders_wins.get(situation.key()).filter(|win| win.plies <= plies)
    }

    /// Stores a win that the finder has proved. If the store is full, the finder can prove nothing
    /// more, so this returns `Interrupted`.
    pub(super) fn store_finders_win(
        &mut self,
        situation: &Situation,
        win: Win,
    ) -> Result<(), Interrupted> {
        if !self.can_store_more_wins() {
            return Err(Interrupted);
        }
        if win.plies > SHORT_WIN {
            self.finders_wins.insert(situation.key(), win);
        }
        Ok(())
    }

    pub(super) fn can_store_more_wins(&self) -> bool {
        !self.finders_wins.is_full()
    }

    /// The length of a win within `plies` that a tablebase or the finder has, with the attacker to move.
    pub(super) fn known_win_plies(&mut self, situation: &Situation, plies: u32) -> Option<u32> {
        if let Some(value) = self.table_value(situation)
            && value.is_win()
            && self.can_rely_on_table_win(situation, value)
            && let Some(length) = value.plies()
        {
            return (length <= plies).then_some(length);
        }
        self.finders_win(situation, plies).map(|win| win.plies)
    }

    /// A tablebase's value for the side to move, if it is certain that the attacker can do no better than that.
    pub(super) fn table_value(&mut self, situation: &Situation) -> Option<Value> {
        let position = &situation.position;
        let value = self.tables.probe(position, self.rules)?;
        // A tablebase gives no length for a win by perpetual check, so such a win must be searched.
        let is_perpetual_win =
            value.plies().is_none() && value.winner(position.side_to_move()) == Some(self.attacker);
        if is_perpetual_win || self.is_beyond_the_tables(situation) { None } else { Some(value) }
    }

    /// Whether the defender may be about to lose by perpetual check, because of checks that it has
    /// already given in the game. The tablebases know nothing of the game's history, so their
    /// values may then be wrong.
    pub(super) fn is_beyond_the_tables(&self, situation: &Situation) -> bool {
        self.game.is_near_repetition() && situation.continues_played_checks()
    }

    /// Whether a tablebase's win holds in this proof. The win may fail if only checks are allowed,
    /// if the first moves are restricted, or if it passes through a position that would end the
    /// game by repetition.
    pub(super) fn can_rely_on_table_win(&self, situation: &Situation, value: Value) -> bool {
        !self.limits.checks_only
            && !situation.is_restricted
            && !self.repetitions.may_spoil(&situation.position, value)
    }
}
