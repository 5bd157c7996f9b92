//! Spelling out what has been proved.

use taishi_core::Move;

use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use super::solution::{Dual, Step};

/// Variations within variations are given for as long as the whole has no more moves than this.
const MAX_STEPS: usize = 400;

/// A move of the defender's, and how it loses.
#[derive(Clone, Copy)]
struct Defence {
    mv: Move,
    /// None if the move itself ends the game.
    answer: Option<Move>,
    /// To the end, the move included.
    plies: u32,
}

impl Prover<'_> {
    /// A shortest win, of exactly `plies`, against the longest defence.
    pub(super) fn shortest_line(
        &mut self,
        start: &Situation,
        plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut line = Vec::new();
        let mut situation = start.clone();
        for left in (1..=plies).rev() {
            let next = if situation.position.side_to_move() == self.attacker {
                self.winning_move(&situation, left)?
            } else if left > 1 {
                self.defence(&situation, left - 1)?
            } else {
                self.moves(&situation).first().copied()
            };
            let Some(mv) = next else { break };
            line.push(mv);
            situation = self.play(&situation, mv);
        }
        Ok(line)
    }

    /// Each defence of a position that is lost within `plies`, the longest first.
    fn defences(&mut self, situation: &Situation, plies: u32) -> Result<Vec<Defence>, Interrupted> {
        let mut defences = Vec::new();
        for mv in self.moves(situation) {
            let after = self.play(situation, mv);
            let answer = if self.judge_defence(&after).is_some() {
                None
            } else {
                self.shortest_win(&after, plies - 1)?
            };
            defences.push(Defence {
                mv,
                answer: answer.map(|(mv, _)| mv),
                plies: 1 + answer.map_or(0, |(_, plies)| plies),
            });
        }
        defences.sort_by_key(|defence| std::cmp::Reverse(defence.plies));
        Ok(defences)
    }

    /// The longest line of a win that is proved within `plies`. Parts of the proof may have been shortened since,
    /// so it is followed again until its length is what the proof says.
    pub(super) fn proved_line(
        &mut self,
        start: &Situation,
        mut plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        loop {
            let mut line = Vec::new();
            plies = self.follow(start, plies, &mut line)?;
            if line.len() as u32 == plies {
                return Ok(line);
            }
        }
    }

    /// Adds what seems the longest line, and corrects the lengths along it. It gives that of the first position.
    fn follow(
        &mut self,
        situation: &Situation,
        plies: u32,
        line: &mut Vec<Move>,
    ) -> Result<u32, Interrupted> {
        if situation.position.side_to_move() == self.attacker {
            let Some((mv, plies)) = self.shortest_win(situation, plies)? else { return Ok(0) };
            line.push(mv);
            // The finder's wins hold whatever the past, and so must the lengths that are noted for them.
            let is_the_finders = self.remembered(situation, plies).is_some();
            let after = self.play(situation, mv);
            let after = if is_the_finders { after.without_past() } else { after };
            let rest = if plies > 1 { self.follow(&after, plies - 1, line)? } else { 0 };
            if is_the_finders {
                self.shorten(situation, rest + 1);
            }
            return Ok(rest + 1);
        }
        let defences = self.defences(situation, plies)?;
        let Some(longest) = defences.first() else { return Ok(0) };
        line.push(longest.mv);
        let rest = self.follow(&self.play(situation, longest.mv), longest.plies - 1, line)?;
        Ok(defences.get(1).map_or(0, |next| next.plies).max(rest + 1))
    }

    /// The other first moves that win as fast as a shortest line.
    pub(super) fn alternatives(
        &mut self,
        situation: &Situation,
        line: &[Move],
    ) -> Result<Vec<Move>, Interrupted> {
        let mut others = Vec::new();
        for mv in self.moves(situation) {
            let is_another = situation.position.side_to_move() == self.attacker && mv != line[0];
            if is_another && self.move_wins(situation, mv, line.len() as u32)? {
                others.push(mv);
            }
        }
        Ok(others)
    }

    /// The same for the later moves.
    pub(super) fn duals(
        &mut self,
        mut situation: Situation,
        line: &[Move],
    ) -> Result<Vec<Dual>, Interrupted> {
        let mut duals = Vec::new();
        for played in 1..line.len() {
            situation = self.play(&situation, line[played - 1]);
            let moves = self.alternatives(&situation, &line[played..])?;
            duals.extend((!moves.is_empty()).then_some(Dual { ply: played as u32 + 1, moves }));
        }
        Ok(duals)
    }

    /// A winning line with the other defences, nested as deeply as stays readable.
    pub(super) fn variations(
        &mut self,
        start: &Situation,
        line: &[Move],
    ) -> Result<Vec<Step>, Interrupted> {
        let mut steps = self.steps(start.clone(), line, 1, &mut { usize::MAX })?;
        for nesting in 2..=line.len() as u32 / 2 {
            match self.steps(start.clone(), line, nesting, &mut { MAX_STEPS }) {
                Ok(deeper) if deeper != steps => steps = deeper,
                _ => break,
            }
        }
        Ok(steps)
    }

    /// It is interrupted if there is no `room` for them.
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
                self.branch(&situation, &line[played..], nesting, room)?
            } else {
                Step::new(mv)
            });
            situation = self.play(&situation, mv);
        }
        Ok(steps)
    }

    /// The first step of a `line`, which is a defence, with the other defences.
    fn branch(
        &mut self,
        situation: &Situation,
        line: &[Move],
        nesting: u32,
        room: &mut usize,
    ) -> Result<Step, Interrupted> {
        let main = Defence { mv: line[0], answer: line.get(1).copied(), plies: line.len() as u32 };
        let mut groups = vec![(main, Vec::new())];
        for defence in
            self.defences(situation, main.plies)?.into_iter().filter(|other| other.mv != main.mv)
        {
            match groups.iter_mut().find(|(first, _)| first.answer == defence.answer) {
                Some((_, alike)) => alike.push(defence.mv),
                None => groups.push((defence, Vec::new())),
            }
        }
        let mut step = Step {
            alike: groups.remove(0).1,
            is_abridged: nesting == 0 && !groups.is_empty(),
            ..Step::new(main.mv)
        };
        for (Defence { mv, plies, .. }, alike) in groups.into_iter().filter(|_| nesting > 0) {
            let after = self.play(situation, mv);
            let rest = self.proved_line(&after, plies - 1)?;
            let first = Step { alike, ..Step::new(mv) };
            step.others.push([vec![first], self.steps(after, &rest, nesting - 1, room)?].concat());
        }
        Ok(step)
    }
}

impl Step {
    const fn new(mv: Move) -> Self {
        Self { mv, alike: Vec::new(), others: Vec::new(), is_abridged: false }
    }
}
