//! Proving that there is no win at any depth. Iterative deepening can never prove this if the
//! attacker can repeat checks for ever, because the tree then has no end.
//!
//! The proof is a *safe set*: positions with the attacker to move, in each of which every attack
//! has a reply that ends the attacker's hopes or leads back into the set. A pass builds the set
//! greedily, assuming that each position that it adds is safe. If the attacker turns out to win
//! from one of these positions, the pass is discarded, and the next pass avoids that position.
//!
//! The defender must not stay in the set by perpetual check. So where it goes on checking, it may only go to a
//! position that is new to the set, and no cycle is then made of checks alone.

use std::collections::HashSet;

use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use super::verdict::Verdict;

/// These two limits keep an attempt within about 10 MB.
const MAX_POSITIONS: usize = 200_000;
const MAX_UNCHECKED: usize = 16_000;

struct SafeSet<'p, 'a> {
    prover: &'p mut Prover<'a>,
    /// The keys of the positions that the present pass assumes to be safe.
    assumed_safe: HashSet<u64>,
    /// The positions that are assumed to be safe, but whose attacks have not been answered yet.
    unchecked: Vec<Situation>,
    /// The keys of the positions in which some pass has found an attack that it could not answer.
    unsafe_keys: HashSet<u64>,
}

/// Tries to prove that the attacker can never win from `root`, where the attacker is to move. The
/// attempt gives up after about `nodes` nodes, so a result of `false` proves nothing.
pub(super) fn try_to_prove(
    prover: &mut Prover<'_>,
    root: &Situation,
    nodes: u64,
) -> Result<bool, Interrupted> {
    let last_node = prover.nodes + nodes;
    let mut set = SafeSet {
        prover,
        assumed_safe: HashSet::new(),
        unchecked: Vec::new(),
        unsafe_keys: HashSet::new(),
    };
    // Each round of this loop is one pass.
    while !set.unsafe_keys.contains(&root.key()) {
        let unsafe_before = set.unsafe_keys.len();
        set.assumed_safe = HashSet::from([root.key()]);
        set.unchecked = vec![root.clone()];
        while let Some(situation) = set.unchecked.pop() {
            if set.is_full() || set.prover.nodes > last_node {
                return Ok(false);
            }
            if !set.answer_every_attack(&situation)? {
                set.unsafe_keys.insert(situation.key());
            }
        }
        let every_assumption_held = set.unsafe_keys.len() == unsafe_before;
        if every_assumption_held {
            return Ok(true);
        }
    }
    Ok(false)
}

impl SafeSet<'_, '_> {
    fn is_full(&self) -> bool {
        self.assumed_safe.len() + self.unsafe_keys.len() > MAX_POSITIONS
            || self.unchecked.len() > MAX_UNCHECKED
    }

    /// Chooses a reply to each of the attacker's moves, and returns whether every one had a reply.
    fn answer_every_attack(&mut self, situation: &Situation) -> Result<bool, Interrupted> {
        for mv in self.prover.allowed_moves(situation) {
            self.prover.count_node()?;
            let after = self.prover.play(situation, mv);
            let is_answered = match self.prover.verdict_after_attack(&after) {
                Verdict::Won => false,
                Verdict::Failed => true,
                Verdict::Open => self.choose_reply(&after),
            };
            if !is_answered {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Chooses a reply that is not known to lose, and returns whether there was one. A reply that adds
    /// nothing to the set is preferred.
    fn choose_reply(&mut self, situation: &Situation) -> bool {
        let mut new_position: Option<Situation> = None;
        for mv in self.prover.allowed_moves(situation) {
            self.prover.nodes += 1;
            let after = self.prover.play(situation, mv);
            let verdict = self.prover.verdict_after_defence(&after);
            if verdict == Verdict::Won || self.unsafe_keys.contains(&after.key()) {
                continue;
            }
            if verdict == Verdict::Failed {
                return true;
            }
            if self.assumed_safe.contains(&after.key()) {
                if after.may_be_in_a_perpetual_check() {
                    continue;
                }
                return true;
            }
            // Taking one of the attacker's pieces is the quickest way to make it run out of checks.
            let is_capture = situation.position.kind_at(mv.to()).is_some();
            if new_position.is_none() || is_capture {
                new_position = Some(after);
            }
        }
        let Some(new_position) = new_position else { return false };
        self.assumed_safe.insert(new_position.key());
        self.unchecked.push(new_position);
        true
    }
}
