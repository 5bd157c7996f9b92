//! Counting moves without listing them.
//!
//! A *royal* is a king or a prince. A *sink* receives the generator's moves, a set of destinations at a time.
//! The *zone* is the promotion zone.

use crate::attacks;
use crate::attacks::geometry::KING_RING_ORIGINS;
use crate::movegen::targets::{Sink, Targets};
use crate::{Bitboard, Color, MoveGenerator, Position, Role, Rules, Square};

/// The sink that only counts.
struct Counter {
    moves: u32,
}

impl Sink for Counter {
    #[inline(always)]
    fn pawns(&mut self, _: Color, targets: Targets) {
        self.moves += targets.count();
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, _: Role, targets: Targets) {
        self.moves += targets.count();
    }
}

impl MoveGenerator<'_> {
    /// Whether there is a legal move.
    #[inline(always)]
    pub fn has_moves(&self) -> bool {
        let Self { position, us, .. } = *self;
        let unpinned = self.our_pieces - self.pinned - position.by_role(Role::Royal);
        let allowed = self.check_mask - self.our_pieces;
        let can_step =
            |from| attacks::steps(us, position.role_at_unchecked(from), from).intersects(allowed);
        // Usually the first piece can make a step, and nothing has to be counted.
        unpinned.into_iter().any(can_step) || self.count() > 0
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        let is_over = self.our_pieces.is_empty();
        if self.in_check() || !self.pinned.is_empty() || is_over {
            let mut counter = Counter { moves: 0 };
            self.generate(&mut counter);
            return counter.moves;
        }
        let mut unrestricted = self.our_pieces;
        let mut royal_moves = 0;
        if let Some(royal) = self.lone_royal {
            unrestricted -= Bitboard::of(royal);
            royal_moves = self.safe_royal_steps(royal, !self.our_pieces).len();
        }
        royal_moves + count_unrestricted(self.position, self.us, unrestricted)
    }
}

/// The number of legal moves that `us` would have on its turn.
#[inline(always)]
pub(super) fn count_moves(position: &Position, us: Color, rules: Rules) -> u32 {
    // If no enemy piece is aimed at our royal or the squares beside it, then there is no check, no
    // pin and no unsafe step to look for.
    let is_sheltered = |royal: Square| {
        let origins = &KING_RING_ORIGINS[us.index()][royal.index()];
        !position.by_color(!us).intersects(origins.steppers | position.sliders_on(origins))
    };
    if position.pieces(us, Role::Royal).first().is_some_and(is_sheltered) {
        count_unrestricted(position, us, position.by_color(us))
    } else {
        MoveGenerator::for_side(position, us, rules).count()
    }
}

/// The number of moves of pieces that may go wherever they attack.
#[inline(always)]
fn count_unrestricted(position: &Position, us: Color, movers: Bitboard) -> u32 {
    let occupied = position.occupied();
    let not_ours = !position.by_color(us);
    let movers_with = |role| movers & position.by_role(role);

    // A move that may promote counts twice, so pieces that can reach the zone are left for later.
    let a_step_from_zone = Bitboard::far_ranks(us, 4);
    let a_jump_from_zone = Bitboard::far_ranks(us, 5);
    let steppers = Steppers {
        pawns: movers_with(Role::Pawn) - a_step_from_zone,
        knights: movers_with(Role::Knight) - a_jump_from_zone,
        silvers: movers_with(Role::Silver) - a_step_from_zone,
        elephants: movers_with(Role::Elephant) - a_step_from_zone,
        golds: movers_with(Role::Gold),
        royals: movers_with(Role::Royal),
    };
    let mut count = steppers.count_moves(us, not_ours);

    // The sliders that are usually on the board have code of their own, with no branch on the role.
    let lances = movers_with(Role::Lance);
    for from in lances {
        count += count_piece(us, Role::Lance, from, attacks::lance(us, from, occupied) & not_ours);
    }
    let bishop = movers_with(Role::Bishop);
    if let Some(from) = bishop.first() {
        count += count_piece(us, Role::Bishop, from, attacks::bishop(from, occupied) & not_ours);
    }
    let rook = movers_with(Role::Rook);
    if let Some(from) = rook.first() {
        count += count_piece(us, Role::Rook, from, attacks::rook(from, occupied) & not_ours);
    }

    let others = movers ^ steppers.all() ^ lances ^ bishop ^ rook;
    for from in others {
        let role = position.role_at_unchecked(from);
        count += count_piece(us, role, from, attacks::of(us, role, from, occupied) & not_ours);
    }
    count
}

/// The number of one piece's moves to the squares of `reach`, with and without promotion.
#[inline(always)]
fn count_piece(us: Color, role: Role, from: Square, reach: Bitboard) -> u32 {
    if role.can_promote() && Bitboard::promotion_zone(us).intersects(reach | Bitboard::of(from)) {
        Targets::split(us, role, from, reach).count()
    } else {
        reach.len()
    }
}

/// Pieces that neither slide nor can promote on this move.
struct Steppers {
    pawns: Bitboard,
    knights: Bitboard,
    silvers: Bitboard,
    elephants: Bitboard,
    golds: Bitboard,
    royals: Bitboard,
}

impl Steppers {
    /// The pieces that step to all three squares in front of them.
    #[inline(always)]
    fn generals_and_royals(&self) -> Bitboard {
        self.golds | self.royals | self.silvers | self.elephants
    }

    #[inline(always)]
    fn all(&self) -> Bitboard {
        self.generals_and_royals() ^ self.pawns ^ self.knights
    }

    /// Counts the moves to `open` squares a direction at a time. No two pieces reach the same square
    /// in the same direction, so each direction takes one shift and one count of bits.
    #[inline(always)]
    fn count_moves(&self, us: Color, open: Bitboard) -> u32 {
        let Self { pawns, knights, silvers, elephants, golds, royals } = *self;
        let open_on = |squares: Bitboard| (squares & open).len();
        // The open squares one file to the left of these, plus those one file to the right.
        let open_beside = |squares: Bitboard| {
            (squares.bits() & (open.bits() << 9)).count_ones()
                + (squares.bits() & (open.bits() >> 9)).count_ones()
        };
        let forward = open_on((self.generals_and_royals() | pawns).advanced(us, 1));
        let diagonally_forward = open_beside(self.generals_and_royals().advanced(us, 1));
        let sideways = open_beside(golds | royals | elephants);
        let back = open_on((golds | royals).advanced(!us, 1));
        let diagonally_back = open_beside((silvers | elephants | royals).advanced(!us, 1));
        let jumps = open_beside(knights.advanced(us, 2));
        forward + diagonally_forward + sideways + back + diagonally_back + jumps
    }
}
