//! What the crate's tests share.

use taishi_core::{Position, Rules};

/// A random game is given up after this many plies.
const LONGEST_GAME: u32 = 500;

/// The positions of seeded random games, one after another.
pub(crate) fn random_positions(seed: u64, count: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let next = |position: &Position| match rng.choice(position.legal_moves(Rules::Standard)) {
        Some(mv) if position.ply() < LONGEST_GAME => Some(position.after_unchecked(mv)),
        _ => Some(Position::start()),
    };
    std::iter::successors(Some(Position::start()), next).take(count).collect()
}
