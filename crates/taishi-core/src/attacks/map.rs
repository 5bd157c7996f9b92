//! Attack maps: the squares that each side attacks. They are found once at a node, and serve the network, the
//! order of moves and the exchanges.

use crate::{Bitboard, Color, Move, Position, Role, attacks};

/// What one side attacks or guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct AttackMap {
    pub once: Bitboard,
    /// By two pieces or more.
    pub twice: Bitboard,
    pub by_pawns: Bitboard,
    pub by_lances: Bitboard,
    /// By pawns, lances or knights.
    pub by_light: Bitboard,
    /// By silvers, golds or the elephant.
    pub by_generals: Bitboard,
    /// By the bishop or horse.
    pub by_bishop: Bitboard,
    /// By the rook or dragon.
    pub by_rook: Bitboard,
}

/// The attacks of the side to move, and that of its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct AttackMaps {
    pub ours: AttackMap,
    pub theirs: AttackMap,
}

#[allow(missing_docs)]
impl AttackMaps {
    pub const NONE: Self = Self { ours: AttackMap::NONE, theirs: AttackMap::NONE };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        Self { ours: AttackMap::of(position, us), theirs: AttackMap::of(position, !us) }
    }

    /// Becomes the maps after a move. Most moves leave those of the other side as they were.
    #[inline(always)]
    pub fn follow(&mut self, earlier: &Self, before: &Position, mv: Move, after: &Position) {
        let (us, passive) = (after.side_to_move(), &earlier.theirs);
        let rays = passive.by_sliders();
        let is_disturbed = before.kind_at(mv.to()).is_some()
            | rays.intersects(Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
        self.ours = *passive;
        let mut sides = [(&mut self.theirs, !us), (&mut self.ours, us)];
        for (map, side) in &mut sides[..=usize::from(is_disturbed)] {
            **map = AttackMap::of(after, *side);
        }
    }

    /// After a null move.
    #[inline(always)]
    pub const fn passed(&self) -> Self {
        Self { ours: self.theirs, theirs: self.ours }
    }

    #[inline(always)]
    pub fn in_check(&self, position: &Position) -> bool {
        let royals = position.pieces(position.side_to_move(), Role::Royal);
        royals.intersects(self.theirs.once) && !royals.has_several()
    }

    /// Whether a piece of the side to move, other than a pawn, is attacked by a lesser one or
    /// is attacked and unguarded.
    #[inline(always)]
    pub fn has_threatened_piece(&self, position: &Position) -> bool {
        let pieces = position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        let sliders = position.straight_sliders() | position.diagonal_sliders();
        let theirs = &self.theirs;
        pieces.intersects(
            theirs.by_light | (theirs.by_generals & sliders) | (theirs.once - self.ours.once),
        )
    }
}

#[allow(missing_docs)]
impl AttackMap {
    pub const NONE: Self = Self {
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
    pub fn by_sliders(&self) -> Bitboard {
        self.by_lances | self.by_bishop | self.by_rook
    }

    /// Steppers are moved a direction at a time, all at once.
    #[inline(always)]
    fn of(position: &Position, us: Color) -> Self {
        let (ours, occupied) = (|role| position.pieces(us, role), position.occupied());
        let [silvers, golds, elephant] =
            [ours(Role::Silver), ours(Role::Gold), ours(Role::Elephant)];
        let forward = |side, squares: Bitboard| squares.advanced(side, 1);
        let mut map = Self::NONE;

        let ahead = forward(us, silvers | golds | elephant);
        map.add(ahead);
        map.add(forward(!us, golds));
        map.add_beside(ahead);
        map.add_beside(golds | elephant);
        map.add_beside(forward(!us, silvers | elephant));
        map.by_generals = map.once;

        map.by_pawns = map.add(forward(us, ours(Role::Pawn)));
        let by_knights = map.add_beside(forward(us, forward(us, ours(Role::Knight))));
        map.by_light = map.by_pawns | by_knights;
        for from in ours(Role::Lance) {
            let reach = map.add(attacks::lance(us, from, occupied));
            map.by_lances |= reach;
        }
        map.by_light |= map.by_lances;

        // A side has at most one bishop or horse, and one rook or dragon.
        let steps = |from| position.kind_at(from).map(|kind| attacks::steps(us, kind.role(), from));
        if let Some(from) = (ours(Role::Bishop) | ours(Role::Horse)).first() {
            map.by_bishop =
                map.add(attacks::bishop(from, occupied) | steps(from).unwrap_or_default());
        }
        if let Some(from) = (ours(Role::Rook) | ours(Role::Dragon)).first() {
            map.by_rook = map.add(attacks::rook(from, occupied) | steps(from).unwrap_or_default());
        }
        for from in ours(Role::Royal) {
            map.add(attacks::steps(us, Role::Royal, from));
        }
        map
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
