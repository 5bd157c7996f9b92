//! Attack maps: the squares that each side attacks. They are found once at a node, and serve the network, the
//! order of moves and the exchanges.

use crate::attacks::lanes::Lanes;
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
        let (army, occupied) = (Lanes::from(position.by_color(us)), position.occupied());
        let ours = |role| army & position.by_role(role).into();
        let [silvers, golds, elephant] =
            [ours(Role::Silver), ours(Role::Gold), ours(Role::Elephant)];
        let (mut tally, mut aside) = (Tally::default(), Tally::default());

        // The steps aside are counted first, so that they are all shifted together.
        aside.add(tally.add((silvers | golds | elephant).advanced(us, 1)));
        aside.add(golds | elephant);
        aside.add((silvers | elephant).advanced(!us, 1));
        tally.add(golds.advanced(!us, 1));
        tally.add_beside(aside.once);
        let [left, right] = aside.twice.beside();
        tally.twice = tally.twice | left | right;
        let by_generals = tally.once;

        let by_pawns = tally.add(ours(Role::Pawn).advanced(us, 1));
        let by_knights = tally.add_beside(ours(Role::Knight).advanced(us, 2));
        let mut by_lances = Lanes::default();
        for from in position.pieces(us, Role::Lance) {
            by_lances = by_lances | tally.add(attacks::lance(us, from, occupied).into());
        }

        // A side has at most one bishop or horse, and one rook or dragon.
        let steps = |from| attacks::steps(us, position.role_at_unchecked(from), from);
        let (mut by_bishop, mut by_rook) = (Bitboard::EMPTY, Bitboard::EMPTY);
        if let Some(from) = (position.by_color(us) & position.diagonal_sliders()).first() {
            by_bishop = attacks::bishop(from, occupied) | steps(from);
            tally.add(by_bishop.into());
        }
        if let Some(from) = (position.by_color(us) & position.straight_sliders()).first() {
            by_rook = attacks::rook(from, occupied) | steps(from);
            tally.add(by_rook.into());
        }
        for from in position.pieces(us, Role::Royal) {
            tally.add(attacks::steps(us, Role::Royal, from).into());
        }
        Self {
            once: tally.once.into(),
            twice: tally.twice.into(),
            by_pawns: by_pawns.into(),
            by_lances: by_lances.into(),
            by_light: (by_pawns | by_knights | by_lances).into(),
            by_generals: by_generals.into(),
            by_bishop,
            by_rook,
        }
    }
}

/// The squares that are attacked at least once so far, and at least twice.
#[derive(Default)]
struct Tally {
    once: Lanes,
    twice: Lanes,
}

impl Tally {
    /// Counts one attack on each of the squares, and gives them back.
    #[inline(always)]
    fn add(&mut self, squares: Lanes) -> Lanes {
        self.twice = self.twice | (self.once & squares);
        self.once = self.once | squares;
        squares
    }

    /// The same for the squares to the left and to the right of these.
    #[inline(always)]
    fn add_beside(&mut self, squares: Lanes) -> Lanes {
        let [left, right] = squares.beside();
        self.add(left) | self.add(right)
    }
}
