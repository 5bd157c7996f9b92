//! Arithmetic on blocks of hidden units, mostly as plain loops that the compiler vectorises.

use bytemuck::{Pod, Zeroable};
use taishi_core::Cpu;
use wide::{i16x8, i32x4};

use crate::weights::{ACTIVATION_SCALE, ATTACK_WIDTH, MAX_WIDTH};

/// As many units as are worked on at once. The first block is the one that attack inputs reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block([i16; Block::UNITS]);

pub(crate) const MAX_BLOCKS: usize = MAX_WIDTH / Block::UNITS;

/// One view's hidden layer before its activation. A narrow network uses only the first blocks.
pub(crate) type Sums = [Block; MAX_BLOCKS];

impl Block {
    pub(crate) const UNITS: usize = ATTACK_WIDTH;

    /// It works on copies, which the compiler knows not to overlap and so keeps in registers.
    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(i16, i16) -> i16) {
        // WebAssembly copies more than one register's worth by a slow call.
        const PART: usize = if cfg!(target_family = "wasm") { 8 } else { Block::UNITS };
        let (parts, others) = (self.0.as_chunks_mut::<PART>().0, other.0.as_chunks::<PART>().0);
        for (part, &other) in parts.iter_mut().zip(others) {
            let mut copy = *part;
            for unit in 0..PART {
                copy[unit] = operation(copy[unit], other[unit]);
            }
            *part = copy;
        }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        self.combine(other, i16::wrapping_add);
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, other: &Self) {
        self.combine(other, i16::wrapping_sub);
    }

    /// Squared clipped ReLU, times the output weights.
    #[inline(always)]
    fn activated(&self, weights: &Self) -> i32 {
        let [sums, weights]: [&[i16x8; 8]; 2] =
            [bytemuck::cast_ref(self), bytemuck::cast_ref(weights)];
        let mut totals = i32x4::ZERO;
        for (&sum, &weight) in sums.iter().zip(weights) {
            let activation = sum.max(i16x8::ZERO).min(i16x8::splat(ACTIVATION_SCALE as i16));
            // In this order the first product fits 16 bits, and the second is one instruction.
            totals += (activation * weight).dot(activation);
        }
        totals.reduce_add()
    }

    /// The same in registers twice as wide, added to eight running totals.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn add_activated(&self, weights: &Self, totals: &mut pulp::i32x8, avx2: pulp::x86::V3) {
        let [sums, weights]: [&[pulp::i16x16; 4]; 2] =
            [bytemuck::cast_ref(self), bytemuck::cast_ref(weights)];
        let (floor, ceiling) = (avx2.splat_i16x16(0), avx2.splat_i16x16(ACTIVATION_SCALE as i16));
        for (&sum, &weight) in sums.iter().zip(weights) {
            let activation = avx2.min_i16x16(avx2.max_i16x16(sum, floor), ceiling);
            let weighted = avx2.wrapping_mul_i16x16(activation, weight);
            let products = avx2.multiply_wrapping_add_adjacent_i16x16(weighted, activation);
            *totals = avx2.wrapping_add_i32x8(*totals, products);
        }
    }
}

const _: () = assert!(MAX_WIDTH as i64 * 128 * (ACTIVATION_SCALE as i64).pow(2) <= i32::MAX as i64);

/// What one view's units add to the output.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn activated(first: &Block, rest: &[Block], weights: &Sums, cpu: Cpu) -> i32 {
    let rest = rest.iter().zip(&weights[1..]);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        let mut totals = avx2.splat_i32x8(0);
        first.add_activated(&weights[0], &mut totals, avx2);
        for (sums, weights) in rest {
            sums.add_activated(weights, &mut totals, avx2);
        }
        return pulp::cast::<_, [i32; 8]>(totals).iter().sum();
    }
    first.activated(&weights[0]) + rest.map(|(sums, weights)| sums.activated(weights)).sum::<i32>()
}
