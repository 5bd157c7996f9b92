//! The choice between a network and the hand-written terms.

use std::sync::Arc;

use once_cell::sync::Lazy;
use taishi_core::{AttackMaps, Cpu, Move, Position};

use taishi_nnue::{Accumulators, Network, NetworkError, Policy, Weights};

use super::{handwritten, mop_up};

static BUILT_IN: Lazy<Evaluator> = Lazy::new(|| {
    Evaluator::from_bytes(taishi_nnue::BUILT_IN).expect("the built-in network is valid")
});

/// A way to judge positions. The default is the network built into the crate. Cloning is cheap.
#[derive(Clone)]
pub struct Evaluator {
    network: Option<Arc<Network>>,
    checksum: Option<u32>,
}

impl Evaluator {
    /// No network file is longer than this.
    pub const MAX_FILE_SIZE: usize = 4 << 20;

    /// The few hand-written terms that play the games for a first network.
    pub fn handwritten() -> Self {
        Self { network: None, checksum: None }
    }

    /// Loads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let network = Some(Arc::new(Network::new(&Weights::from_bytes(bytes)?)));
        Ok(Self { network, checksum: bytes.last_chunk().copied().map(u32::from_le_bytes) })
    }

    /// That of the network's file, which tells it from others.
    pub const fn checksum(&self) -> Option<u32> {
        self.checksum
    }

    /// Its network's policy, or else the built-in one.
    pub(crate) fn policy(&self) -> &Policy {
        let own = || self.network.as_ref()?.policy();
        own()
            .or_else(|| BUILT_IN.network.as_ref()?.policy())
            .expect("the built-in network has a policy")
    }

    /// The score of a position for the side to move, with no search.
    pub fn evaluate(&self, position: &Position) -> i32 {
        mop_up::evaluate(position).unwrap_or_else(|| match &self.network {
            Some(network) => network.evaluate(position),
            None => handwritten::evaluate(position),
        })
    }
}

impl Default for Evaluator {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

/// An evaluator as one thread of a search uses it, along a line of moves.
pub(crate) struct Evaluation {
    evaluator: Evaluator,
    accumulators: Accumulators,
    cpu: Cpu,
}

impl Evaluation {
    pub(crate) fn new(plies: usize, cpu: Cpu) -> Self {
        Self { evaluator: Evaluator::handwritten(), accumulators: Accumulators::new(plies), cpu }
    }

    /// Must be called before another evaluator is used.
    pub(crate) fn clear(&mut self) {
        self.accumulators.forget();
    }

    pub(crate) fn reset(&mut self, evaluator: &Evaluator, root: &Position) {
        self.evaluator = evaluator.clone();
        if let Some(network) = &evaluator.network {
            self.accumulators.reset(network, root);
        }
    }

    /// Follows a move, or a null move, from `ply` to the next.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        ply: usize,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
    ) {
        if let Some(network) = &self.evaluator.network {
            self.accumulators.advance(network, ply, (before, mv, after));
        }
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, ply: usize, position: &Position, maps: &AttackMaps) -> i32 {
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
    use taishi_nnue::{ATTACK_INPUTS, ATTACK_WIDTH, BUCKETS, FEATURES};

    fn random_evaluator(width: usize, rng: &mut fastrand::Rng) -> Evaluator {
        let weights = Weights {
            width,
            hidden: (0..(FEATURES + 1) * width).map(|_| rng.i16(-30..=34)).collect(),
            output: (0..BUCKETS * 2 * width).map(|_| rng.i16(-128..=127)).collect(),
            output_bias: [(); BUCKETS].map(|()| rng.i16(-50..50)),
            material: [(); 11].map(|()| rng.i16(0..900)),
            attacks: (0..ATTACK_INPUTS * width.min(ATTACK_WIDTH))
                .map(|_| rng.i16(-30..=30))
                .collect(),
            policy: Vec::new(),
        };
        Evaluator::from_bytes(&weights.to_bytes()).unwrap()
    }

    #[test]
    fn every_instruction_set_updates_to_what_the_portable_one_recomputes() {
        let rng = &mut fastrand::Rng::with_seed(5);
        let evaluators = [32, 96, 192, 256].map(|width| random_evaluator(width, rng));
        let mut princes_alone = 0;
        for cpu in Cpu::available() {
            let mut evaluation = Evaluation::new(9, cpu);
            for (number, root) in random_positions(2, 30_000).into_iter().step_by(10).enumerate() {
                let evaluator = &evaluators[number / 50 % 4];
                if number % 50 == 0 {
                    evaluation.clear();
                }
                evaluation.reset(evaluator, &root);
                // A walk up and down a tree, which evaluates only some of its nodes.
                let mut line = vec![root];
                for _ in 0..20 {
                    line.truncate(rng.usize(1..=16).min(8));
                    let (ply, before) = (line.len() - 1, line[line.len() - 1]);
                    let mv =
                        rng.choice(before.legal_moves(Rules::Standard)).filter(|_| rng.u8(..9) > 0);
                    let mut after = before;
                    match mv {
                        Some(mv) => after.play_unchecked(mv),
                        None => after.pass(),
                    }
                    evaluation.advance(ply, &before, mv, &after);
                    line.push(after);
                    if rng.bool() {
                        let value = evaluation.value(ply + 1, &after, &AttackMaps::of(&after));
                        assert_eq!(value, evaluator.evaluate(&after), "{cpu:?} {after}");
                    }
                }
                let royal = root.lone_royal(Color::Black).and_then(|square| root.kind_at(square));
                princes_alone += usize::from(royal == Some(Kind::Prince));
            }
        }
        assert!(princes_alone > 0, "the games never lost a king");
    }
}
