//! What must hold in every position, asserted in debug builds.
//!
//! A position stores its pieces three times: in the mailbox, in the bitboards and in the hash. Moves
//! update each of them incrementally, and they must never drift apart.

use crate::{Position, Square};

/// A full check costs as much as dozens of moves, so only about one position in this many is checked.
const SPOT_CHECK_INTERVAL: u64 = 256;

impl Position {
    /// In a debug build, checks the invariants of some of the positions that moves are made in. The hash picks
    /// them. That is enough, because an inconsistency persists in every position that follows.
    #[inline(always)]
    pub(super) fn debug_spot_check(&self) {
        if cfg!(debug_assertions) && self.hash.is_multiple_of(SPOT_CHECK_INTERVAL) {
            self.debug_assert_invariants();
        }
    }

    /// In a debug build, checks that setting the pieces up afresh gives the same bitboards and hash.
    pub(crate) fn debug_assert_invariants(&self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let mut rebuilt = Self::empty(self.side_to_move, self.ply);
        for square in Square::ALL {
            if let Some(piece) = self.piece_at(square) {
                rebuilt.put(piece, square);
            }
        }
        assert_eq!(self.by_color, rebuilt.by_color, "the colours' bitboards are wrong in {self}");
        assert_eq!(self.by_role, rebuilt.by_role, "the roles' bitboards are wrong in {self}");
        assert_eq!(self.hash, rebuilt.hash, "the hash is wrong in {self}");

        // Move generation and the attack maps look for only one bishop or horse, and one rook or dragon, on each
        // side.
        for pieces in self.by_color {
            assert!(!(pieces & self.diagonal_sliders()).has_several(), "two bishops in {self}");
            assert!(!(pieces & self.straight_sliders()).has_several(), "two rooks in {self}");
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use crate::{Bitboard, Position, Role, Square};

    #[test]
    #[should_panic(expected = "the hash is wrong")]
    fn a_wrong_hash_is_noticed() {
        let mut position = Position::start();
        position.hash ^= 1;
        position.debug_assert_invariants();
    }

    #[test]
    #[should_panic(expected = "the roles' bitboards are wrong")]
    fn a_bitboard_that_disagrees_with_the_mailbox_is_noticed() {
        let mut position = Position::start();
        position.by_role[Role::Gold.index()] |= Bitboard::of(Square::S5e);
        position.debug_assert_invariants();
    }
}
