//! Legal moves, straight from check and pin masks: no move is played to see whether it is legal.

pub(crate) mod count;
pub(crate) mod perft;
mod stages;

use crate::attacks;
use crate::attacks::geometry::{HABITABLE, ORIGINS, PROMOTION_TARGETS, ZONE_ORIGINS};
use crate::{Bitboard, Color, Move, MoveList, Position, Role, Rules, Square};

/// The legal moves of one position: all at once, counted, or in the stages that a search wants.
#[derive(Clone, Copy, Debug)]
pub struct MoveGenerator<'a> {
    pub(crate) position: &'a Position,
    pub(crate) us: Color,
    /// Our pieces, or none if the game has ended with the loss of a side's last royal.
    pub(crate) army: Bitboard,
    /// Our royal, if we have only one and so must keep it safe.
    pub(crate) royal: Option<Square>,
    /// Where a move must land to answer the check: anywhere, if there is none.
    pub(crate) evasions: Bitboard,
    pub(crate) pinned: Bitboard,
    rules: Rules,
}

/// Destinations, split by whether the move promotes.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub(crate) plain: Bitboard,
    pub(crate) promoting: Bitboard,
}

impl Targets {
    /// Where these pawns step to.
    #[inline(always)]
    fn of_pawns(us: Color, pawns: Bitboard) -> Self {
        let pushes = pawns.advanced(us, 1);
        Self {
            plain: pushes & HABITABLE[us.index()][Role::Pawn.index()],
            promoting: pushes & Bitboard::promotion_zone(us),
        }
    }

    /// Splits a piece's reach into where it may stay as it is, and where it may promote.
    #[inline(always)]
    pub(crate) fn split(us: Color, role: Role, from: Square, reach: Bitboard) -> Self {
        let promoting = reach & PROMOTION_TARGETS[us.index()][from.index()];
        Self {
            plain: reach & HABITABLE[us.index()][role.index()],
            promoting: if role.can_promote() { promoting } else { Bitboard::EMPTY },
        }
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u32 {
        self.plain.len() + self.promoting.len()
    }

    #[inline(always)]
    pub(crate) fn within(self, squares: Bitboard) -> Self {
        Self { plain: self.plain & squares, promoting: self.promoting & squares }
    }
}

/// The square that a pawn of `us` comes from.
#[inline(always)]
fn behind(us: Color, to: Square) -> Square {
    Square::ALL[to.index() + 1 - 2 * us.index()]
}

/// Receives moves a set at a time, so that counting them never has to list them.
pub(crate) trait Sink {
    /// Pawn moves, each from the square behind its target.
    fn pawns(&mut self, us: Color, targets: Targets);
    fn piece(&mut self, from: Square, role: Role, targets: Targets);
}

/// The sink that lists moves one by one.
pub(crate) struct Each<F>(pub(crate) F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn pawns(&mut self, us: Color, targets: Targets) {
        for to in targets.promoting {
            self.0(Move::new(behind(us, to), to, true));
        }
        for to in targets.plain {
            self.0(Move::new(behind(us, to), to, false));
        }
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, _: Role, targets: Targets) {
        for to in targets.promoting {
            self.0(Move::new(from, to, true));
        }
        for to in targets.plain {
            self.0(Move::new(from, to, false));
        }
    }
}

impl<'a> MoveGenerator<'a> {
    /// Finds the checks and pins of a position.
    #[inline(always)]
    pub fn new(position: &'a Position, rules: Rules) -> Self {
        Self::for_side(position, position.side_to_move(), rules)
    }

    /// As `new`, but a caller that passes a constant side gets code specialised for it.
    #[inline(always)]
    pub(crate) fn for_side(position: &'a Position, us: Color, rules: Rules) -> Self {
        let mut generator = Self {
            position,
            us,
            army: if position.is_last_royal_taken() {
                Bitboard::EMPTY
            } else {
                position.by_color(us)
            },
            royal: position.lone_royal(us),
            evasions: Bitboard::FULL,
            pinned: Bitboard::EMPTY,
            rules,
        };
        if let Some(royal) = generator.royal {
            generator.find_checks_and_pins(royal);
        }
        generator
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self, royal: Square) {
        let (position, us) = (self.position, self.us);
        // Each check narrows the evasions, so a double check leaves none.
        for checker in position.stepping_attackers(!us, royal) {
            self.evasions &= Bitboard::of(checker);
        }
        for slider in self.sliders_aimed_at(royal) {
            let path = attacks::between(royal, slider);
            let blockers = path & position.occupied();
            if blockers.is_empty() {
                self.evasions &= path | Bitboard::of(slider);
            } else if !blockers.has_several() {
                self.pinned |= blockers & self.army;
            }
        }
    }

    #[inline(always)]
    fn sliders_aimed_at(&self, royal: Square) -> Bitboard {
        self.position.sliders_on(&ORIGINS[self.us.index()][royal.index()])
            & self.position.by_color(!self.us)
    }

    /// Visits every legal move.
    #[inline(always)]
    pub fn all(&self, visit: impl FnMut(Move)) {
        self.generate(&mut Each(visit));
    }

    /// Whether a move is legal.
    #[inline(always)]
    pub fn allows(&self, mv: Move) -> bool {
        if !self.army.contains(mv.from()) {
            return false;
        }
        let targets = self.targets_of(mv.from(), Bitboard::of(mv.to()) - self.army);
        !(if mv.is_promotion() { targets.promoting } else { targets.plain }).is_empty()
    }

    /// The pieces that a check or a pin bears on. They are rare, and take the slow path that knows
    /// every exception.
    #[inline(always)]
    fn restricted(&self) -> Bitboard {
        if self.evasions == Bitboard::FULL { self.pinned } else { self.army }
    }

    /// Sends every legal move to `sink`.
    #[inline(always)]
    pub(crate) fn generate(&self, sink: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        let (occupied, open) = (position.occupied(), !self.army);
        let royal = self.royal.map_or(Bitboard::EMPTY, Bitboard::of);

        for from in self.restricted() - royal {
            sink.piece(from, position.role_at_unchecked(from), self.targets_of(from, open));
        }
        if let Some(from) = (self.army & royal).first() {
            let plain = self.royal_targets(from, open);
            sink.piece(from, Role::Royal, Targets { plain, promoting: Bitboard::EMPTY });
        }
        let free = self.army - self.restricted() - royal;

        let pawns = free & position.by_role(Role::Pawn);
        sink.pawns(us, Targets::of_pawns(us, pawns).within(open));

        let lances = free & position.by_role(Role::Lance);
        for from in lances {
            let reach = attacks::lance(us, from, occupied);
            sink.piece(from, Role::Lance, Targets::split(us, Role::Lance, from, reach & open));
        }
        // A side has at most one bishop or horse, and one rook or dragon.
        let diagonal = free & position.diagonal_sliders();
        if let Some(from) = diagonal.first() {
            let role = position.role_at_unchecked(from);
            let reach = attacks::bishop(from, occupied) | attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & open));
        }
        let straight = free & position.straight_sliders();
        if let Some(from) = straight.first() {
            let role = position.role_at_unchecked(from);
            let reach = attacks::rook(from, occupied) | attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & open));
        }
        for from in free ^ pawns ^ lances ^ diagonal ^ straight {
            let role = position.role_at_unchecked(from);
            let reach = attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & open));
        }
    }

    /// The legal moves of any one piece to the `candidates`.
    #[inline(always)]
    fn targets_of(&self, from: Square, candidates: Bitboard) -> Targets {
        if self.royal == Some(from) {
            let plain = self.royal_targets(from, candidates);
            return Targets { plain, promoting: Bitboard::EMPTY };
        }
        let role = self.position.role_at_unchecked(from);
        let reach = attacks::of(self.us, role, from, self.position.occupied()) & candidates;
        let targets = Targets::split(self.us, role, from, reach);
        let safe = (self.evasions & self.pin_line(from)) | self.last_enemy_royal();
        if role == Role::Elephant && self.rules.promotion_answers_check() {
            // Promoting makes a second royal, so the elephant ignores pins and checks.
            Targets { plain: targets.plain & safe, ..targets }
        } else {
            targets.within(safe)
        }
    }

    /// Where a piece may go without exposing the royal.
    #[inline(always)]
    fn pin_line(&self, from: Square) -> Bitboard {
        let mut line = Bitboard::FULL;
        if let Some(royal) = self.royal.filter(|_| self.pinned.contains(from)) {
            for slider in self.sliders_aimed_at(royal) {
                let path = attacks::between(royal, slider);
                if path & self.position.occupied() == Bitboard::of(from) {
                    line = path | Bitboard::of(slider);
                }
            }
        }
        line
    }

    /// Taking this piece ends the game, so it is legal whatever it leaves hanging.
    #[inline(always)]
    fn last_enemy_royal(&self) -> Bitboard {
        let royals = self.position.pieces(!self.us, Role::Royal);
        if royals.has_several() { Bitboard::EMPTY } else { royals }
    }

    /// The `candidates` that our lone royal can step to without being attacked there.
    #[inline(always)]
    pub(crate) fn royal_targets(&self, royal: Square, candidates: Bitboard) -> Bitboard {
        let (position, them) = (self.position, !self.us);
        let steps = attacks::steps(self.us, Role::Royal, royal) & candidates;
        if steps.is_empty() {
            return steps;
        }
        let origins = &ZONE_ORIGINS[self.us.index()][royal.index()];
        let enemy = position.by_color(them);
        // The royal cannot hide behind itself.
        let occupied = position.occupied() ^ Bitboard::of(royal);
        let mut attacked = Bitboard::EMPTY;
        for from in enemy & origins.steppers {
            attacked |= attacks::steps(them, position.role_at_unchecked(from), from);
        }
        for from in enemy & origins.lances & position.by_role(Role::Lance) {
            attacked |= attacks::lance(them, from, occupied);
        }
        if let Some(from) = (enemy & origins.bishops & position.diagonal_sliders()).first() {
            attacked |= attacks::bishop(from, occupied);
        }
        if let Some(from) = (enemy & origins.rooks & position.straight_sliders()).first() {
            attacked |= attacks::rook(from, occupied);
        }
        if steps.intersects(position.by_role(Role::Royal)) {
            attacked -= self.last_enemy_royal();
        }
        steps - attacked
    }
}

impl Position {
    /// Every legal move. There is none once a side has lost all its royals.
    pub fn legal_moves(&self, rules: Rules) -> MoveList {
        let mut moves = MoveList::new();
        MoveGenerator::new(self, rules).all(|mv| moves.push(mv));
        moves
    }

    /// Whether a move is among the [`legal_moves`](Self::legal_moves).
    pub fn is_legal(&self, mv: Move, rules: Rules) -> bool {
        MoveGenerator::new(self, rules).allows(mv)
    }
}
