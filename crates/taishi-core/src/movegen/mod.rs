//! Legal moves, straight from check and pin masks: no move is played to see whether it is legal.
//!
//! A royal is a king or a promoted elephant, and two rules about royals differ from those of chess. Only a lone
//! royal has to be kept safe, so a side with two royals has no checks or pins. And promoting the elephant makes
//! a second royal, which answers any check under most presets of the rules. A preset is one of the [`Rules`].

mod count;
pub(crate) mod perft;
mod stages;
pub(crate) mod targets;

use crate::attacks;
use crate::attacks::geometry::{KING_RING_ORIGINS, ORIGINS};
use crate::movegen::targets::{EachMove, Sink, Targets};
use crate::{Bitboard, Color, Move, MoveList, Position, Role, Rules, Square};

/// Generates the legal moves of one position. It can list them all, count them, or list them in the stages that
/// a search needs.
#[derive(Clone, Copy, Debug)]
pub struct MoveGenerator<'a> {
    position: &'a Position,
    us: Color,
    /// Our pieces, or none if the game has ended with the loss of a side's last royal.
    our_pieces: Bitboard,
    /// Our royal, if we have only one and so must keep it safe.
    lone_royal: Option<Square>,
    /// Where a piece other than the royal must land to answer a check: on the checker, or in its way.
    /// It is the whole board if there is no check.
    check_mask: Bitboard,
    /// Our pieces that stand alone between our lone royal and an enemy slider.
    pinned: Bitboard,
    rules: Rules,
}

impl<'a> MoveGenerator<'a> {
    /// Finds the checks and pins of a position.
    #[inline(always)]
    pub fn new(position: &'a Position, rules: Rules) -> Self {
        Self::for_side(position, position.side_to_move(), rules)
    }

    /// A generator for the moves of `us`, as if it were that side's turn. A caller that passes a
    /// constant side gets code that is specialised for it.
    #[inline(always)]
    fn for_side(position: &'a Position, us: Color, rules: Rules) -> Self {
        let is_over = position.is_last_royal_taken();
        let mut generator = Self {
            position,
            us,
            our_pieces: if is_over { Bitboard::EMPTY } else { position.by_color(us) },
            lone_royal: position.lone_royal(us),
            check_mask: Bitboard::FULL,
            pinned: Bitboard::EMPTY,
            rules,
        };
        if let Some(royal) = generator.lone_royal {
            generator.find_checks_and_pins(royal);
        }
        generator
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self, royal: Square) {
        // Each check narrows the mask, so a double check leaves it empty.
        for checker in self.position.stepping_attackers(!self.us, royal) {
            self.check_mask &= Bitboard::of(checker);
        }
        for slider in self.snipers(royal) {
            let path = attacks::between(royal, slider);
            let blockers = path & self.position.occupied();
            if blockers.is_empty() {
                self.check_mask &= path | Bitboard::of(slider);
            } else if !blockers.has_several() {
                self.pinned |= blockers & self.our_pieces;
            }
        }
    }

    /// The enemy's sliders that would attack our royal on an empty board.
    #[inline(always)]
    fn snipers(&self, royal: Square) -> Bitboard {
        self.position.sliders_on(&ORIGINS[self.us.index()][royal.index()])
            & self.position.by_color(!self.us)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.check_mask != Bitboard::FULL
    }

    /// Visits every legal move.
    #[inline(always)]
    pub fn all(&self, visit: impl FnMut(Move)) {
        self.generate(&mut EachMove { visit });
    }

    /// Whether a move is legal. It may be any move at all, such as one from a hash table.
    #[inline(always)]
    pub fn allows(&self, mv: Move) -> bool {
        if !self.our_pieces.contains(mv.from()) {
            return false;
        }
        let targets = self.legal_targets(mv.from(), Bitboard::of(mv.to()) - self.our_pieces);
        let matching = if mv.is_promotion() { targets.promoting } else { targets.plain };
        !matching.is_empty()
    }

    /// The pieces whose moves a check or a pin restricts. They are rare, and take the slow path of
    /// [`legal_targets`](Self::legal_targets), which knows every exception.
    #[inline(always)]
    fn restricted(&self) -> Bitboard {
        if self.in_check() { self.our_pieces } else { self.pinned }
    }

    /// Sends every legal move to `sink`.
    #[inline(always)]
    fn generate(&self, sink: &mut impl Sink) {
        let not_ours = !self.our_pieces;
        let royal = self.lone_royal.map_or(Bitboard::EMPTY, Bitboard::of);

        for from in self.restricted() - royal {
            let role = self.position.role_at_unchecked(from);
            sink.piece(from, role, self.legal_targets(from, not_ours));
        }
        // `our_pieces` is empty once the game is over, and then the royal has no moves either.
        if let Some(from) = (self.our_pieces & royal).first() {
            let flights = self.safe_royal_steps(from, not_ours);
            sink.piece(from, Role::Royal, Targets::without_promotion(flights));
        }
        self.generate_unrestricted(self.our_pieces - self.restricted() - royal, sink);
    }

    /// Sends the moves of pieces that cannot expose their royal, and so may go wherever they attack.
    /// Each way of sliding has its own code, so that no piece needs a branch on its role.
    #[inline(always)]
    fn generate_unrestricted(&self, movers: Bitboard, sink: &mut impl Sink) {
        let Self { position, us, .. } = *self;
        let occupied = position.occupied();
        let not_ours = !self.our_pieces;

        let pawns = movers & position.by_role(Role::Pawn);
        sink.pawns(us, Targets::of_pawns(us, pawns).within(not_ours));

        let lances = movers & position.by_role(Role::Lance);
        for from in lances {
            let reach = attacks::lance(us, from, occupied);
            sink.piece(from, Role::Lance, Targets::split(us, Role::Lance, from, reach & not_ours));
        }

        // A side has at most one bishop or horse, and one rook or dragon.
        let bishop = movers & position.diagonal_sliders();
        if let Some(from) = bishop.first() {
            let role = position.role_at_unchecked(from);
            let reach = attacks::bishop(from, occupied) | attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & not_ours));
        }
        let rook = movers & position.straight_sliders();
        if let Some(from) = rook.first() {
            let role = position.role_at_unchecked(from);
            let reach = attacks::rook(from, occupied) | attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & not_ours));
        }

        let steppers = movers ^ pawns ^ lances ^ bishop ^ rook;
        for from in steppers {
            let role = position.role_at_unchecked(from);
            let reach = attacks::steps(us, role, from);
            sink.piece(from, role, Targets::split(us, role, from, reach & not_ours));
        }
    }

    /// The legal moves of any one of our pieces that land on the `candidates`.
    #[inline(always)]
    fn legal_targets(&self, from: Square, candidates: Bitboard) -> Targets {
        if self.lone_royal == Some(from) {
            return Targets::without_promotion(self.safe_royal_steps(from, candidates));
        }
        let role = self.position.role_at_unchecked(from);
        let reach = attacks::of(self.us, role, from, self.position.occupied()) & candidates;
        let targets = Targets::split(self.us, role, from, reach);
        let allowed = (self.check_mask & self.pin_mask(from)) | self.last_enemy_royal();
        if role == Role::Elephant && self.rules.promotion_answers_check() {
            // Promoting makes a second royal, so the elephant ignores pins and checks.
            targets.promoting_or_within(allowed)
        } else {
            targets.within(allowed)
        }
    }

    /// Where the piece on `from` may go without exposing the royal: along its pin, or else anywhere.
    #[inline(always)]
    fn pin_mask(&self, from: Square) -> Bitboard {
        let mut mask = Bitboard::FULL;
        if self.pinned.contains(from)
            && let Some(royal) = self.lone_royal
        {
            for slider in self.snipers(royal) {
                let path = attacks::between(royal, slider);
                if path & self.position.occupied() == Bitboard::of(from) {
                    mask = path | Bitboard::of(slider);
                }
            }
        }
        mask
    }

    /// The enemy's royal, if the enemy has only one. Taking that royal ends the game, so the capture is legal
    /// even if it leaves our own royal attacked.
    #[inline(always)]
    fn last_enemy_royal(&self) -> Bitboard {
        let royals = self.position.pieces(!self.us, Role::Royal);
        if royals.has_several() { Bitboard::EMPTY } else { royals }
    }

    /// The `candidates` that our lone royal can legally step to.
    #[inline(always)]
    fn safe_royal_steps(&self, royal: Square, candidates: Bitboard) -> Bitboard {
        let steps = attacks::steps(self.us, Role::Royal, royal) & candidates;
        if steps.is_empty() {
            return Bitboard::EMPTY;
        }
        let mut forbidden = self.enemy_attacks_around(royal);
        // Taking the enemy's last royal is legal even if it is defended. The test only spares the usual case a lookup.
        if steps.intersects(self.position.by_role(Role::Royal)) {
            forbidden -= self.last_enemy_royal();
        }
        steps - forbidden
    }

    /// The attacked squares beside our royal. The other bits of the result are incomplete, and must not be used.
    #[inline(always)]
    fn enemy_attacks_around(&self, royal: Square) -> Bitboard {
        let position = self.position;
        let them = !self.us;
        let enemy = position.by_color(them);
        let origins = &KING_RING_ORIGINS[self.us.index()][royal.index()];
        // Slides pass through the royal, which cannot hide behind itself.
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
        attacked
    }
}

impl Position {
    /// Every legal move. The list is empty once a side has lost all its royals.
    ///
    /// ```
    /// use taishi_core::{Move, Position, Rules};
    ///
    /// // The king has three steps, and the pawn may promote or not.
    /// let position: Position = "4k4/9/9/P8/9/9/9/9/8K b - 1".parse()?;
    /// let moves = position.legal_moves(Rules::Standard);
    /// let texts: Vec<String> = moves.iter().map(Move::to_string).collect();
    /// assert_eq!(texts, ["1i1h", "1i2h", "1i2i", "9d9c+", "9d9c"]);
    /// # Ok::<(), taishi_core::SfenError>(())
    /// ```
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
