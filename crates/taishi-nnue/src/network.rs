//! The network's two layers: from features to accumulators, and from accumulators to a score.
//!
//! ```text
//! accumulator = biases + Σ weights of the active features and attack inputs    (for each perspective)
//! score       = Σ output weight × clamp(unit, 0, 1)² + output bias + material  (over both perspectives)
//! ```

use bytemuck::{Zeroable, cast_slice_mut, zeroed_box, zeroed_vec};
use taishi_core::{AttackMaps, Cpu, Position, Role};

use crate::attack_inputs::{self, ATTACK_INPUTS};
use crate::block::{Accumulator, Block, OutputWeights, screlu_dot};
use crate::features::{FEATURES, Perspective};
use crate::policy::Policy;
use crate::weights::{
    ACTIVATION_SCALE, ATTACK_WIDTH, MAX_WIDTH, OUTPUT_BUCKETS, OUTPUT_SCALE, POINTS_PER_LOGIT,
    Weights, bucket,
};

/// A network that is ready to evaluate: its [`Weights`], laid out for aligned vector loads.
pub struct Network {
    /// The network's width in blocks, rounded up.
    blocks: usize,
    /// A row of `blocks` blocks for each feature, then a row of biases.
    feature_weights: Vec<Block>,
    attack_weights: Box<[Block; ATTACK_INPUTS]>,
    /// The weights of each output bucket: for the side to move, and for its opponent.
    output_weights: [[OutputWeights; 2]; OUTPUT_BUCKETS],
    output_bias: [i16; OUTPUT_BUCKETS],
    piece_values: [i16; Role::ALL.len()],
    policy: Option<Policy>,
}

/// Copies rows of `width` numbers to the starts of rows of `padded_width`. The padding stays zero, so
/// the extra units add nothing to a score.
fn copy_rows(source: &[i16], width: usize, destination: &mut [i16], padded_width: usize) {
    for (row, padded_row) in source.chunks(width).zip(destination.chunks_mut(padded_width)) {
        padded_row[..width].copy_from_slice(row);
    }
}

impl Network {
    /// Lays out the weights of a file.
    pub fn new(weights: &Weights) -> Self {
        let width = weights.width;
        let blocks = width.div_ceil(Block::UNITS);

        let mut feature_weights: Vec<Block> = zeroed_vec((FEATURES + 1) * blocks);
        let padded_width = blocks * Block::UNITS;
        copy_rows(&weights.hidden, width, cast_slice_mut(&mut feature_weights), padded_width);

        let mut attack_weights: Box<[Block; ATTACK_INPUTS]> = zeroed_box();
        let attack_rows = cast_slice_mut(&mut attack_weights[..]);
        copy_rows(&weights.attacks, width.min(ATTACK_WIDTH), attack_rows, ATTACK_WIDTH);

        let mut output_weights: [[OutputWeights; 2]; OUTPUT_BUCKETS] = Zeroable::zeroed();
        copy_rows(&weights.output, width, cast_slice_mut(&mut output_weights), MAX_WIDTH);

        Self {
            blocks,
            feature_weights,
            attack_weights,
            output_weights,
            output_bias: weights.output_bias,
            piece_values: weights.material,
            policy: Policy::new(&weights.policy),
        }
    }

    /// The policy (the move-ordering network) that came in the same file. A file of version 1 or 2 has no
    /// policy.
    pub const fn policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    /// The score of a position for its side to move, computed from scratch. A search gets the same
    /// score much faster from [`Accumulators`](crate::Accumulators).
    pub fn evaluate(&self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let ours = self.accumulate(Perspective::new(position, us), position);
        let theirs = self.accumulate(Perspective::new(position, !us), position);
        let maps = AttackMaps::of(position);
        self.output([&ours, &theirs], position, &maps, Cpu::Baseline) + self.material_lead(position)
    }

    #[inline(always)]
    pub(crate) const fn blocks(&self) -> usize {
        self.blocks
    }

    /// A feature's row of weights. The caller gives the network's width in `blocks`, because in the search that is a
    /// constant, and `self.blocks` is not.
    #[inline(always)]
    fn row(&self, feature: usize, blocks: usize) -> &[Block] {
        debug_assert_eq!(blocks, self.blocks);
        &self.feature_weights[feature * blocks..][..blocks]
    }

    /// The rows of weights of a piece's two features, in a network that is `BLOCKS` blocks wide.
    #[inline(always)]
    pub(crate) fn rows<const BLOCKS: usize>(&self, features: [usize; 2]) -> [&[Block; BLOCKS]; 2] {
        let row = |feature| self.row(feature, BLOCKS).try_into().expect("a row has that width");
        [row(features[0]), row(features[1])]
    }

    /// Turns on the two features of a piece.
    #[inline(always)]
    pub(crate) fn add_features(&self, features: [usize; 2], accumulator: &mut [Block]) {
        self.apply_rows(Block::add, features, accumulator);
    }

    /// Turns off the two features of a piece.
    #[inline(always)]
    pub(crate) fn remove_features(&self, features: [usize; 2], accumulator: &mut [Block]) {
        self.apply_rows(Block::subtract, features, accumulator);
    }

    /// Adds or subtracts each feature's row of weights.
    #[inline(always)]
    fn apply_rows(
        &self,
        operation: impl Fn(&mut Block, &Block),
        features: [usize; 2],
        accumulator: &mut [Block],
    ) {
        for feature in features {
            let row = self.row(feature, accumulator.len());
            for (block, weights) in accumulator.iter_mut().zip(row) {
                operation(block, weights);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn piece_value(&self, role: Role) -> i32 {
        self.piece_values[role.index()].into()
    }

    /// By how many points the side to move leads in material.
    pub(crate) fn material_lead(&self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let mut lead = 0;
        for role in Role::ALL {
            let ours = position.pieces(us, role).len() as i32;
            let theirs = position.pieces(!us, role).len() as i32;
            lead += (ours - theirs) * self.piece_value(role);
        }
        lead
    }

    /// One perspective's accumulator, computed from scratch.
    pub(crate) fn accumulate(&self, perspective: Perspective, position: &Position) -> Accumulator {
        let biases = self.row(FEATURES, self.blocks);
        let mut accumulator = Accumulator::zeroed();
        let used_blocks = &mut accumulator[..self.blocks];
        used_blocks.copy_from_slice(biases);
        for (square, piece) in position.placement() {
            let features = perspective.features(piece.color, piece.kind.role(), square);
            self.add_features(features, used_blocks);
        }
        accumulator
    }

    /// The score for the side to move, without material. The accumulator of the side to move is given first, and
    /// the opponent's second.
    #[inline(always)]
    pub(crate) fn output(
        &self,
        accumulators: [&Accumulator; 2],
        position: &Position,
        maps: &AttackMaps,
        cpu: Cpu,
    ) -> i32 {
        let bucket = bucket(position.occupied().len());
        // One perspective's worst case just fits 32 bits, so the sum of two needs 64.
        let mut total = 0_i64;
        for (index, accumulator) in accumulators.into_iter().enumerate() {
            let is_side_to_move = index == 0;
            let mut first_block = accumulator[0];
            attack_inputs::for_each_active(
                position,
                maps,
                is_side_to_move,
                #[inline(always)]
                |input| first_block.add(&self.attack_weights[input]),
            );
            let other_blocks = &accumulator[1..self.blocks];
            let weights = &self.output_weights[bucket][index];
            total += i64::from(screlu_dot(&first_block, other_blocks, weights, cpu));
        }
        // Each term is an activation squared times a weight, so
        // points = total × POINTS_PER_LOGIT / (ACTIVATION_SCALE² × OUTPUT_SCALE).
        let points = total / i64::from(ACTIVATION_SCALE) * i64::from(POINTS_PER_LOGIT)
            / i64::from(ACTIVATION_SCALE * OUTPUT_SCALE);
        points as i32 + i32::from(self.output_bias[bucket])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MAX_HIDDEN_WEIGHT, NetworkError};

    /// The file of the widest network, with all weights of each layer the same.
    fn uniform(hidden: i16, output: i16) -> Vec<u8> {
        let weights = Weights {
            width: MAX_WIDTH,
            hidden: vec![hidden; (FEATURES + 1) * MAX_WIDTH],
            output: vec![output; OUTPUT_BUCKETS * 2 * MAX_WIDTH],
            output_bias: [0; OUTPUT_BUCKETS],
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
        // Every unit of both perspectives is fully on.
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
