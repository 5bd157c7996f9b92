//! A list of moves that gives up the best first, without being sorted.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use taishi_core::{Cpu, MAX_MOVES, Move};

/// A move, and above it a bit that says whether it is a check.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Tag(u16);

impl Tag {
    #[inline(always)]
    pub(super) fn new(mv: Move, is_check: bool) -> Self {
        Self((Keys::CHECK as u16 * u16::from(is_check)) | mv.to_bits())
    }

    #[inline(always)]
    pub(super) fn is_check(self) -> bool {
        i32::from(self.0) & Keys::CHECK != 0
    }

    #[inline(always)]
    pub(super) fn key(self, score: i32) -> i32 {
        (score >> 4) << 16 | i32::from(self.0)
    }
}

/// Moves with their scores, each as one number: a sixteenth of the score, and below it the move's
/// tag. The next best is then the largest number below the last, which vector instructions find
/// with no branch to mispredict.
pub(super) struct Keys {
    keys: ArrayVec<i32, { MAX_MOVES + Self::LANES }>,
    last_taken: i32,
}

impl Keys {
    const CHECK: i32 = 1 << 15;
    const LANES: usize = 8;
    /// It sorts last, and holds no move.
    const PADDING: i32 = i32::MIN;

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { keys: ArrayVec::new(), last_taken: i32::MAX }
    }

    #[inline(always)]
    pub(super) const fn last_is_a_check(&self) -> bool {
        self.last_taken & Self::CHECK != 0
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.last_taken = i32::MAX;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: i32) {
        self.keys.push(key);
    }

    #[inline(always)]
    pub(super) const fn last_score(&self) -> i32 {
        self.last_taken >> 16 << 4
    }

    /// Makes sure that every key is in a whole group of lanes.
    #[inline(always)]
    pub(super) fn pad(&mut self) {
        let _ = self.keys.try_extend_from_slice(&[Self::PADDING; Self::LANES - 1]);
    }

    #[inline(always)]
    pub(super) fn keep_only_checks(&mut self) {
        let mut any = 0;
        for group in self.keys.as_chunks_mut::<{ Self::LANES }>().0 {
            for key in group {
                any |= *key;
                *key = if *key & Self::CHECK == 0 { Self::PADDING } else { *key };
            }
        }
        if any & Self::CHECK == 0 {
            self.clear();
        }
    }

    #[inline(always)]
    pub(super) fn take_best(&mut self, cpu: Cpu) -> Option<Move> {
        // Shifted so that the last one taken and all above it wrap around to the bottom.
        let shift = Self::PADDING.wrapping_sub(self.last_taken);
        let groups = Some(self.keys.as_chunks().0).filter(|groups| !groups.is_empty())?;
        let best = cpu.largest_shifted(groups, shift).wrapping_sub(shift);
        if best >= self.last_taken {
            return None;
        }
        let mv = Move::from_bits(best as u16 & 0x7fff)?;
        self.last_taken = best;
        Some(mv)
    }
}
