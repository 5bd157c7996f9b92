//! Proving that there is no win at any depth, which deepening cannot do once checks run in circles.
//!
//! The proof is a set of positions that the defender can keep the attacker inside. A pass builds
//! one, trusting each position that it adds. If one turns out to be won, the trust was misplaced,
//! and the next pass avoids it.

use std::collections::HashSet;

use taishi_core::Position;

use super::limits::Interrupted;
use super::prover::{Attack, Prover};

/// These keep a pass within about 10 MB.
const MAX_POSITIONS: usize = 200_000;
const MAX_UNCHECKED: usize = 16_000;

struct Pass<'p, 'a> {
    prover: &'p mut Prover<'a>,
    trusted: HashSet<u64>,
    /// Trusted positions whose attacks are still to be answered.
    unchecked: Vec<Position>,
    won: HashSet<u64>,
}

/// Tries for so many nodes. `false` proves nothing.
pub(super) fn never_wins(
    prover: &mut Prover<'_>,
    root: &Position,
    nodes: u64,
) -> Result<bool, Interrupted> {
    let last_node = prover.nodes + nodes;
    let mut pass =
        Pass { prover, trusted: HashSet::new(), unchecked: Vec::new(), won: HashSet::new() };
    while !pass.won.contains(&root.hash()) {
        let known_wins = pass.won.len();
        (pass.trusted, pass.unchecked) = (HashSet::from([root.hash()]), vec![*root]);
        while let Some(position) = pass.unchecked.pop() {
            let is_full = pass.trusted.len() + pass.won.len() > MAX_POSITIONS
                || pass.unchecked.len() > MAX_UNCHECKED;
            if is_full || pass.prover.nodes > last_node {
                return Ok(false);
            }
            if !pass.answer_every_attack(&position)? {
                pass.won.insert(position.hash());
            }
        }
        if pass.won.len() == known_wins {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Pass<'_, '_> {
    fn answer_every_attack(&mut self, position: &Position) -> Result<bool, Interrupted> {
        for mv in self.prover.moves(position) {
            self.prover.count_node()?;
            let after = position.after_unchecked(mv);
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
    fn answer(&mut self, position: &Position) -> bool {
        let mut choice: Option<Position> = None;
        for mv in self.prover.moves(position) {
            self.prover.nodes += 1;
            let after = position.after_unchecked(mv);
            let ending = self.prover.judge_defence(&after);
            if ending == Some(true) || self.won.contains(&after.hash()) {
                continue;
            }
            if ending == Some(false) || self.trusted.contains(&after.hash()) {
                return true;
            }
            // Taking an attacker is the quickest way to run out of checks.
            if choice.is_none() || position.kind_at(mv.to()).is_some() {
                choice = Some(after);
            }
        }
        self.trusted.extend(choice.map(|after| after.hash()));
        self.unchecked.extend(choice);
        choice.is_some()
    }
}
