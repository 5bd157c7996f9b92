//! Eight bitboards that are all tested at once, in the lanes of a vector register.
//!
//! The policy, the small network that scores quiet moves, asks 24 questions about each end of each quiet move,
//! such as "does a pawn attack this square?". Asked eight at a time they take a few vector instructions, and the
//! eight answers come back as one byte, which serves directly as the index of an input. Testing the bitboards
//! one by one makes the whole search about 7% slower.

use taishi_core::{Bitboard, Cpu, Square};
use wide::u32x8;

/// Eight sets of squares.
#[repr(align(32))]
pub(crate) struct Sets {
    /// A set's 81 bits take three words. `words[w][s]` is word `w` of set `s`, so that the same word
    /// of all eight sets fills one register of 256 bits.
    words: [[u32; 8]; 3],
}

/// A bitboard as three words, the lowest first.
#[inline(always)]
fn words_of(squares: Bitboard) -> [u32; 3] {
    [squares.bits() as u32, (squares.bits() >> 32) as u32, (squares.bits() >> 64) as u32]
}

/// A byte whose bit `i` is set if `lanes[i]` is zero.
///
/// With AVX2 this is one comparison and one `movemask`. The `wide` crate chooses its instructions when it is
/// compiled, and not at run time, so its form works on two halves of 128 bits and costs the search about 4%.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn zero_lanes(lanes: [u32; 8], cpu: Cpu) -> u8 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = cpu.avx2() {
        let zeros = avx2.cmp_eq_u32x8(pulp::cast(lanes), avx2.splat_u32x8(0));
        return avx2.avx._mm256_movemask_ps(pulp::cast(zeros)) as u8;
    }
    u32x8::from(lanes).simd_eq(u32x8::splat(0)).to_bitmask() as u8
}

impl Sets {
    /// The number of different answers: one bit for each set.
    pub(crate) const ANSWERS: usize = 1 << 8;

    #[inline(always)]
    pub(crate) fn new(sets: [Bitboard; 8]) -> Self {
        let mut words = [[0; 8]; 3];
        for (set, squares) in sets.into_iter().enumerate() {
            [words[0][set], words[1][set], words[2][set]] = words_of(squares);
        }
        Self { words }
    }

    /// A byte whose bit `s` says that set `s` contains the square.
    #[inline(always)]
    pub(crate) fn containing(&self, square: Square, cpu: Cpu) -> usize {
        let bit = 1 << (square.index() % 32);
        // Each lane is made zero if its set has the square's bit, since `zero_lanes` reports those lanes.
        let mut lanes = self.words[square.index() / 32];
        for lane in &mut lanes {
            *lane = !*lane & bit;
        }
        zero_lanes(lanes, cpu).into()
    }

    /// A byte whose bit `s` says that set `s` contains none of the squares.
    #[inline(always)]
    pub(crate) fn disjoint_from(&self, squares: Bitboard, cpu: Cpu) -> usize {
        let mut overlaps = [0; 8];
        for (lanes, word) in self.words.iter().zip(words_of(squares)) {
            for (overlap, lane) in overlaps.iter_mut().zip(lanes) {
                *overlap |= lane & word;
            }
        }
        zero_lanes(overlaps, cpu).into()
    }
}
