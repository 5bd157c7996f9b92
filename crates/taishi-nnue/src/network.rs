//! The network's arithmetic, as plain loops over blocks that the compiler vectorises.

use bytemuck::{Pod, Zeroable};
use taishi_core::{AttackMaps, Color, Position, Role};

use crate::attack_inputs::{self, ATTACK_INPUTS};
use crate::features::{FEATURES, View};
use crate::weights::{
    ACTIVATION_SCALE, ATTACK_WIDTH, BUCKETS, LANES, MAX_WIDTH, OUTPUT_SCALE, POINTS_PER_LOGIT,
    Weights, bucket,
};

const ATTACK_BLOCKS: usize = ATTACK_WIDTH / LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([i16; LANES]);

impl Block {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    fn subtract(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
    }
}

/// One view's hidden layer before its activation. A narrow network uses only the first blocks.
pub(crate) type Sums = [Block; MAX_WIDTH / LANES];

/// Weights laid out for vector loads.
pub struct Network {
    /// The blocks in a row.
    blocks: usize,
    hidden: Vec<Block>,
    attacks: Option<Box<[[Block; ATTACK_BLOCKS]; ATTACK_INPUTS]>>,
    output: Vec<Block>,
    output_bias: [i16; BUCKETS],
    material: [i16; 11],
}

impl Network {
    /// Aligns a file's weights.
    pub fn new(weights: &Weights) -> Self {
        // A network narrower than the attack inputs is padded with silent units.
        let aligned = |numbers: &[i16], width: usize| {
            let padded = width.max(ATTACK_WIDTH);
            let mut blocks: Vec<Block> =
                bytemuck::zeroed_vec(numbers.len() / width * padded / LANES);
            let rows = bytemuck::cast_slice_mut::<_, i16>(&mut blocks).chunks_mut(padded);
            rows.zip(numbers.chunks(width))
                .for_each(|(to, from)| to[..width].copy_from_slice(from));
            blocks
        };
        let attacks = aligned(&weights.attacks, weights.width.min(ATTACK_WIDTH));
        Self {
            blocks: weights.width.max(ATTACK_WIDTH) / LANES,
            hidden: aligned(&weights.hidden, weights.width),
            attacks: attacks.as_chunks().0.to_vec().try_into().ok(),
            output: aligned(&weights.output, weights.width),
            output_bias: weights.output_bias,
            material: weights.material,
        }
    }

    #[inline(always)]
    fn row(&self, input: usize) -> &[Block] {
        &self.hidden[input * self.blocks..][..self.blocks]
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

    /// The sums for an empty board.
    #[inline(always)]
    pub(crate) fn biases(&self) -> Sums {
        let mut sums = Sums::zeroed();
        sums[..self.blocks].copy_from_slice(self.row(FEATURES));
        sums
    }

    /// Turns on some inputs, and turns off others.
    #[inline(always)]
    pub(crate) fn update<const ON: usize, const OFF: usize>(
        &self,
        sums: &mut Sums,
        source: Option<&Sums>,
        on: [usize; ON],
        off: [usize; OFF],
    ) {
        let (mut added, mut removed): ([&[Block]; ON], [&[Block]; OFF]) = ([&[]; ON], [&[]; OFF]);
        for index in 0..ON {
            added[index] = self.row(on[index]);
        }
        for index in 0..OFF {
            removed[index] = self.row(off[index]);
        }
        for block in 0..self.blocks.min(sums.len()) {
            let mut sum = source.map_or(sums[block], |source| source[block]);
            for row in added {
                sum.add(&row[block]);
            }
            for row in removed {
                sum.subtract(&row[block]);
            }
            sums[block] = sum;
        }
    }

    /// The score for the side to move, less material, from its sums and its opponent's.
    #[inline(always)]
    pub(crate) fn output(&self, sums: [&Sums; 2], position: &Position, maps: &AttackMaps) -> i32 {
        let bucket = bucket(position.occupied().len());
        let mut total = 0;
        for (view, sums) in sums.into_iter().enumerate() {
            let mut with_attacks: [Block; ATTACK_BLOCKS] = std::array::from_fn(|block| sums[block]);
            if let Some(rows) = &self.attacks {
                for &input in &attack_inputs::read(position, maps, view == 0) {
                    for (sums, weights) in with_attacks.iter_mut().zip(&rows[usize::from(input)]) {
                        sums.add(weights);
                    }
                }
            }
            let weights = &self.output[(2 * bucket + view) * self.blocks..][..self.blocks];
            let (first, rest) = weights.split_at(ATTACK_BLOCKS);
            // One view's worst case just fits 32 bits, and two do not.
            total += i64::from(
                activated(&with_attacks, first) + activated(&sums[ATTACK_BLOCKS..], rest),
            );
        }
        let learned = total / i64::from(ACTIVATION_SCALE) * i64::from(POINTS_PER_LOGIT)
            / i64::from(ACTIVATION_SCALE * OUTPUT_SCALE);
        learned as i32 + i32::from(self.output_bias[bucket])
    }

    /// The whole score, from nothing.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let sums_of = |side: Color| {
            let (view, mut sums) = (View::new(position, side), self.biases());
            for (square, piece) in position.placement() {
                let on = view.features(piece.color, piece.kind.role(), square);
                self.update(&mut sums, None, on, []);
            }
            sums
        };
        let us = position.side_to_move();
        self.output([&sums_of(us), &sums_of(!us)], position, &AttackMaps::of(position))
            + self.lead(position)
    }
}

const _: () = assert!(MAX_WIDTH as i64 * 128 * (ACTIVATION_SCALE as i64).pow(2) <= i32::MAX as i64);

/// Squared clipped ReLU, times the output weights.
#[inline(always)]
fn activated(sums: &[Block], weights: &[Block]) -> i32 {
    let [sums, weights]: [&[i16]; 2] = [bytemuck::cast_slice(sums), bytemuck::cast_slice(weights)];
    let mut total = 0_i32;
    for (&sum, &weight) in sums.iter().zip(weights) {
        let activation = sum.clamp(0, ACTIVATION_SCALE as i16);
        // In this order the first product fits 16 bits, and the second is one instruction.
        total =
            total.wrapping_add(i32::from(activation.wrapping_mul(weight)) * i32::from(activation));
    }
    total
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
