//! The evaluator, which chooses between a network, the hand-written terms and the mop-up evaluation.
//!
//! The mop-up evaluation applies when a side has only one piece left. A network file may also hold a *policy*, a
//! small network that scores quiet moves for move ordering.

use std::sync::Arc;

use once_cell::sync::Lazy;
use taishi_core::{AttackMaps, Cpu, Move, Position};

use taishi_nnue::{Accumulators, Network, NetworkError, Policy, Weights};

use super::{handwritten, mop_up};

static BUILT_IN: Lazy<Evaluator> = Lazy::new(|| {
    Evaluator::from_bytes(taishi_nnue::BUILT_IN).expect("the built-in network is valid")
});

/// Gives positions their static evaluation, by a network or by hand-written terms. The default is the network
/// built into the crate. Cloning is cheap.
#[derive(Clone)]
pub struct Evaluator {
    network: Option<Arc<Network>>,
    checksum: Option<u32>,
}

impl Evaluator {
    /// No network file is longer than this.
    pub const MAX_FILE_SIZE: usize = 4 << 20;

    /// An evaluator of a few hand-written terms. It plays the self-play games on which a first network is
    /// trained.
    pub fn handwritten() -> Self {
        Self { network: None, checksum: None }
    }

    /// Loads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let network = Some(Arc::new(Network::new(&Weights::from_bytes(bytes)?)));
        // A network file ends with its checksum.
        let checksum = bytes.last_chunk().copied().map(u32::from_le_bytes);
        Ok(Self { network, checksum })
    }

    /// The checksum of the network's file, which identifies the network. The hand-written evaluator has no
    /// checksum.
    pub const fn checksum(&self) -> Option<u32> {
        self.checksum
    }

    /// The policy of this evaluator's network, or the built-in policy if the evaluator has no policy of its own.
    pub(crate) fn policy(&self) -> &Policy {
        self.own_policy()
            .or_else(|| BUILT_IN.own_policy())
            .expect("the built-in network has a policy")
    }

    fn own_policy(&self) -> Option<&Policy> {
        self.network.as_ref()?.policy()
    }

    /// The score of a position for the side to move, with no search.
    pub fn evaluate(&self, position: &Position) -> i32 {
        if let Some(score) = mop_up::evaluate(position) {
            return score;
        }
        match &self.network {
            Some(network) => network.evaluate(position),
            None => handwritten::evaluate(position),
        }
    }
}

impl Default for Evaluator {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

/// An evaluator as one thread of a search uses it. It follows the moves, so that the network's accumulators
/// can be updated and need not be recomputed.
pub(crate) struct IncrementalEvaluator {
    evaluator: Evaluator,
    accumulators: Accumulators,
    cpu: Cpu,
}

impl IncrementalEvaluator {
    /// Allocates accumulators for a search up to `plies` deep. `reset` must be called before the first
    /// evaluation.
    pub(crate) fn new(plies: usize, cpu: Cpu) -> Self {
        Self { evaluator: Evaluator::handwritten(), accumulators: Accumulators::new(plies), cpu }
    }

    /// Forgets the cached accumulators. This must be called before another evaluator is used.
    pub(crate) fn clear(&mut self) {
        self.accumulators.clear_cache();
    }

    /// Starts a search from `root`.
    pub(crate) fn reset(&mut self, evaluator: &Evaluator, root: &Position) {
        self.evaluator = evaluator.clone();
        if let Some(network) = &evaluator.network {
            self.accumulators.reset(network, root);
        }
    }

    /// Records a move, or a null move, from `ply` to the next ply.
    #[inline(always)]
    pub(crate) fn make_move(
        &mut self,
        ply: usize,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
    ) {
        if let Some(network) = &self.evaluator.network {
            self.accumulators.make_move(network, ply, (before, mv, after));
        }
    }

    /// The same score as [`Evaluator::evaluate`] gives, for the position that has been reached at `ply`.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, ply: usize, position: &Position, maps: &AttackMaps) -> i32 {
        match &self.evaluator.network {
            Some(network) if !mop_up::is_mop_up(position) => self.cpu.run_wide(
                #[inline(always)]
                |cpu| self.accumulators.evaluate(network, ply, position, maps, cpu),
            ),
            _ => self.evaluator.evaluate(position),
        }
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Kind, Rules};

    use super::*;
    use crate::testing::random_positions;
    use taishi_nnue::{ATTACK_INPUTS, ATTACK_WIDTH, FEATURES, OUTPUT_BUCKETS};

    fn random_evaluator(width: usize, rng: &mut fastrand::Rng) -> Evaluator {
        let weights = Weights {
            width,
            hidden: (0..(FEATURES + 1) * width).map(|_| rng.i16(-30..=34)).collect(),
            output: (0..OUTPUT_BUCKETS * 2 * width).map(|_| rng.i16(-128..=127)).collect(),
            output_bias: [(); OUTPUT_BUCKETS].map(|()| rng.i16(-50..50)),
            material: [(); 11].map(|()| rng.i16(0..900)),
            attacks: (0..ATTACK_INPUTS * width.min(ATTACK_WIDTH))
                .map(|_| rng.i16(-30..=30))
                .collect(),
            policy: Vec::new(),
        };
        Evaluator::from_bytes(&weights.to_bytes()).unwrap()
    }

    /// Walks up and down a random tree below the root, and checks the scores of about half of its nodes.
    fn check_random_walk(
        incremental: &mut IncrementalEvaluator,
        evaluator: &Evaluator,
        root: Position,
        rng: &mut fastrand::Rng,
    ) {
        incremental.reset(evaluator, &root);
        let mut line = vec![root];
        for _ in 0..20 {
            line.truncate(rng.usize(1..=16).min(8));
            let ply = line.len() - 1;
            let before = line[ply];
            let mut mv = rng.choice(before.legal_moves(Rules::Standard));
            // One move in nine is replaced by a null move.
            if mv.is_some() && rng.u8(..9) == 0 {
                mv = None;
            }
            let mut after = before;
            match mv {
                Some(mv) => after.play_unchecked(mv),
                None => after.pass(),
            }
            incremental.make_move(ply, &before, mv, &after);
            line.push(after);
            if rng.bool() {
                let value = incremental.evaluate(ply + 1, &after, &AttackMaps::of(&after));
                assert_eq!(value, evaluator.evaluate(&after), "{:?} {after}", incremental.cpu);
            }
        }
    }

    #[test]
    fn every_instruction_set_updates_to_what_the_portable_one_recomputes() {
        const ROOTS_PER_EVALUATOR: usize = 50;
        let rng = &mut fastrand::Rng::with_seed(5);
        let evaluators = [32, 96, 192, 256].map(|width| random_evaluator(width, rng));
        let mut princes_alone = 0;
        for cpu in Cpu::available() {
            let mut incremental = IncrementalEvaluator::new(9, cpu);
            for (number, root) in random_positions(2, 30_000).into_iter().step_by(10).enumerate() {
                let evaluator = &evaluators[number / ROOTS_PER_EVALUATOR % evaluators.len()];
                if number % ROOTS_PER_EVALUATOR == 0 {
                    incremental.clear();
                }
                check_random_walk(&mut incremental, evaluator, root, rng);
                let royal = root.lone_royal(Color::Black).and_then(|square| root.kind_at(square));
                princes_alone += usize::from(royal == Some(Kind::Prince));
            }
        }
        assert!(princes_alone > 0, "the games never lost a king");
    }
}
