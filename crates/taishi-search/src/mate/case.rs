//! One question, whether a side can force a win from a position, worked on from both ends. Exhaustive search
//! raises the length below which there is no win, and the finder lowers the length of the best that is known.

use taishi_core::{Color, Move, Position};

use super::exhaustion;
use super::finder::{Finder, Guide};
use super::limits::Interrupted;
use super::prover::Prover;
use crate::Score;

/// Most wins are shorter than this, and are found before it is worth asking whether there is none.
const EXHAUSTION_FROM_PLIES: u32 = 7;

pub(super) struct Case {
    position: Position,
    pub(super) attacker: Color,
    /// The longest win that is wanted.
    horizon: u32,
    /// There is no win in this many plies.
    pub(super) searched_plies: u32,
    /// The shortest win so far, against its longest defence.
    pub(super) line: Option<Vec<Move>>,
    /// Whether `searched_plies` is as high as it can be.
    pub(super) is_settled: bool,
    /// What the ordinary search last thought of the attacker's chances.
    pub(super) outlook: Option<Score>,
    /// Whether a table says that there is a win, of some length.
    is_won: bool,
}

impl Case {
    pub(super) const fn new(
        position: Position,
        attacker: Color,
        horizon: u32,
        is_won: bool,
    ) -> Self {
        Self {
            position,
            attacker,
            horizon,
            searched_plies: 0,
            line: None,
            is_settled: false,
            outlook: None,
            is_won,
        }
    }

    /// For a game that the attacker has won already.
    pub(super) fn over(position: Position, attacker: Color) -> Self {
        Self { line: Some(Vec::new()), is_settled: true, ..Self::new(position, attacker, 0, true) }
    }

    pub(super) fn plies(&self) -> Option<u32> {
        self.line.as_ref().map(|line| line.len() as u32)
    }

    /// Searches every line of one more ply.
    pub(super) fn deepen(&mut self, prover: &mut Prover<'_>) -> Result<(), Interrupted> {
        let (position, plies) = (&self.position, self.searched_plies + 1);
        let is_attacking = position.side_to_move() == self.attacker;
        prover.attacker = self.attacker;
        // Only the bare-king rule lets a game be won on the loser's move.
        let may_end = is_attacking == (plies % 2 == 1) || prover.rules.bare_king_loses();
        if may_end && plies <= self.horizon {
            let holds_in = if is_attacking {
                prover.winning_move(position, plies)?.is_none().then_some(*position)
            } else {
                prover.defence(position, plies)?.map(|mv| position.after_unchecked(mv))
            };
            let Some(holds_in) = holds_in else {
                (self.line, self.is_settled) = (Some(prover.shortest_line(position, plies)?), true);
                return Ok(());
            };
            let effort = (prover.nodes / 8).min(prover.nodes_until_pause() / 2)
                + 100 * u64::from(plies * plies);
            let may_be_none = self.line.is_none() && (!self.is_won || prover.limits.checks_only);
            if plies >= EXHAUSTION_FROM_PLIES && may_be_none {
                self.searched_plies = plies;
                if exhaustion::never_wins(prover, &holds_in, effort)? {
                    self.searched_plies = self.horizon;
                }
            }
        }
        self.searched_plies = self.searched_plies.max(plies).min(self.horizon);
        self.is_settled = self.searched_plies == self.horizon;
        Ok(())
    }

    /// Seeks ever shorter wins with searches of so many nodes, until a try fails.
    pub(super) fn seek(
        &mut self,
        prover: &mut Prover<'_>,
        guide: &mut dyn Guide,
        effort: u64,
    ) -> Result<(), Interrupted> {
        prover.attacker = self.attacker;
        loop {
            let plies = self.plies().map_or(self.horizon, |best| best - 1);
            if plies <= self.searched_plies + 1 {
                return Ok(());
            }
            let mut finder = Finder { prover, guide, effort, path: Vec::new(), outlook: None };
            let found = finder.prove(&self.position, plies);
            self.outlook = finder.outlook.or(self.outlook);
            let Some(plies) = found? else { return Ok(()) };
            self.line =
                Some(prover.without_limits(|prover| prover.proved_line(&self.position, plies))?);
            if prover.limits.any_win {
                return Ok(());
            }
        }
    }
}
