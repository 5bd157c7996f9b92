//! A case is one question: can this side force a win from this position, and how fast?
//!
//! A case is worked on from both ends. Exhaustive search raises the length within which there is no
//! win, and the finder lowers the length of the best win that is known. The case is settled when
//! the two meet.

use taishi_core::{Color, Move};

use super::finder::{Finder, Guide};
use super::limits::Interrupted;
use super::no_win;
use super::prover::Prover;
use super::situation::Situation;
use super::solution::Proof;
use crate::Score;

/// The solver tries to prove that there is no win at all only after searching this many plies. Most
/// wins are shorter, so an earlier attempt would usually be wasted.
const NO_WIN_PROOF_MIN_PLIES: u32 = 7;

pub(super) struct Case {
    pub(super) start: Situation,
    pub(super) attacker: Color,
    /// The length of the longest win to look for.
    horizon: u32,
    /// There is no win within this many plies.
    pub(super) searched_plies: u32,
    /// The shortest win so far, against its longest defence.
    pub(super) line: Option<Vec<Move>>,
    /// Whether the result is final: `line` is the shortest win, or there is no win within the
    /// horizon.
    pub(super) is_settled: bool,
    /// The score that the ordinary search last gave the attacker.
    outlook: Option<Score>,
    /// Whether a tablebase has the position, so that only the length of a win is in question.
    is_in_tablebase: bool,
}

impl Case {
    pub(super) const fn new(
        start: Situation,
        attacker: Color,
        horizon: u32,
        is_in_tablebase: bool,
    ) -> Self {
        Self {
            start,
            attacker,
            horizon,
            searched_plies: 0,
            line: None,
            is_settled: false,
            outlook: None,
            is_in_tablebase,
        }
    }

    /// The case of a game that the attacker has won already.
    pub(super) fn already_won(start: Situation, attacker: Color) -> Self {
        Self { line: Some(Vec::new()), is_settled: true, ..Self::new(start, attacker, 0, true) }
    }

    pub(super) const fn has_a_win(&self) -> bool {
        self.line.is_some()
    }

    /// The length of the shortest win so far.
    pub(super) fn win_plies(&self) -> Option<u32> {
        self.line.as_ref().map(|line| line.len() as u32)
    }

    /// Whether the ordinary search has looked at the case, and gives the attacker at least this score.
    pub(super) fn looks_at_least(&self, score: Score) -> bool {
        self.outlook.is_some_and(|outlook| outlook >= score)
    }

    /// What the case has proved, from the point of view of the `mover` at the root.
    pub(super) fn proof(&self, mover: Color) -> Proof {
        if !self.has_a_win() {
            if self.is_settled { Proof::NoWin } else { Proof::Unknown }
        } else if self.attacker == mover {
            if self.is_settled { Proof::Mate } else { Proof::Win }
        } else if self.is_settled {
            Proof::Mated
        } else {
            Proof::Loss
        }
    }

    /// Searches every line that is one ply longer than those searched so far.
    pub(super) fn deepen(&mut self, prover: &mut Prover<'_>) -> Result<(), Interrupted> {
        prover.attacker = self.attacker;
        let plies = self.searched_plies + 1;

        // Only the bare-king rule lets a game be won on the loser's move.
        let attacker_moves_last = self.attacker_moves_first() == (plies % 2 == 1);
        let may_end = attacker_moves_last || prover.rules.bare_king_loses();
        if may_end && plies <= self.horizon {
            let Some(refuge) = self.find_refuge(prover, plies)? else {
                self.line = Some(prover.shortest_line(&self.start, plies)?);
                self.is_settled = true;
                return Ok(());
            };
            // The depth is recorded first, since the attempt below may be interrupted.
            self.searched_plies = plies;
            if self.proves_no_win_at_all(prover, &refuge)? {
                self.searched_plies = self.horizon;
            }
        }
        self.searched_plies = self.searched_plies.max(plies).min(self.horizon);
        self.is_settled = self.searched_plies == self.horizon;
        Ok(())
    }

    fn attacker_moves_first(&self) -> bool {
        self.start.position.side_to_move() == self.attacker
    }

    /// Returns `None` if the attacker wins within `plies`. Otherwise returns a *refuge*: a
    /// situation, with the attacker to move, in which the defender holds out. The refuge is the
    /// start itself if the attacker moves first, and otherwise follows a defence that holds.
    fn find_refuge(
        &self,
        prover: &mut Prover<'_>,
        plies: u32,
    ) -> Result<Option<Situation>, Interrupted> {
        let start = &self.start;
        if self.attacker_moves_first() {
            let attacker_wins = prover.winning_move(start, plies)?.is_some();
            Ok(if attacker_wins { None } else { Some(start.clone()) })
        } else {
            let defence = prover.holding_move(start, plies)?;
            Ok(defence.map(|mv| prover.play(start, mv)))
        }
    }

    /// Tries briefly to prove that the defender can hold out for ever from the `refuge`.
    fn proves_no_win_at_all(
        &self,
        prover: &mut Prover<'_>,
        refuge: &Situation,
    ) -> Result<bool, Interrupted> {
        // A tablebase's win may need quiet moves, so it says nothing about a win by checks alone.
        let is_known_to_win =
            self.has_a_win() || (self.is_in_tablebase && !prover.limits.checks_only);
        if is_known_to_win || self.searched_plies < NO_WIN_PROOF_MIN_PLIES {
            return Ok(false);
        }
        // The attempt gets an eighth of the nodes searched so far, but no more than half of the
        // nodes left in this turn. A minimum that grows with the depth is added to that share.
        let share = (prover.nodes / 8).min(prover.nodes_left_in_turn() / 2);
        let minimum = 100 * u64::from(self.searched_plies.pow(2));
        no_win::try_to_prove(prover, refuge, share + minimum)
    }

    /// Runs the finder for ever shorter wins, until it fails. `effort` is the number of nodes in
    /// each of the finder's searches.
    pub(super) fn run_finder(
        &mut self,
        prover: &mut Prover<'_>,
        guide: &mut dyn Guide,
        effort: u64,
    ) -> Result<(), Interrupted> {
        prover.attacker = self.attacker;
        let start = self.start.without_past();
        loop {
            let max_plies = self.win_plies().map_or(self.horizon, |best| best - 1);
            // Exhaustive search will reach `max_plies` with its next step, so the finder is not
            // needed.
            if max_plies <= self.searched_plies + 1 {
                return Ok(());
            }
            let mut finder = Finder::new(prover, guide, effort);
            let found = finder.prove(&start, max_plies);
            // The outlook is worth keeping even if the finder was interrupted.
            self.outlook = finder.outlook.or(self.outlook);
            let Some(plies) = found? else { return Ok(()) };
            self.line = Some(prover.without_limits(|prover| prover.proved_line(&start, plies))?);
            if prover.limits.any_win {
                return Ok(());
            }
        }
    }
}
