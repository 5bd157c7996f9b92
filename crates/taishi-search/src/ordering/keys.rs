//! A list of scored moves that hands out the best first, without being sorted.
//!
//! Each move is packed with its score into one `i32`, its sort key:
//!
//! | Bits | Content |
//! |---|---|
//! | 16 to 31 | The score, divided by 16 so that it fits |
//! | 15 | Whether the move gives check |
//! | 0 to 14 | The move |
//!
//! No two moves have the same key. So the next best move has the largest key below the last one taken, and
//! vector instructions can find that with no branch to mispredict.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use taishi_core::{MAX_MOVES, Move};

const MOVE_MASK: u16 = 0x7fff;
const CHECK_BIT: i32 = 1 << 15;
const SCORE_SHIFT: u32 = 16;
/// A key leaves out this many of the score's low bits.
const DROPPED_SCORE_BITS: u32 = 4;

/// The keys are scanned in groups of this many, which fill one vector register.
const LANES: usize = 8;
/// This key sorts last, and holds no move.
const PADDING: i32 = i32::MIN;

/// The low half of a key: a move, and whether it gives check.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct TaggedMove(u16);

impl TaggedMove {
    #[inline(always)]
    pub(super) fn new(mv: Move, is_check: bool) -> Self {
        Self((CHECK_BIT as u16 * u16::from(is_check)) | mv.to_bits())
    }

    #[inline(always)]
    pub(super) fn is_check(self) -> bool {
        i32::from(self.0) & CHECK_BIT != 0
    }

    #[inline(always)]
    fn key(self, score: i32) -> i32 {
        (score >> DROPPED_SCORE_BITS) << SCORE_SHIFT | i32::from(self.0)
    }
}

/// The generated moves of one stage, as sort keys. Each call of `take_best` returns the best move that is left.
pub(super) struct ScoredMoves {
    keys: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The key of the last move that was taken. Keys stay in the list, so every key greater than or equal to
    /// this key has been taken.
    last_taken: i32,
}

impl ScoredMoves {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { keys: ArrayVec::new(), last_taken: i32::MAX }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.last_taken = i32::MAX;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: TaggedMove, score: i32) {
        self.keys.push(mv.key(score));
    }

    /// Pads the list so that every move is in a whole group of lanes. This must follow the last `push`.
    #[inline(always)]
    pub(super) fn pad(&mut self) {
        let padded = self.keys.try_extend_from_slice(&[PADDING; LANES - 1]);
        debug_assert!(padded.is_ok(), "the list has room for every move and the padding");
    }

    /// Whether the last move that was taken gives check.
    #[inline(always)]
    pub(super) const fn last_is_a_check(&self) -> bool {
        self.last_taken & CHECK_BIT != 0
    }

    /// The score of the last move that was taken, rounded down to a multiple of 16.
    #[inline(always)]
    pub(super) const fn last_score(&self) -> i32 {
        (self.last_taken >> SCORE_SHIFT) << DROPPED_SCORE_BITS
    }

    /// Turns every move except the checks into padding.
    #[inline(always)]
    pub(super) fn keep_only_checks(&mut self) {
        let mut bits_seen = 0;
        let (groups, _) = self.keys.as_chunks_mut::<LANES>();
        for group in groups {
            for key in group {
                bits_seen |= *key;
                *key = if *key & CHECK_BIT == 0 { PADDING } else { *key };
            }
        }
        // An empty list spares `take_best` a scan of nothing but padding.
        if bits_seen & CHECK_BIT == 0 {
            self.clear();
        }
    }

    /// Takes the best move that has not been taken yet.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<Move> {
        let (groups, _) = self.keys.as_chunks::<LANES>();
        if groups.is_empty() {
            return None;
        }
        // Adding `shift`, with wrapping, maps the last key taken to `i32::MIN`. The larger keys, which have been
        // taken too, map to just above `i32::MIN`. The smaller keys wrap round to the top of the range and keep
        // their order. So the largest sum belongs to the best move that is left.
        let shift = i32::MIN.wrapping_sub(self.last_taken);
        let shifted = groups.as_flattened().iter().map(|key| key.wrapping_add(shift));
        let best = shifted.fold(i32::MIN, i32::max).wrapping_sub(shift);
        if best >= self.last_taken {
            return None;
        }
        // If the best is padding, it holds no move, and the list is used up.
        let mv = Move::from_bits(best as u16 & MOVE_MASK)?;
        self.last_taken = best;
        Some(mv)
    }
}
