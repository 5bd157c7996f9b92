//! The quiet moves of the latest positions, with the policy's scores. A search comes back to a
//! position at every depth, and so finds nearly half of them here.

use bytemuck::{Zeroable, try_zeroed_box};
use taishi_core::{MAX_MOVES, Position};

use crate::ordering::quiets::QuietMove;

/// More would crowd the networks out of the processor's cache.
const POSITIONS: usize = 1 << 12;
const RING: usize = 32 * POSITIONS;

/// Where one position's moves are.
#[derive(Clone, Copy, Zeroable)]
struct Place {
    hash: u64,
    /// How many moves had been written before them.
    start: u32,
    len: u16,
    certainty: i16,
}

#[derive(Zeroable)]
pub(crate) struct Priors {
    places: [Place; POSITIONS],
    /// New lists overwrite the oldest. One that starts near the ring's end runs on past it.
    moves: [QuietMove; RING + MAX_MOVES],
    written: u32,
}

impl Priors {
    /// None if there is no memory for it.
    pub(crate) fn new() -> Option<Box<Self>> {
        try_zeroed_box().ok()
    }

    /// Must be called before other rules or another policy are used.
    pub(crate) fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.places);
    }

    /// A position's moves, and the score that would be a chance of one. If they are not known, `judge`
    /// writes them, and gives their number and that score.
    #[inline(always)]
    pub(super) fn recall_or(
        &mut self,
        position: &Position,
        judge: impl FnOnce(&mut [QuietMove]) -> (u8, i32),
    ) -> (&[QuietMove], i32) {
        let (hash, start) = (position.hash(), self.written);
        let place = &mut self.places[hash as usize % POSITIONS];
        let is_overwritten = start.wrapping_sub(place.start) as usize > RING;
        if place.hash != hash || is_overwritten {
            let (len, certainty) = judge(&mut self.moves[start as usize % RING..][..MAX_MOVES]);
            *place = Place { hash, start, len: len.into(), certainty: certainty as i16 };
            self.written = start.wrapping_add(len.into());
        }
        (&self.moves[place.start as usize % RING..][..place.len.into()], place.certainty.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_back_whole_or_is_judged_again() {
        let (positions, rng) =
            (crate::testing::random_positions(3, 3_000), &mut fastrand::Rng::with_seed(1));
        let (mut priors, mut judged) = (Priors::new().unwrap(), 0);
        // The lists are long, so that the ring overwrites many whose places still stand.
        for _ in 0..20_000 {
            let position = &positions[rng.usize(..positions.len())];
            let (len, mark) = (position.hash() as u8, (position.hash() >> 32) as i16);
            let (moves, certainty) = priors.recall_or(position, |moves| {
                judged += 1;
                moves[..len.into()].iter_mut().for_each(|mv| mv.prior = mark);
                (len, mark.into())
            });
            assert_eq!((moves.len(), certainty), (len.into(), mark.into()));
            assert!(moves.iter().all(|mv| mv.prior == mark));
        }
        assert!((10_000..16_000).contains(&judged), "{judged}");
    }
}
