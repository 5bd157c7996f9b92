//! A cache of the latest positions' quiet moves, each with its prior. The *policy* is a small network that
//! scores quiet moves for move ordering, and a move's *prior* is the policy's score for it.
//!
//! The search comes back to a position at every depth, so nearly half of the lists that it needs are in this
//! cache. That spares both generating the moves and running the policy.

use bytemuck::{Zeroable, try_zeroed_box};
use taishi_core::{MAX_MOVES, Position};

use crate::ordering::history::HistorySlots;
use crate::ordering::keys::TaggedMove;

/// A cache of more positions would crowd the networks out of the processor's cache.
const POSITIONS: usize = 1 << 12;
/// The moves of all positions share one ring buffer, with room for an average of 32 moves per position.
const RING_SIZE: usize = 32 * POSITIONS;

/// A quiet move, with all that is needed to compute its ordering score without the position. The alignment lets
/// it be copied as one word.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(8))]
pub(super) struct QuietMove {
    pub(super) tagged: TaggedMove,
    pub(super) slots: HistorySlots,
    /// The policy's score for the move.
    pub(super) prior: i16,
}

/// Says where one position's moves are in the ring.
#[derive(Clone, Copy, Zeroable)]
struct Header {
    hash: u64,
    /// How many moves had been written to the ring before this list.
    start: u32,
    len: u16,
    /// The softmax's normaliser. A move's probability is 2^((prior − normaliser) / `POLICY_SCALE`).
    normaliser: i16,
}

/// Maps a position's hash to its quiet moves and their priors. Each thread has its own cache.
#[derive(Zeroable)]
pub(crate) struct PriorCache {
    /// Indexed by the low bits of a position's hash.
    headers: [Header; POSITIONS],
    /// New lists overwrite the oldest. A list that starts near the ring's end continues into the extra room
    /// after it, so that every list is one slice.
    ring: [QuietMove; RING_SIZE + MAX_MOVES],
    /// How many moves have been written in all. It wraps around.
    written: u32,
}

impl PriorCache {
    /// Returns `None` if there is not enough memory.
    pub(crate) fn new() -> Option<Box<Self>> {
        try_zeroed_box().ok()
    }

    /// Forgets all positions. This must be called before other rules or another policy are used.
    pub(crate) fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.headers);
    }

    /// Returns a position's quiet moves and their softmax's normaliser. If they are not in the cache, `compute`
    /// writes the moves to the slice that it is given, and returns their number and the normaliser.
    #[inline(always)]
    pub(super) fn get_or_compute(
        &mut self,
        position: &Position,
        compute: impl FnOnce(&mut [QuietMove]) -> (u8, i32),
    ) -> (&[QuietMove], i32) {
        let hash = position.hash();
        let header = &mut self.headers[hash as usize % POSITIONS];
        let is_overwritten = self.written.wrapping_sub(header.start) as usize > RING_SIZE;
        if header.hash != hash || is_overwritten {
            let start = self.written;
            let room = &mut self.ring[start as usize % RING_SIZE..][..MAX_MOVES];
            let (len, normaliser) = compute(room);
            *header = Header { hash, start, len: len.into(), normaliser: normaliser as i16 };
            self.written = start.wrapping_add(len.into());
        }
        let moves = &self.ring[header.start as usize % RING_SIZE..][..header.len.into()];
        (moves, header.normaliser.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_back_whole_or_is_computed_again() {
        let positions = crate::testing::random_positions(3, 3_000);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cache = PriorCache::new().unwrap();
        let mut computed = 0;
        for _ in 0..20_000 {
            let position = &positions[rng.usize(..positions.len())];
            // The lists are long, so the ring overwrites many whose headers still stand.
            let len = position.hash() as u8;
            // Each position marks its moves, so that a move from another list would show.
            let mark = (position.hash() >> 32) as i16;
            let (moves, normaliser) = cache.get_or_compute(position, |moves| {
                computed += 1;
                for mv in &mut moves[..len.into()] {
                    mv.prior = mark;
                }
                (len, mark.into())
            });
            assert_eq!(moves.len(), len.into());
            assert_eq!(normaliser, mark.into());
            assert!(moves.iter().all(|mv| mv.prior == mark));
        }
        assert!((10_000..16_000).contains(&computed), "{computed}");
    }
}
