//! Moves as sets of destinations, and the sinks that receive them from the generator.

use crate::attacks::geometry::{LIVE_SQUARES, PROMOTION_TARGETS};
use crate::{Bitboard, Color, Move, Role, Square};

/// The destinations of some moves. A square is in both sets if promoting there is optional.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    /// The destinations of the moves that do not promote.
    pub(crate) plain: Bitboard,
    /// The destinations of the moves that promote.
    pub(crate) promoting: Bitboard,
}

impl Targets {
    /// The moves of a piece that cannot promote.
    #[inline(always)]
    pub(super) const fn without_promotion(plain: Bitboard) -> Self {
        Self { plain, promoting: Bitboard::EMPTY }
    }

    /// The squares that these pawns step to, whatever stands there.
    #[inline(always)]
    pub(super) fn of_pawns(us: Color, pawns: Bitboard) -> Self {
        let pushes = pawns.advanced(us, 1);
        Self {
            plain: pushes & LIVE_SQUARES[us.index()][Role::Pawn.index()],
            promoting: pushes & Bitboard::promotion_zone(us),
        }
    }

    /// Splits a piece's reach into where it may arrive unpromoted, and where it may promote. A pawn, a lance or a
    /// knight must promote where it would have no move left, which is outside its `LIVE_SQUARES`.
    #[inline(always)]
    pub(crate) fn split(us: Color, role: Role, from: Square, reach: Bitboard) -> Self {
        let promoting = reach & PROMOTION_TARGETS[us.index()][from.index()];
        Self {
            plain: reach & LIVE_SQUARES[us.index()][role.index()],
            promoting: if role.can_promote() { promoting } else { Bitboard::EMPTY },
        }
    }

    /// The number of moves.
    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.plain.len() + self.promoting.len()
    }

    /// Keeps only the moves that land on `squares`.
    #[inline(always)]
    pub(super) fn within(self, squares: Bitboard) -> Self {
        Self { plain: self.plain & squares, promoting: self.promoting & squares }
    }

    /// Keeps every promotion, but only those other moves that land on `squares`.
    #[inline(always)]
    pub(super) fn promoting_or_within(self, squares: Bitboard) -> Self {
        Self { plain: self.plain & squares, promoting: self.promoting }
    }
}

/// The square from which a pawn of `us` steps to `to`.
#[inline(always)]
pub(super) fn pawn_origin(us: Color, to: Square) -> Square {
    // The index is one higher for Black and one lower for White, here without a branch.
    Square::ALL[to.index() + 1 - 2 * us.index()]
}

/// Receives moves a set at a time, so that counting them never has to list them.
pub(super) trait Sink {
    /// Receives the moves of several pawns, each from the square behind its target.
    fn pawns(&mut self, us: Color, targets: Targets);
    /// Receives the moves of one piece.
    fn piece(&mut self, from: Square, role: Role, targets: Targets);
}

/// The sink that hands each single move to a function, a piece's promotions before its other moves.
pub(super) struct EachMove<F> {
    pub(super) visit: F,
}

impl<F: FnMut(Move)> Sink for EachMove<F> {
    #[inline(always)]
    fn pawns(&mut self, us: Color, targets: Targets) {
        for to in targets.promoting {
            (self.visit)(Move::new(pawn_origin(us, to), to, true));
        }
        for to in targets.plain {
            (self.visit)(Move::new(pawn_origin(us, to), to, false));
        }
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, _: Role, targets: Targets) {
        for to in targets.promoting {
            (self.visit)(Move::new(from, to, true));
        }
        for to in targets.plain {
            (self.visit)(Move::new(from, to, false));
        }
    }
}
