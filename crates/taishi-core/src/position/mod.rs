//! The pieces on the board, the side to move and the move number.

pub(crate) mod illegal;
pub(crate) mod setup;
pub(crate) mod zobrist;

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::attacks;
use crate::attacks::geometry::{ORIGINS, Origins};
use crate::{Bitboard, Color, Kind, Move, Piece, Role, Square};

/// The pieces on the board, the side to move and the move number.
///
/// A position displays and parses as an SFEN. It is small enough to copy, so there is no undo:
/// [`after`](Self::after) returns a new one.
///
/// ```
/// use taishi_core::{Color, Position};
///
/// let position = Position::start().after_unchecked("7g7f".parse()?);
/// assert_eq!(position.side_to_move(), Color::White);
/// assert_eq!(position.to_string().parse::<Position>()?, position);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    by_color: [Bitboard; 2],
    by_role: [Bitboard; 11],
    kinds: [Option<Kind>; 81],
    side_to_move: Color,
    is_last_royal_taken: bool,
    /// A mating problem's attacker may be set up so. At most one side is.
    side_set_up_without_royal: Option<Color>,
    ply: u32,
    hash: u64,
}

impl Position {
    pub(crate) fn empty(side_to_move: Color, ply: u32) -> Self {
        Self {
            by_color: [Bitboard::EMPTY; 2],
            by_role: [Bitboard::EMPTY; 11],
            kinds: [None; 81],
            side_to_move,
            is_last_royal_taken: false,
            side_set_up_without_royal: None,
            ply,
            hash: if side_to_move == Color::White { zobrist::WHITE_TO_MOVE } else { 0 },
        }
    }

    /// Whose turn it is.
    #[inline(always)]
    pub const fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The plies played before this position: the SFEN's move number, less one.
    #[inline(always)]
    pub const fn ply(&self) -> u32 {
        self.ply
    }

    /// A Zobrist hash of the pieces and the side to move.
    #[inline(always)]
    pub const fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash of the position [`after`](Self::after) a legal move, for much less than making it.
    #[inline(always)]
    pub fn hash_after(&self, mv: Move) -> u64 {
        let us = self.side_to_move;
        let Some(kind) = self.kind_at(mv.from()) else { return self.hash };
        let victim = self.kind_at(mv.to()).map_or(0, |victim| zobrist::piece(!us, victim, mv.to()));
        let moved =
            zobrist::piece(us, kind, mv.from()) ^ zobrist::piece(us, kind.after(mv), mv.to());
        self.hash ^ zobrist::WHITE_TO_MOVE ^ victim ^ moved
    }

    /// The kind of piece on a square.
    #[inline(always)]
    pub const fn kind_at(&self, square: Square) -> Option<Kind> {
        self.kinds[square.index()]
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let is_black = self.by_color(Color::Black).contains(square);
        let color = if is_black { Color::Black } else { Color::White };
        self.kind_at(square).map(|kind| Piece { color, kind })
    }

    /// The role of a piece that is known to be there.
    #[inline(always)]
    pub const fn role_at_unchecked(&self, square: Square) -> Role {
        Kind::role_or_pawn(self.kind_at(square))
    }

    /// The squares with a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// One side's pieces.
    #[inline(always)]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// Both sides' pieces of one role.
    #[inline(always)]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// One side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// Both sides' bishops and horses.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Horse)
    }

    /// Both sides' rooks and dragons.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Dragon)
    }

    /// Both sides' sliders that stand on one of their `origins`.
    #[inline(always)]
    pub(crate) fn sliders_on(&self, origins: &Origins) -> Bitboard {
        (origins.lances & self.by_role(Role::Lance))
            | (origins.bishops & self.diagonal_sliders())
            | (origins.rooks & self.straight_sliders())
    }

    /// A side's royal, if it has exactly one. Only such a royal can be in check.
    #[inline(always)]
    pub fn lone_royal(&self, color: Color) -> Option<Square> {
        let royals = self.pieces(color, Role::Royal);
        if royals.has_several() { None } else { royals.first() }
    }

    /// Whether the move that led here took the last royal of the side to move, which ends the game.
    /// A side that was set up with none, as a problem's attacker is, plays on.
    #[inline(always)]
    pub const fn is_last_royal_taken(&self) -> bool {
        self.is_last_royal_taken
    }

    /// The side that had no royal when the pieces were set up, though it may since have promoted its elephant.
    /// It cannot win by baring the other.
    #[inline(always)]
    pub const fn side_set_up_without_royal(&self) -> Option<Color> {
        self.side_set_up_without_royal
    }

    /// An empty board at the same point of the game. The colours are exchanged if the side to move is the other one.
    pub(crate) fn cleared(&self, side_to_move: Color) -> Self {
        let renamed =
            |side: Color| if side == self.side_to_move { side_to_move } else { !side_to_move };
        Self {
            is_last_royal_taken: self.is_last_royal_taken,
            side_set_up_without_royal: self.side_set_up_without_royal.map(renamed),
            ..Self::empty(side_to_move, self.ply)
        }
    }

    /// Whether a side has nothing left but one royal.
    #[inline(always)]
    pub fn is_bare(&self, color: Color) -> bool {
        !self.by_color(color).has_several() && !self.pieces(color, Role::Royal).is_empty()
    }

    /// The pieces of `attacker` that attack `target`, if slides were blocked by `occupied`.
    #[inline(always)]
    pub fn attackers(&self, attacker: Color, target: Square, occupied: Bitboard) -> Bitboard {
        let origins = &ORIGINS[(!attacker).index()][target.index()];
        let army = self.by_color(attacker);
        let mut attackers = self.stepping_attackers(attacker, target);
        for slider in self.sliders_on(origins) & army {
            if !attacks::between(target, slider).intersects(occupied) {
                attackers |= Bitboard::of(slider);
            }
        }
        attackers
    }

    #[inline(always)]
    pub(crate) fn stepping_attackers(&self, attacker: Color, target: Square) -> Bitboard {
        let near = ORIGINS[(!attacker).index()][target.index()].steppers & self.by_color(attacker);
        if near.is_empty() {
            return near;
        }
        // A piece attacks the target if the other side's piece of its role would attack it back.
        let by = |role| attacks::steps(!attacker, role, target) & self.by_role(role);
        let any_way =
            self.by_role(Role::Royal) | self.by_role(Role::Horse) | self.by_role(Role::Dragon);
        near & (by(Role::Pawn)
            | by(Role::Knight)
            | by(Role::Silver)
            | by(Role::Gold)
            | by(Role::Elephant)
            | (attacks::steps(attacker, Role::Royal, target) & any_way))
    }

    /// Whether `color` has one royal, and it is attacked.
    #[inline(always)]
    pub fn is_checked(&self, color: Color) -> bool {
        match self.lone_royal(color) {
            Some(royal) => !self.attackers(!color, royal, self.occupied()).is_empty(),
            None => false,
        }
    }

    /// Whether the side to move is in check. A side with two royals never is.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.is_checked(self.side_to_move)
    }

    /// The position after a move, which is trusted to be legal: any other gives a position
    /// that means nothing. [`after`](Self::after) checks it.
    #[inline(always)]
    pub fn after_unchecked(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    /// Plays a move in place, trusting it as [`after_unchecked`](Self::after_unchecked) does.
    /// On a copy it is the quicker of the two, by one more copy. [`play`](Self::play) checks the move.
    #[inline(always)]
    pub fn play_unchecked(&mut self, mv: Move) {
        let us = self.side_to_move;
        let Some(kind) = self.kind_at(mv.from()) else { return };
        if let Some(victim) = self.kind_at(mv.to()) {
            self.toggle(!us, victim, mv.to());
            self.is_last_royal_taken =
                victim.role() == Role::Royal && self.pieces(!us, Role::Royal).is_empty();
        }
        self.toggle(us, kind, mv.from());
        self.kinds[mv.from().index()] = None;
        self.put(Piece { color: us, kind: kind.after(mv) }, mv.to());
        self.pass();
    }

    /// Undoes the move that led here.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, mv: Move, victim: Option<Kind>) {
        let (us, Some(kind)) = (!self.side_to_move, self.kind_at(mv.to())) else { return };
        self.toggle(us, kind, mv.to());
        self.kinds[mv.to().index()] = None;
        let kind = if mv.is_promotion() { kind.unpromoted() } else { kind };
        self.put(Piece { color: us, kind }, mv.from());
        if let Some(kind) = victim {
            self.put(Piece { color: !us, kind }, mv.to());
            self.is_last_royal_taken = false;
        }
        self.pass();
        self.ply = self.ply.wrapping_sub(2);
    }

    /// Whether a move is a capture, a promotion or a pawn's, so that no earlier position can recur.
    #[inline(always)]
    pub fn is_irreversible(&self, mv: Move) -> bool {
        mv.is_promotion()
            || self.kind_at(mv.to()).is_some()
            || self.kind_at(mv.from()) == Some(Kind::Pawn)
    }

    /// Gives the turn to the other side. No rule allows it, but a search asks "what if?".
    #[inline(always)]
    pub fn pass(&mut self) {
        self.side_to_move = !self.side_to_move;
        self.hash ^= zobrist::WHITE_TO_MOVE;
        self.ply = self.ply.wrapping_add(1);
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece.color, piece.kind, square);
        self.kinds[square.index()] = Some(piece.kind);
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, kind: Kind, square: Square) {
        self.by_color[color.index()] ^= Bitboard::of(square);
        self.by_role[kind.role().index()] ^= Bitboard::of(square);
        self.hash ^= zobrist::piece(color, kind, square);
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
