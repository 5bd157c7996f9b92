//! Proving that there is no win at any depth, which deepening cannot do once checks run in circles.
//!
//! The proof is a set of positions that the defender can keep the attacker inside. A pass builds
//! one, trusting each position that it adds. If one turns out to be won, the trust was misplaced,
//! and the next pass avoids it.
//!
//! The defender must not stay inside by perpetual check. So where it goes on checking, it may only go to a position
//! that is new to the set, and no cycle is then made of checks alone.

use std::collections::HashSet;

use super::limits::Interrupted;
use super::prover::{Attack, Prover};
use super::situation::Situation;

/// These keep a pass within about 10 MB.
const MAX_POSITIONS: usize = 200_000;
const MAX_UNCHECKED: usize = 16_000;

struct Pass<'p, 'a> {
    prover: &'p mut Prover<'a>,
    trusted: HashSet<u64>,
    /// Trusted positions whose attacks are still to be answered.
    unchecked: Vec<Situation>,
    won: HashSet<u64>,
}

/// Tries for so many nodes. `false` proves nothing.
pub(super) fn never_wins(
    prover: &mut Prover<'_>,
    root: &Situation,
    nodes: u64,
) -> Result<bool, Interrupted> {
    let last_node = prover.nodes + nodes;
    let mut pass =
        Pass { prover, trusted: HashSet::new(), unchecked: Vec::new(), won: HashSet::new() };
    while !pass.won.contains(&root.key()) {
        let known_wins = pass.won.len();
        (pass.trusted, pass.unchecked) = (HashSet::from([root.key()]), vec![root.clone()]);
        while let Some(situation) = pass.unchecked.pop() {
            let is_full = pass.trusted.len() + pass.won.len() > MAX_POSITIONS
                || pass.unchecked.len() > MAX_UNCHECKED;
            if is_full || pass.prover.nodes > last_node {
                return Ok(false);
            }
            if !pass.answer_every_attack(&situation)? {
                pass.won.insert(situation.key());
            }
        }
        if pass.won.len() == known_wins {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Pass<'_, '_> {
    fn answer_every_attack(&mut self, situation: &Situation) -> Result<bool, Interrupted> {
        for mv in self.prover.moves(situation) {
            self.prover.count_node()?;
            let after = self.prover.play(situation, mv);
            let is_answered = match self.prover.judge_attack(&after) {
                Attack::Wins => false,
                Attack::Fails => true,
                Attack::Open => self.answer(&after),
            };
            if !is_answered {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Picks a reply that is not known to lose, and says whether there was one.
    fn answer(&mut self, situation: &Situation) -> bool {
        let mut choice: Option<Situation> = None;
        for mv in self.prover.moves(situation) {
            self.prover.nodes += 1;
            let after = self.prover.play(situation, mv);
            let ending = self.prover.judge_defence(&after);
            if ending == Some(true) || self.won.contains(&after.key()) {
                continue;
            }
            if ending == Some(false) {
                return true;
            }
            if self.trusted.contains(&after.key()) {
                if after.may_be_in_a_perpetual_check() {
                    continue;
                }
                return true;
            }
            // Taking an attacker is the quickest way to run out of checks.
            if choice.is_none() || situation.position.kind_at(mv.to()).is_some() {
                choice = Some(after);
            }
        }
        self.trusted.extend(choice.as_ref().map(Situation::key));
        let is_answered = choice.is_some();
        self.unchecked.extend(choice);
        is_answered
    }
}
