//! The squares that each side attacks. They are found once at a node, and serve the network, the
//! order of moves and the exchanges.

use taishi_core::{Bitboard, Color, Move, Position, Role, attacks};

/// What one side attacks or guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cover {
    pub(crate) once: Bitboard,
    /// By two pieces or more.
    pub(crate) twice: Bitboard,
    pub(crate) by_pawns: Bitboard,
    pub(crate) by_lances: Bitboard,
    /// By pawns, lances or knights.
    pub(crate) by_light: Bitboard,
    /// By silvers, golds or the elephant.
    pub(crate) by_generals: Bitboard,
    /// By the bishop or horse.
    pub(crate) by_bishop: Bitboard,
    /// By the rook or dragon.
    pub(crate) by_rook: Bitboard,
}

/// The cover of the side to move, and that of its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Covers {
    pub(crate) ours: Cover,
    pub(crate) theirs: Cover,
}

impl Covers {
    pub(crate) const NONE: Self = Self { ours: Cover::NONE, theirs: Cover::NONE };

    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        Self { ours: Cover::of(position, us), theirs: Cover::of(position, !us) }
    }

    /// Becomes the covers after a move. Most moves leave those of the other side as they were.
    #[inline(always)]
    pub(crate) fn follow(&mut self, earlier: &Self, before: &Position, mv: Move, after: &Position) {
        let (us, passive) = (after.side_to_move(), &earlier.theirs);
        let rays = passive.by_sliders();
        let is_disturbed = before.kind_at(mv.to()).is_some()
            | rays.intersects(Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
        self.ours = *passive;
        let mut sides = [(&mut self.theirs, !us), (&mut self.ours, us)];
        for (cover, side) in &mut sides[..=usize::from(is_disturbed)] {
            **cover = Cover::of(after, *side);
        }
    }

    /// After a null move.
    #[inline(always)]
    pub(crate) const fn passed(&self) -> Self {
        Self { ours: self.theirs, theirs: self.ours }
    }

    #[inline(always)]
    pub(crate) fn in_check(&self, position: &Position) -> bool {
        let royals = position.pieces(position.side_to_move(), Role::Royal);
        royals.intersects(self.theirs.once) && !royals.has_several()
    }

    /// Whether a piece of the side to move, other than a pawn, is attacked by a lesser one or
    /// is attacked and unguarded.
    #[inline(always)]
    pub(crate) fn has_threatened_piece(&self, position: &Position) -> bool {
        let pieces = position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        let sliders = position.straight_sliders() | position.diagonal_sliders();
        let theirs = &self.theirs;
        pieces.intersects(
            theirs.by_light | (theirs.by_generals & sliders) | (theirs.once - self.ours.once),
        )
    }
}

/// One square of each file, on rank `a`.
pub(crate) const RANK_A: u128 = Bitboard::FULL.bits() / 0x1ff;

/// Every square moved one rank towards `side`'s opponent.
#[inline(always)]
fn forward(side: Color, squares: Bitboard) -> Bitboard {
    Bitboard::from_bits(match side {
        Color::Black => (squares.bits() & !RANK_A) >> 1,
        Color::White => (squares.bits() & !(RANK_A << 8)) << 1,
    })
}

impl Cover {
    pub(crate) const NONE: Self = Self {
        once: Bitboard::EMPTY,
        twice: Bitboard::EMPTY,
        by_pawns: Bitboard::EMPTY,
        by_lances: Bitboard::EMPTY,
        by_light: Bitboard::EMPTY,
        by_generals: Bitboard::EMPTY,
        by_bishop: Bitboard::EMPTY,
        by_rook: Bitboard::EMPTY,
    };

    #[inline(always)]
    pub(crate) fn by_sliders(&self) -> Bitboard {
        self.by_lances | self.by_bishop | self.by_rook
    }

    /// Steppers are moved a direction at a time, all at once.
    #[inline(always)]
    fn of(position: &Position, us: Color) -> Self {
        let (ours, occupied) = (|role| position.pieces(us, role), position.occupied());
        let [silvers, golds, elephant] =
            [ours(Role::Silver), ours(Role::Gold), ours(Role::Elephant)];
        let mut cover = Self::NONE;

        let ahead = forward(us, silvers | golds | elephant);
        cover.add(ahead);
        cover.add(forward(!us, golds));
        cover.add_beside(ahead);
        cover.add_beside(golds | elephant);
        cover.add_beside(forward(!us, silvers | elephant));
        cover.by_generals = cover.once;

        cover.by_pawns = cover.add(forward(us, ours(Role::Pawn)));
        let by_knights = cover.add_beside(forward(us, forward(us, ours(Role::Knight))));
        cover.by_light = cover.by_pawns | by_knights;
        for from in ours(Role::Lance) {
            let reach = cover.add(attacks::lance(us, from, occupied));
            cover.by_lances |= reach;
        }
        cover.by_light |= cover.by_lances;

        // A side has at most one bishop or horse, and one rook or dragon.
        let steps = |from| position.kind_at(from).map(|kind| attacks::steps(us, kind.role(), from));
        if let Some(from) = (ours(Role::Bishop) | ours(Role::Horse)).first() {
            cover.by_bishop =
                cover.add(attacks::bishop(from, occupied) | steps(from).unwrap_or_default());
        }
        if let Some(from) = (ours(Role::Rook) | ours(Role::Dragon)).first() {
            cover.by_rook =
                cover.add(attacks::rook(from, occupied) | steps(from).unwrap_or_default());
        }
        for from in ours(Role::Royal) {
            cover.add(attacks::steps(us, Role::Royal, from));
        }
        cover
    }

    /// Counts one attack on each of the squares, and gives them back.
    #[inline(always)]
    fn add(&mut self, squares: Bitboard) -> Bitboard {
        self.twice |= self.once & squares;
        self.once |= squares;
        squares
    }

    /// The same for the squares to the left and to the right of these.
    #[inline(always)]
    fn add_beside(&mut self, squares: Bitboard) -> Bitboard {
        let bits = squares.bits();
        self.add(Bitboard::from_bits(bits << 9)) | self.add(Bitboard::from_bits(bits >> 9))
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Rules, Square};

    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn a_cover_agrees_with_asking_for_each_squares_attackers() {
        for position in random_positions(1, 3_000) {
            let (covers, us) = (Covers::of(&position), position.side_to_move());
            assert_eq!(covers.in_check(&position), position.in_check());
            for mv in position.legal_moves(Rules::Standard) {
                let (mut followed, after) = (Covers::NONE, position.after_unchecked(mv));
                followed.follow(&covers, &position, mv, &after);
                assert_eq!(followed, Covers::of(&after), "{position} {mv}");
            }
            for (side, cover) in [(us, covers.ours), (!us, covers.theirs)] {
                for square in Square::ALL {
                    let attackers = position.attackers(side, square, position.occupied());
                    let by = |roles: &[Role]| {
                        roles.iter().any(|&role| attackers.intersects(position.by_role(role)))
                    };
                    for (squares, expected) in [
                        (cover.once, !attackers.is_empty()),
                        (cover.twice, attackers.has_several()),
                        (cover.by_pawns, by(&[Role::Pawn])),
                        (cover.by_light, by(&[Role::Pawn, Role::Lance, Role::Knight])),
                        (cover.by_generals, by(&[Role::Silver, Role::Gold, Role::Elephant])),
                        (cover.by_bishop, by(&[Role::Bishop, Role::Horse])),
                        (cover.by_rook, by(&[Role::Rook, Role::Dragon])),
                    ] {
                        assert_eq!(squares.contains(square), expected, "{position} {square}");
                    }
                }
            }
        }
    }
}
