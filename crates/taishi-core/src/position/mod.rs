//! A position, and the questions that it answers about its pieces.
//!
//! A piece's *kind* is what it is, and its *role* is how it moves: a promoted pawn has a gold's role. A *royal*
//! is a king or a prince, which is a promoted elephant.

mod checks;
pub(crate) mod illegal;
mod invariants;
mod make;
pub(crate) mod setup;
pub(crate) mod zobrist;

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::{Bitboard, Color, Kind, Piece, Role, Square};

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
    /// The kind on each square. Only the mailbox distinguishes a king from a prince, or a gold from a promoted
    /// pawn.
    mailbox: [Option<Kind>; 81],
    side_to_move: Color,
    is_last_royal_taken: bool,
    /// The attacker in a mating problem may be set up with no royal. At least one side always has a royal.
    side_set_up_without_royal: Option<Color>,
    ply: u32,
    hash: u64,
}

impl Position {
    /// A board with no pieces, which is a valid position only once a royal has been put on it.
    pub(crate) fn empty(side_to_move: Color, ply: u32) -> Self {
        Self {
            by_color: [Bitboard::EMPTY; 2],
            by_role: [Bitboard::EMPTY; 11],
            mailbox: [None; 81],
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

    /// The kind of piece on a square.
    #[inline(always)]
    pub const fn kind_at(&self, square: Square) -> Option<Kind> {
        self.mailbox[square.index()]
    }

    /// The piece on a square.
    ///
    /// ```
    /// use taishi_core::{Color, Kind, Piece, Position, Square};
    ///
    /// let position = Position::start();
    /// let elephant = Piece { color: Color::Black, kind: Kind::Elephant };
    /// assert_eq!(position.piece_at(Square::S5h), Some(elephant));
    /// assert_eq!(position.piece_at(Square::S5e), None);
    /// ```
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let is_black = self.by_color(Color::Black).contains(square);
        let color = if is_black { Color::Black } else { Color::White };
        self.kind_at(square).map(|kind| Piece { color, kind })
    }

    /// The role of the piece on a square, which the caller trusts to be occupied. An empty square
    /// gives [`Role::Pawn`], and never a panic. [`kind_at`](Self::kind_at) tells the two apart.
    // There is no assertion here on purpose. After a hash collision, the search may ask about a move
    // from the transposition table that has no piece to make it.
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

    /// A side's royal, if it has exactly one. Only such a royal can be in check.
    #[inline(always)]
    pub fn lone_royal(&self, color: Color) -> Option<Square> {
        let royals = self.pieces(color, Role::Royal);
        if royals.has_several() { None } else { royals.first() }
    }

    /// Whether the move that led here took the last royal of the side to move, which ends the game. A side that
    /// was set up with no royal, as the attacker in a mating problem may be, plays on.
    #[inline(always)]
    pub const fn is_last_royal_taken(&self) -> bool {
        self.is_last_royal_taken
    }

    /// The side that had no royal when the pieces were set up, though it may since have promoted its elephant.
    /// That side cannot win by the bare-king rule.
    #[inline(always)]
    pub const fn side_set_up_without_royal(&self) -> Option<Color> {
        self.side_set_up_without_royal
    }

    /// An empty board at the same point of the game, on which to draw a mirrored or flipped image.
    /// If `side_to_move` is not this position's, the two sides have exchanged their colours.
    pub(crate) fn cleared(&self, side_to_move: Color) -> Self {
        let are_colors_exchanged = side_to_move != self.side_to_move;
        let new_color = |side: Color| if are_colors_exchanged { !side } else { side };
        Self {
            is_last_royal_taken: self.is_last_royal_taken,
            side_set_up_without_royal: self.side_set_up_without_royal.map(new_color),
            ..Self::empty(side_to_move, self.ply)
        }
    }

    /// Whether a side has nothing left but one royal.
    #[inline(always)]
    pub fn is_bare(&self, color: Color) -> bool {
        !self.by_color(color).has_several() && !self.pieces(color, Role::Royal).is_empty()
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
