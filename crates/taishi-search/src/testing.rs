//! What the crate's tests share.

use taishi_core::{Position, Rules};

/// The positions of seeded random games, one after another.
pub(crate) fn random_positions(seed: u64, count: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let next = |position: &Position| {
        let mv = rng.choice(position.legal_moves(Rules::Standard)).filter(|_| position.ply() < 500);
        Some(mv.map_or(Position::start(), |mv| position.after_unchecked(mv)))
    };
    std::iter::successors(Some(Position::start()), next).take(count).collect()
}
