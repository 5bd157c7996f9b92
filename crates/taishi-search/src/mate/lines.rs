//! Spelling out what has been proved: the main line, the other moves that win as fast, and the variations.

use std::cmp::Reverse;

use taishi_core::Move;

use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use super::solution::{Dual, Step};
use super::verdict::Verdict;

/// Variations are nested more deeply only while the whole solution stays within this many moves.
const MAX_STEPS: usize = 400;

/// A move of the defender's, and how it loses.
#[derive(Clone, Copy)]
struct Defence {
    mv: Move,
    /// The attacker's answer, or `None` if the defence itself ends the game.
    answer: Option<Move>,
    /// The plies to the end of the game, the defence included.
    plies: u32,
}

/// Defences that the same answer beats, and that a solution therefore shows together.
struct DefenceGroup {
    /// The defence that is spelled out.
    shown: Defence,
    /// The other defences of the group, which are listed without their continuations.
    alike: Vec<Move>,
}

impl Prover<'_> {
    /// The main line of a win whose shortest length is known to be exactly `plies`.
    pub(super) fn shortest_line(
        &mut self,
        start: &Situation,
        plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut line = Vec::new();
        let mut situation = start.clone();
        for plies_left in (1..=plies).rev() {
            let next = if situation.position.side_to_move() == self.attacker {
                self.winning_move(&situation, plies_left)?
            } else if plies_left > 1 {
                // A longest defence is one that would hold if the attacker had one ply less.
                self.holding_move(&situation, plies_left - 1)?
            } else {
                // Every move loses at once.
                self.allowed_moves(&situation).first().copied()
            };
            let Some(mv) = next else { break };
            line.push(mv);
            situation = self.play(&situation, mv);
        }
        Ok(line)
    }

    /// The longest line of a win that is proved within `plies`, but may be shorter.
    ///
    /// Parts of the proof may have been shortened since their parents were stored, so the line that
    /// seems longest may not be. Following a line corrects the lengths stored along it. So this
    /// repeats until the line's length equals the corrected length of the win.
    pub(super) fn proved_line(
        &mut self,
        start: &Situation,
        mut plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        loop {
            let mut line = Vec::new();
            plies = self.follow_longest(start, plies, &mut line)?;
            if line.len() as u32 == plies {
                return Ok(line);
            }
        }
    }

    /// Appends what seems the longest line, and corrects the stored lengths along it. Returns the corrected
    /// length of the win from `situation`.
    fn follow_longest(
        &mut self,
        situation: &Situation,
        plies: u32,
        line: &mut Vec<Move>,
    ) -> Result<u32, Interrupted> {
        if situation.position.side_to_move() == self.attacker {
            self.follow_attack(situation, plies, line)
        } else {
            self.follow_defence(situation, plies, line)
        }
    }

    fn follow_attack(
        &mut self,
        situation: &Situation,
        plies: u32,
        line: &mut Vec<Move>,
    ) -> Result<u32, Interrupted> {
        let Some(win) = self.find_win(situation, plies)? else { return Ok(0) };
        line.push(win.mv);
        let mut after = self.play(situation, win.mv);
        // The finder's wins hold whatever the game's history is, so the lengths that are stored for
        // them must be computed without the history too.
        let is_the_finders = self.finders_win(situation, win.plies).is_some();
        if is_the_finders {
            after = after.without_past();
        }
        let plies_after =
            if win.plies > 1 { self.follow_longest(&after, win.plies - 1, line)? } else { 0 };
        if is_the_finders {
            self.finders_wins.shorten(situation.key(), plies_after + 1);
        }
        Ok(plies_after + 1)
    }

    fn follow_defence(
        &mut self,
        situation: &Situation,
        plies: u32,
        line: &mut Vec<Move>,
    ) -> Result<u32, Interrupted> {
        let defences = self.defences(situation, plies)?;
        let Some(longest) = defences.first() else { return Ok(0) };
        line.push(longest.mv);
        let after = self.play(situation, longest.mv);
        let corrected = 1 + self.follow_longest(&after, longest.plies - 1, line)?;
        // If that defence has turned out shorter, the second longest may now be the longest.
        let second_longest = defences.get(1).map_or(0, |defence| defence.plies);
        Ok(corrected.max(second_longest))
    }

    /// Each defence of a position that is lost within `plies`, the longest first.
    fn defences(&mut self, situation: &Situation, plies: u32) -> Result<Vec<Defence>, Interrupted> {
        let mut defences = Vec::new();
        for mv in self.allowed_moves(situation) {
            let after = self.play(situation, mv);
            let win = match self.verdict_after_defence(&after) {
                Verdict::Open => self.find_win(&after, plies - 1)?,
                Verdict::Won | Verdict::Failed => None,
            };
            defences.push(match win {
                Some(win) => Defence { mv, answer: Some(win.mv), plies: 1 + win.plies },
                None => Defence { mv, answer: None, plies: 1 },
            });
        }
        defences.sort_by_key(|defence| Reverse(defence.plies));
        Ok(defences)
    }

    /// The other moves that win as fast as the first move of a shortest `line`. The list is empty
    /// if the defender is to move.
    pub(super) fn alternatives(
        &mut self,
        situation: &Situation,
        line: &[Move],
    ) -> Result<Vec<Move>, Interrupted> {
        let mut others = Vec::new();
        if situation.position.side_to_move() == self.attacker {
            for mv in self.allowed_moves(situation) {
                if mv != line[0] && self.move_wins(situation, mv, line.len() as u32)? {
                    others.push(mv);
                }
            }
        }
        Ok(others)
    }

    /// The *duals* of a shortest `line`: for each attacking move after the first ply, the other
    /// moves that win as fast.
    pub(super) fn duals(
        &mut self,
        mut situation: Situation,
        line: &[Move],
    ) -> Result<Vec<Dual>, Interrupted> {
        let mut duals = Vec::new();
        for played in 1..line.len() {
            situation = self.play(&situation, line[played - 1]);
            let moves = self.alternatives(&situation, &line[played..])?;
            if !moves.is_empty() {
                duals.push(Dual { ply: played as u32 + 1, moves });
            }
        }
        Ok(duals)
    }

    /// A winning line with the other defences as variations, nested as deeply as stays readable.
    pub(super) fn variations(
        &mut self,
        start: &Situation,
        line: &[Move],
    ) -> Result<Vec<Step>, Interrupted> {
        // The first level of variations is given however large it is.
        let mut unlimited_room = usize::MAX;
        let mut steps = self.steps(start.clone(), line, 1, &mut unlimited_room)?;
        for nesting in 2..=line.len() as u32 / 2 {
            let mut room = MAX_STEPS;
            match self.steps(start.clone(), line, nesting, &mut room) {
                Ok(deeper) if deeper != steps => steps = deeper,
                _ => break,
            }
        }
        Ok(steps)
    }

    /// The steps of a line, with `nesting` levels of variations. `room` is the number of moves that
    /// may still be added. Each line subtracts from it, and this fails if it runs out.
    fn steps(
        &mut self,
        mut situation: Situation,
        line: &[Move],
        nesting: u32,
        room: &mut usize,
    ) -> Result<Vec<Step>, Interrupted> {
        *room = room.checked_sub(line.len() + 1).ok_or(Interrupted)?;
        let mut steps = Vec::new();
        for (played, &mv) in line.iter().enumerate() {
            let is_a_defence = situation.position.side_to_move() != self.attacker;
            steps.push(if is_a_defence {
                self.defence_step(&situation, &line[played..], nesting, room)?
            } else {
                Step::new(mv)
            });
            situation = self.play(&situation, mv);
        }
        Ok(steps)
    }

    /// The step for the first move of a `line`, which is a defence, with the other defences as its variations.
    fn defence_step(
        &mut self,
        situation: &Situation,
        line: &[Move],
        nesting: u32,
        room: &mut usize,
    ) -> Result<Step, Interrupted> {
        let main = Defence { mv: line[0], answer: line.get(1).copied(), plies: line.len() as u32 };
        let mut other_groups = self.group_defences(situation, main)?;
        let main_group = other_groups.remove(0);

        let mut step = Step { alike: main_group.alike, ..Step::new(main.mv) };
        if nesting == 0 {
            step.is_abridged = !other_groups.is_empty();
            return Ok(step);
        }
        for DefenceGroup { shown, alike } in other_groups {
            let after = self.play(situation, shown.mv);
            let rest = self.proved_line(&after, shown.plies - 1)?;
            let mut variation = vec![Step { alike, ..Step::new(shown.mv) }];
            variation.extend(self.steps(after, &rest, nesting - 1, room)?);
            step.others.push(variation);
        }
        Ok(step)
    }

    /// Groups all of a position's defences by their answers. The group of the `main` defence comes first.
    fn group_defences(
        &mut self,
        situation: &Situation,
        main: Defence,
    ) -> Result<Vec<DefenceGroup>, Interrupted> {
        let mut groups = vec![DefenceGroup { shown: main, alike: Vec::new() }];
        for defence in self.defences(situation, main.plies)? {
            if defence.mv == main.mv {
                continue;
            }
            match groups.iter_mut().find(|group| group.shown.answer == defence.answer) {
                Some(group) => group.alike.push(defence.mv),
                None => groups.push(DefenceGroup { shown: defence, alike: Vec::new() }),
            }
        }
        Ok(groups)
    }
}

impl Step {
    /// A step with no variations.
    const fn new(mv: Move) -> Self {
        Self { mv, alike: Vec::new(), others: Vec::new(), is_abridged: false }
    }
}
