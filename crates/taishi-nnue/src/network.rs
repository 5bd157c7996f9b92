//! The network's two layers.

use bytemuck::{Zeroable, zeroed_box, zeroed_vec};
use taishi_core::{AttackMaps, Cpu, Position, Role};

use crate::attack_inputs::{self, ATTACK_INPUTS};
use crate::block::{Block, Sums, activated};
use crate::features::{FEATURES, Perspective};
use crate::policy::Policy;
use crate::weights::{
    ACTIVATION_SCALE, ATTACK_WIDTH, BUCKETS, MAX_WIDTH, OUTPUT_SCALE, POINTS_PER_LOGIT, Weights,
    bucket,
};

/// Weights laid out for vector loads.
pub struct Network {
    /// The blocks in a row.
    blocks: usize,
    hidden: Vec<Block>,
    attacks: Box<[Block; ATTACK_INPUTS]>,
    output: [[Sums; 2]; BUCKETS],
    output_bias: [i16; BUCKETS],
    material: [i16; 11],
    policy: Option<Policy>,
}

/// Copies rows to the start of longer ones. The units that are left over stay silent.
fn copy_rows(from: &[i16], width: usize, to: &mut [i16], padded_width: usize) {
    for (from, to) in from.chunks(width).zip(to.chunks_mut(padded_width)) {
        to[..width].copy_from_slice(from);
    }
}

impl Network {
    /// Aligns a file's weights.
    pub fn new(weights: &Weights) -> Self {
        use bytemuck::cast_slice_mut as numbers;
        let (width, blocks) = (weights.width, weights.width.div_ceil(Block::UNITS));
        let mut network = Self {
            blocks,
            hidden: zeroed_vec((FEATURES + 1) * blocks),
            attacks: zeroed_box(),
            output: Zeroable::zeroed(),
            output_bias: weights.output_bias,
            material: weights.material,
            policy: Policy::new(&weights.policy),
        };
        let Self { hidden, attacks, output, .. } = &mut network;
        copy_rows(&weights.hidden, width, numbers(hidden), blocks * Block::UNITS);
        let attack_width = width.min(ATTACK_WIDTH);
        copy_rows(&weights.attacks, attack_width, numbers(&mut attacks[..]), ATTACK_WIDTH);
        copy_rows(&weights.output, width, numbers(output), MAX_WIDTH);
        network
    }

    /// None if its file is older than policies.
    pub const fn policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    #[inline(always)]
    pub(crate) const fn blocks(&self) -> usize {
        self.blocks
    }

    /// Adds or subtracts the weights of a piece's two inputs. The sums must be of just the network's blocks.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        operation: impl Fn(&mut Block, &Block),
        inputs: [usize; 2],
        sums: &mut [Block],
    ) {
        let hidden = &self.hidden[..FEATURES * sums.len()];
        for input in inputs {
            let row = &hidden[input * sums.len()..][..sums.len()];
            for (sum, weights) in sums.iter_mut().zip(row) {
                operation(sum, weights);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn worth(&self, role: Role) -> i32 {
        self.material[role.index()].into()
    }

    /// By how much the side to move leads in material.
    pub(crate) fn lead(&self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let count = |side, role| position.pieces(side, role).len() as i32;
        Role::ALL.iter().map(|&role| (count(us, role) - count(!us, role)) * self.worth(role)).sum()
    }

    /// One view's sums, from nothing.
    pub(crate) fn sums(&self, view: Perspective, position: &Position) -> Sums {
        let mut sums = Sums::zeroed();
        let used = &mut sums[..self.blocks];
        used.copy_from_slice(&self.hidden[FEATURES * self.blocks..]);
        for (square, piece) in position.placement() {
            self.apply(Block::add, view.features(piece.color, piece.kind.role(), square), used);
        }
        sums
    }

    /// The score for the side to move, less material, from its sums and its opponent's.
    #[inline(always)]
    pub(crate) fn output(
        &self,
        sums: [&Sums; 2],
        position: &Position,
        maps: &AttackMaps,
        cpu: Cpu,
    ) -> i32 {
        let bucket = bucket(position.occupied().len());
        let mut total = 0;
        for (view, sums) in sums.into_iter().enumerate() {
            let mut first = sums[0];
            attack_inputs::read(
                position,
                maps,
                view == 0,
                #[inline(always)]
                |input| first.add(&self.attacks[input]),
            );
            let weights = &self.output[bucket][view];
            // One view's worst case just fits 32 bits, and two do not.
            total += i64::from(activated(&first, &sums[1..self.blocks], weights, cpu));
        }
        let learned = total / i64::from(ACTIVATION_SCALE) * i64::from(POINTS_PER_LOGIT)
            / i64::from(ACTIVATION_SCALE * OUTPUT_SCALE);
        learned as i32 + i32::from(self.output_bias[bucket])
    }

    /// The whole score, from nothing.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let sums = [us, !us].map(|side| self.sums(Perspective::new(position, side), position));
        self.output(sums.each_ref(), position, &AttackMaps::of(position), Cpu::Baseline)
            + self.lead(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MAX_HIDDEN_WEIGHT, NetworkError};

    fn uniform(hidden: i16, output: i16) -> Vec<u8> {
        let weights = Weights {
            width: MAX_WIDTH,
            hidden: vec![hidden; (FEATURES + 1) * MAX_WIDTH],
            output: vec![output; BUCKETS * 2 * MAX_WIDTH],
            output_bias: [0; BUCKETS],
            material: [0; 11],
            attacks: vec![hidden; ATTACK_INPUTS * ATTACK_WIDTH],
            policy: Vec::new(),
        };
        weights.to_bytes()
    }

    #[test]
    fn the_largest_weights_overflow_no_sum_and_larger_ones_are_refused() {
        // All 42 pieces are there, and many are attacked.
        let melee =
            "4k4/9/lnsgegsnl/1r5b1/ppppppppp/PPPPPPPPP/1B5R1/LNSGEGSNL/4K4 b".parse().unwrap();
        let score = |bytes: Vec<u8>| {
            Weights::from_bytes(&bytes).map(|weights| Network::new(&weights).evaluate(&melee))
        };
        // Every unit of both views is fully on.
        let expected =
            |output: i32| 2 * MAX_WIDTH as i32 * output * POINTS_PER_LOGIT / OUTPUT_SCALE;
        assert_eq!(score(uniform(MAX_HIDDEN_WEIGHT, 127)), Ok(expected(127)));
        assert_eq!(score(uniform(MAX_HIDDEN_WEIGHT, -128)), Ok(expected(-128)));
        assert_eq!(score(uniform(-MAX_HIDDEN_WEIGHT, 127)), Ok(0));
        for (hidden, output) in [(MAX_HIDDEN_WEIGHT + 1, 1), (i16::MIN, 1), (1, 128)] {
            assert!(matches!(score(uniform(hidden, output)), Err(NetworkError::Damaged(_))));
        }
    }
}
