//! Making and unmaking moves that are known to be legal.

use crate::position::zobrist;
use crate::{Bitboard, Color, Kind, Move, Piece, Position, Role, Square};

impl Position {
    /// The position after a move, which is trusted to be legal. Any other move gives a position that
    /// means nothing, and playing on from there may fail an assertion in a debug build.
    /// [`after`](Self::after) checks the move.
    #[inline(always)]
    pub fn after_unchecked(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    /// Plays a move in place, and trusts it as [`after_unchecked`](Self::after_unchecked) does.
    /// [`play`](Self::play) checks the move.
    ///
    /// In a hot loop, copy the position and call this on the copy. The compiler often copies the
    /// result of `after_unchecked` a second time.
    #[inline(always)]
    pub fn play_unchecked(&mut self, mv: Move) {
        self.debug_spot_check();
        let us = self.side_to_move;
        let Some(kind) = self.kind_at(mv.from()) else { return };
        if let Some(victim) = self.kind_at(mv.to()) {
            // The victim's place in the mailbox is overwritten when the mover arrives.
            self.toggle(!us, victim, mv.to());
            self.is_last_royal_taken =
                victim.role() == Role::Royal && self.pieces(!us, Role::Royal).is_empty();
        }
        self.remove(Piece { color: us, kind }, mv.from());
        self.put(Piece { color: us, kind: kind.after(mv) }, mv.to());
        self.pass();
    }

    /// Unmakes the move that led here, which captured `victim`.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, mv: Move, victim: Option<Kind>) {
        self.debug_spot_check();
        let mover = !self.side_to_move;
        let Some(arrived) = self.kind_at(mv.to()) else { return };
        let departed = if mv.is_promotion() { arrived.unpromoted() } else { arrived };
        self.remove(Piece { color: mover, kind: arrived }, mv.to());
        self.put(Piece { color: mover, kind: departed }, mv.from());
        if let Some(kind) = victim {
            self.put(Piece { color: !mover, kind }, mv.to());
            self.is_last_royal_taken = false;
        }
        self.switch_sides();
        self.ply = self.ply.wrapping_sub(1);
    }

    /// Makes a null move, which gives the turn to the other side. No rule allows it, but a search uses it.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.switch_sides();
        self.ply = self.ply.wrapping_add(1);
    }

    /// The hash of the position [`after`](Self::after) a legal move, at much less cost than making the move.
    #[inline(always)]
    pub fn hash_after(&self, mv: Move) -> u64 {
        let us = self.side_to_move;
        let Some(kind) = self.kind_at(mv.from()) else { return self.hash };
        let victim = self.kind_at(mv.to()).map_or(0, |victim| zobrist::piece(!us, victim, mv.to()));
        let departed = zobrist::piece(us, kind, mv.from());
        let arrived = zobrist::piece(us, kind.after(mv), mv.to());
        self.hash ^ zobrist::WHITE_TO_MOVE ^ victim ^ departed ^ arrived
    }

    /// Whether a move is a capture, a promotion or a pawn move, so that no earlier position can recur.
    #[inline(always)]
    pub fn is_irreversible(&self, mv: Move) -> bool {
        mv.is_promotion()
            || self.kind_at(mv.to()).is_some()
            || self.kind_at(mv.from()) == Some(Kind::Pawn)
    }

    #[inline(always)]
    fn switch_sides(&mut self) {
        self.side_to_move = !self.side_to_move;
        self.hash ^= zobrist::WHITE_TO_MOVE;
    }

    /// Puts a piece on a square that is empty in the bitboards.
    #[inline(always)]
    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece.color, piece.kind, square);
        self.mailbox[square.index()] = Some(piece.kind);
    }

    /// Takes a piece off the square that it stands on.
    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.toggle(piece.color, piece.kind, square);
        self.mailbox[square.index()] = None;
    }

    /// Adds a piece to the bitboards and the hash, or removes it if it is there. The mailbox is left as it is.
    #[inline(always)]
    fn toggle(&mut self, color: Color, kind: Kind, square: Square) {
        self.by_color[color.index()] ^= Bitboard::of(square);
        self.by_role[kind.role().index()] ^= Bitboard::of(square);
        self.hash ^= zobrist::piece(color, kind, square);
    }
}
