//! Attack maps: the squares that each side attacks.
//!
//! The search computes the maps once at each node. The maps then serve the network, move generation, move
//! ordering and static exchange evaluation.

use crate::attacks::lanes::Lanes;
use crate::{Bitboard, Color, Move, Position, Role, attacks};

/// The squares that one side attacks. The squares of the side's own pieces count too, if the side guards them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackMap {
    /// The squares that at least one piece attacks.
    pub once: Bitboard,
    /// The squares that at least two pieces attack.
    pub twice: Bitboard,
    /// The squares that pawns attack.
    pub by_pawns: Bitboard,
    /// The squares that lances attack.
    pub by_lances: Bitboard,
    /// The squares that the light pieces attack: pawns, lances and knights.
    pub by_light: Bitboard,
    /// The squares that the generals attack: silvers, golds and the elephant.
    pub by_generals: Bitboard,
    /// The squares that the bishop or horse attacks.
    pub by_bishop: Bitboard,
    /// The squares that the rook or dragon attacks.
    pub by_rook: Bitboard,
}

/// The attack maps of both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackMaps {
    /// The map of the side to move.
    pub ours: AttackMap,
    /// The map of the side that is not to move.
    pub theirs: AttackMap,
}

impl AttackMaps {
    /// Maps in which nothing is attacked.
    pub const NONE: Self = Self { ours: AttackMap::NONE, theirs: AttackMap::NONE };

    /// The maps of a position, computed from scratch.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        Self { ours: AttackMap::of(position, us), theirs: AttackMap::of(position, !us) }
    }

    /// Sets these maps to those of the position `after` a move, given the `earlier` maps of the
    /// position `before` it.
    ///
    /// The mover's map is always computed again. The opponent's map changes only if the move captures, or opens
    /// or blocks one of the opponent's slides, and is otherwise copied.
    #[inline(always)]
    pub fn update_after_move(
        &mut self,
        earlier: &Self,
        before: &Position,
        mv: Move,
        after: &Position,
    ) {
        let opponent = after.side_to_move();
        let opponents_map = &earlier.theirs;
        let is_capture = before.kind_at(mv.to()).is_some();
        let changed_squares = Bitboard::of(mv.from()) | Bitboard::of(mv.to());
        let changes_a_slide = opponents_map.by_sliders().intersects(changed_squares);
        let is_opponents_map_stale = is_capture | changes_a_slide;

        self.ours = *opponents_map;
        // A loop over one map or both keeps the long `AttackMap::of` from being inlined twice.
        let mut maps = [(&mut self.theirs, !opponent), (&mut self.ours, opponent)];
        let stale_maps = &mut maps[..=usize::from(is_opponents_map_stale)];
        for (map, side) in stale_maps {
            **map = AttackMap::of(after, *side);
        }
    }

    /// The maps after a null move.
    #[inline(always)]
    pub const fn after_null_move(&self) -> Self {
        Self { ours: self.theirs, theirs: self.ours }
    }

    /// The same answer as [`Position::in_check`], read from that position's maps.
    #[inline(always)]
    pub fn in_check(&self, position: &Position) -> bool {
        let royals = position.pieces(position.side_to_move(), Role::Royal);
        royals.intersects(self.theirs.once) && !royals.has_several()
    }

    /// Whether a piece of the side to move, other than a pawn, is threatened. A piece is threatened if a pawn,
    /// lance or knight attacks it, if it is a rook or bishop that a general attacks, or if it is attacked and
    /// unguarded.
    #[inline(always)]
    pub fn has_threatened_piece(&self, position: &Position) -> bool {
        let pieces = position.by_color(position.side_to_move()) - position.by_role(Role::Pawn);
        let majors = position.straight_sliders() | position.diagonal_sliders();
        let attacked_by_cheaper = self.theirs.by_light | (self.theirs.by_generals & majors);
        let hanging = self.theirs.once - self.ours.once;
        pieces.intersects(attacked_by_cheaper | hanging)
    }
}

impl AttackMap {
    /// A map in which nothing is attacked.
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

    /// The squares that lances, the bishop or horse, and the rook or dragon attack.
    #[inline(always)]
    pub fn by_sliders(&self) -> Bitboard {
        self.by_lances | self.by_bishop | self.by_rook
    }

    /// Computes one side's map. The generals, pawns and knights are not visited one by one: their
    /// bitboards are shifted, once for each direction in which they step.
    #[inline(always)]
    fn of(position: &Position, us: Color) -> Self {
        let occupied = position.occupied();
        let our_pieces = Lanes::from(position.by_color(us));
        let ours = |role| our_pieces & position.by_role(role).into();

        let mut tally =
            Tally::of_generals(us, ours(Role::Silver), ours(Role::Gold), ours(Role::Elephant));
        let by_generals = tally.once;

        let by_pawns = ours(Role::Pawn).advanced(us, 1);
        tally.add(by_pawns);

        let [left_jumps, right_jumps] = ours(Role::Knight).advanced(us, 2).beside();
        tally.add(left_jumps);
        tally.add(right_jumps);
        let by_knights = left_jumps | right_jumps;

        let mut by_lances = Lanes::default();
        for from in position.pieces(us, Role::Lance) {
            let slide = attacks::lance(us, from, occupied).into();
            tally.add(slide);
            by_lances = by_lances | slide;
        }

        // A side has at most one bishop or horse, and one rook or dragon.
        let steps = |from| attacks::steps(us, position.role_at_unchecked(from), from);
        let mut by_bishop = Bitboard::EMPTY;
        if let Some(from) = (position.by_color(us) & position.diagonal_sliders()).first() {
            by_bishop = attacks::bishop(from, occupied) | steps(from);
            tally.add(by_bishop.into());
        }
        let mut by_rook = Bitboard::EMPTY;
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

/// A count of the attacks on each square, which stops at two.
#[derive(Default)]
struct Tally {
    once: Lanes,
    twice: Lanes,
}

impl Tally {
    /// Counts one attack on each of the squares.
    #[inline(always)]
    fn add(&mut self, squares: Lanes) {
        self.twice = self.twice | (self.once & squares);
        self.once = self.once | squares;
    }

    /// Counts the attacks of one side's generals.
    #[inline(always)]
    fn of_generals(us: Color, silvers: Lanes, golds: Lanes, elephant: Lanes) -> Self {
        let ahead = (silvers | golds | elephant).advanced(us, 1);
        let mut tally = Self::default();
        tally.add(ahead);
        tally.add(golds.advanced(!us, 1));

        // Every other step changes file, and goes to the left and to the right alike. Such steps are
        // first counted on the piece's own file, so that they can all be shifted sideways together.
        let mut unshifted = Self::default();
        unshifted.add(ahead); // Diagonally forward.
        unshifted.add(golds | elephant); // Straight to the side.
        unshifted.add((silvers | elephant).advanced(!us, 1)); // Diagonally back.

        let [left, right] = unshifted.once.beside();
        tally.add(left);
        tally.add(right);
        let [twice_left, twice_right] = unshifted.twice.beside();
        tally.twice = tally.twice | twice_left | twice_right;
        tally
    }
}
