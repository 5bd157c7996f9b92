//! One question, whether a side can force a win from a position, worked on from both ends. Exhaustive search
//! raises the length below which there is no win, and the finder lowers the length of the best that is known.

use taishi_core::{Color, Move};

use super::exhaustion;
use super::finder::{Finder, Guide};
use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use crate::Score;

/// Most wins are shorter than this, and are found before it is worth asking whether there is none.
const EXHAUSTION_FROM_PLIES: u32 = 7;

pub(super) struct Case {
    pub(super) start: Situation,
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
    /// Whether a table has the position, so that only the length of a win is in question.
    is_solved: bool,
}

impl Case {
    pub(super) const fn new(
        start: Situation,
        attacker: Color,
        horizon: u32,
        is_solved: bool,
    ) -> Self {
        Self {
            start,
            attacker,
            horizon,
            searched_plies: 0,
            line: None,
            is_settled: false,
            outlook: None,
            is_solved,
        }
    }

    /// For a game that the attacker has won already.
    pub(super) fn over(start: Situation, attacker: Color) -> Self {
        Self { line: Some(Vec::new()), is_settled: true, ..Self::new(start, attacker, 0, true) }
    }

    pub(super) fn plies(&self) -> Option<u32> {
        self.line.as_ref().map(|line| line.len() as u32)
    }

    /// Searches every line of one more ply.
    pub(super) fn deepen(&mut self, prover: &mut Prover<'_>) -> Result<(), Interrupted> {
        let start = &self.start;
        let plies = self.searched_plies + 1;
        let is_attacking = start.position.side_to_move() == self.attacker;
        prover.attacker = self.attacker;
        // Only the bare-king rule lets a game be won on the loser's move.
        let may_end = is_attacking == (plies % 2 == 1) || prover.rules.bare_king_loses();
        if may_end && plies <= self.horizon {
            let holds_in = if is_attacking {
                prover.winning_move(start, plies)?.is_none().then(|| start.clone())
            } else {
                prover.defence(start, plies)?.map(|mv| prover.play(start, mv))
            };
            let Some(holds_in) = holds_in else {
                (self.line, self.is_settled) = (Some(prover.shortest_line(start, plies)?), true);
                return Ok(());
            };
            let effort = (prover.nodes / 8).min(prover.nodes_until_pause() / 2)
                + 100 * u64::from(plies * plies);
            let may_be_none = self.line.is_none() && (!self.is_solved || prover.limits.checks_only);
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
        let start = self.start.without_past();
        loop {
            let plies = self.plies().map_or(self.horizon, |best| best - 1);
            if plies <= self.searched_plies + 1 {
                return Ok(());
            }
            let mut finder = Finder { prover, guide, effort, path: Vec::new(), outlook: None };
            let found = finder.prove(&start, plies);
            self.outlook = finder.outlook.or(self.outlook);
            let Some(plies) = found? else { return Ok(()) };
            self.line = Some(prover.without_limits(|prover| prover.proved_line(&start, plies))?);
            if prover.limits.any_win {
                return Ok(());
            }
        }
    }
}
