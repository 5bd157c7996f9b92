//! Arithmetic on blocks of hidden units: adding rows of weights, and the output layer.
//!
//! The additions are plain loops, which the compiler vectorises. The output layer is written in
//! vector operations, once portably and once for AVX2.

use bytemuck::{Pod, Zeroable};
use taishi_core::Cpu;
use wide::{i16x8, i32x4};

use crate::weights::{ACTIVATION_SCALE, ATTACK_WIDTH, MAX_WIDTH};

/// A number for each of 64 hidden units: part of an accumulator, or part of a row of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([i16; Block::UNITS]);

pub(crate) const MAX_BLOCKS: usize = MAX_WIDTH / Block::UNITS;

/// One perspective's hidden layer before its activation. A narrow network uses only the first blocks.
pub(crate) type Accumulator = [Block; MAX_BLOCKS];

/// The output layer's weight for each unit of an accumulator.
pub(crate) type OutputWeights = [Block; MAX_BLOCKS];

/// A copy of the part of an accumulator that a network of `BLOCKS` blocks uses.
#[inline(always)]
pub(crate) fn first_blocks<const BLOCKS: usize>(accumulator: &Accumulator) -> [Block; BLOCKS] {
    *accumulator.first_chunk().expect("no network is wider than an accumulator")
}

impl Block {
    /// The number of hidden units in a block. It is chosen so that the attack inputs reach exactly the first
    /// block.
    pub(crate) const UNITS: usize = ATTACK_WIDTH;

    /// How many units are worked on at once. The loops below work on a copy of each part, because the compiler
    /// knows that copies do not overlap, and so keeps them in vector registers. WebAssembly copies more than
    /// one register's worth by a slow call, so its parts are small.
    const PART: usize = if cfg!(target_family = "wasm") { 8 } else { Self::UNITS };

    #[inline(always)]
    fn parts(&self) -> &[[i16; Self::PART]] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> &mut [[i16; Self::PART]] {
        self.0.as_chunks_mut().0
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        self.combine_with(other, i16::wrapping_add);
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, other: &Self) {
        self.combine_with(other, i16::wrapping_sub);
    }

    /// Sets each unit to `operation(unit, other's unit)`.
    #[inline(always)]
    fn combine_with(&mut self, other: &Self, operation: impl Fn(i16, i16) -> i16 + Copy) {
        for (part, &other) in self.parts_mut().iter_mut().zip(other.parts()) {
            *part = combine(*part, other, operation);
        }
    }

    /// This block's share of [`screlu_dot`], in portable vectors of 128 bits.
    #[inline(always)]
    fn screlu_dot(&self, weights: &Self) -> i32 {
        let units: &[i16x8; 8] = bytemuck::cast_ref(self);
        let weights: &[i16x8; 8] = bytemuck::cast_ref(weights);
        let mut totals = i32x4::ZERO;
        for (&unit, &weight) in units.iter().zip(weights) {
            let clipped = unit.max(i16x8::ZERO).min(i16x8::splat(ACTIVATION_SCALE as i16));
            // The square would overflow 16 bits, but clipped × weight does not. The second
            // multiplication then widens to 32 bits and adds pairs, all in one instruction.
            totals += (clipped * weight).dot(clipped);
        }
        totals.reduce_add()
    }

    /// Adds this block's share of [`screlu_dot`] to eight running totals, in vectors of 256 bits.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn add_screlu_dot_avx2(&self, weights: &Self, totals: &mut pulp::i32x8, avx2: pulp::x86::V3) {
        let units: &[pulp::i16x16; 4] = bytemuck::cast_ref(self);
        let weights: &[pulp::i16x16; 4] = bytemuck::cast_ref(weights);
        let floor = avx2.splat_i16x16(0);
        let ceiling = avx2.splat_i16x16(ACTIVATION_SCALE as i16);
        for (&unit, &weight) in units.iter().zip(weights) {
            let clipped = avx2.min_i16x16(avx2.max_i16x16(unit, floor), ceiling);
            let weighted = avx2.wrapping_mul_i16x16(clipped, weight);
            let products = avx2.multiply_wrapping_add_adjacent_i16x16(weighted, clipped);
            *totals = avx2.wrapping_add_i32x8(*totals, products);
        }
    }
}

/// Sets the first `BLOCKS` blocks of `result` to `base` + Σ `added` − Σ `removed`. It reads and writes each
/// unit of the accumulators only once.
#[inline(always)]
pub(crate) fn set_to_sum<const BLOCKS: usize, const REMOVED: usize>(
    result: &mut Accumulator,
    base: &Accumulator,
    added: [&[Block; BLOCKS]; 2],
    removed: [&[Block; BLOCKS]; REMOVED],
) {
    for block in 0..BLOCKS {
        for part in 0..Block::UNITS / Block::PART {
            let mut sum = base[block].parts()[part];
            for row in &added {
                sum = combine(sum, row[block].parts()[part], i16::wrapping_add);
            }
            for row in &removed {
                sum = combine(sum, row[block].parts()[part], i16::wrapping_sub);
            }
            result[block].parts_mut()[part] = sum;
        }
    }
}

/// Applies an operation to each pair of units.
#[inline(always)]
fn combine<const UNITS: usize>(
    mut units: [i16; UNITS],
    others: [i16; UNITS],
    operation: impl Fn(i16, i16) -> i16,
) -> [i16; UNITS] {
    for unit in 0..UNITS {
        units[unit] = operation(units[unit], others[unit]);
    }
    units
}

// An output weight fits eight bits, so the sum over one perspective cannot overflow 32 bits.
const _: () = {
    let largest_term = 128 * (ACTIVATION_SCALE as i64).pow(2);
    assert!(MAX_WIDTH as i64 * largest_term <= i32::MAX as i64);
};

/// What one perspective adds to the output, after a squared clipped ReLU:
/// Σ weight × clamp(unit, 0, `ACTIVATION_SCALE`)².
///
/// The `first` block is given apart from the `rest` of the accumulator, because it is a copy to which
/// the attack inputs have been added.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn screlu_dot(first: &Block, rest: &[Block], weights: &OutputWeights, cpu: Cpu) -> i32 {
    let rest = rest.iter().zip(&weights[1..]);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        let mut totals = avx2.splat_i32x8(0);
        first.add_screlu_dot_avx2(&weights[0], &mut totals, avx2);
        for (block, weights) in rest {
            block.add_screlu_dot_avx2(weights, &mut totals, avx2);
        }
        return pulp::cast::<_, [i32; 8]>(totals).iter().sum();
    }
    first.screlu_dot(&weights[0])
        + rest.map(|(block, weights)| block.screlu_dot(weights)).sum::<i32>()
}
