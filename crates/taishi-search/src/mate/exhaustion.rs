//! Proving that there is no win at any depth, which deepening cannot do once checks run in circles.
//!
//! The proof is a set of positions that the defender can keep the attacker inside. A pass assumes
//! that each position it has already met belongs to the set. If it finds a win that it did not know,
//! that assumption may have been wrong, and it starts again.

use std::collections::HashSet;

use taishi_core::Position;

use super::Interrupted;
use super::prover::{Attack, Prover};

const MAX_POSITIONS: usize = 1 << 21;
/// Bounds the recursion. A position at the bound is taken for a win, which can only lose a proof.
const MAX_MOVES: u32 = 400;

struct Pass<'p, 'a> {
    prover: &'p mut Prover<'a>,
    last_node: u64,
    met: HashSet<u64>,
    won: HashSet<u64>,
}

/// Tries for a part of the effort that the prover has spent so far. `false` proves nothing.
pub(super) fn never_wins(
    prover: &mut Prover<'_>,
    position: &Position,
) -> Result<bool, Interrupted> {
    let last_node = prover.nodes + prover.nodes / 4 + 200;
    let mut pass = Pass { prover, last_node, met: HashSet::new(), won: HashSet::new() };
    loop {
        let known_wins = pass.won.len();
        pass.met.clear();
        if pass.may_win(position, MAX_MOVES)? {
            return Ok(false);
        }
        if pass.won.len() == known_wins {
            return Ok(true);
        }
    }
}

impl Pass<'_, '_> {
    fn may_win(&mut self, position: &Position, moves_left: u32) -> Result<bool, Interrupted> {
        let is_spent =
            self.prover.nodes > self.last_node || self.met.len() + self.won.len() > MAX_POSITIONS;
        if is_spent || moves_left == 0 || self.won.contains(&position.hash()) {
            return Ok(true);
        }
        if !self.met.insert(position.hash()) {
            return Ok(false);
        }
        for mv in position.legal_moves(self.prover.rules) {
            self.prover.count_node()?;
            let after = position.after(mv);
            let wins = match self.prover.judge_attack(&after) {
                Attack::Wins => true,
                Attack::Fails => false,
                Attack::Open => !self.can_hold(&after, moves_left)?,
            };
            if wins {
                self.won.insert(position.hash());
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn can_hold(&mut self, position: &Position, moves_left: u32) -> Result<bool, Interrupted> {
        let mut replies = position.legal_moves(self.prover.rules);
        // Taking an attacker is the quickest way to run out of checks.
        replies.sort_by_key(|mv| position.kind_at(mv.to()).is_none());
        for mv in replies {
            let after = position.after(mv);
            let is_lost = match self.prover.judge_defence(&after) {
                Some(is_lost) => is_lost,
                None => self.may_win(&after, moves_left - 1)?,
            };
            if !is_lost {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
