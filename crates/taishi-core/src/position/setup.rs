//! Building a position piece by piece, and refusing impossible ones.

use crate::attacks::geometry::LIVE_SQUARES;
use crate::{Color, Kind, Piece, Position, Role, Square};

/// Why a set of pieces is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SetupError {
    #[error("{color} has more {}s, promoted or not, than the {limit} it starts with", kind.name())]
    TooMany { color: Color, kind: Kind, limit: u8 },
    #[error("{}'s unpromoted {} on {square} could never move", piece.color, piece.kind.name())]
    Stuck { piece: Piece, square: Square },
    #[error("two pieces stand on {0}")]
    SharedSquare(Square),
    #[error("there is no royal (king or prince) on the board")]
    NoRoyal,
}

/// How many pieces of an unpromoted kind each side starts with. With no drops, it never has more.
const fn starting_count(kind: Kind) -> u8 {
    match kind {
        Kind::Pawn => 9,
        Kind::Lance | Kind::Knight | Kind::Silver | Kind::Gold => 2,
        _ => 1,
    }
}

impl Position {
    /// Composes a position, `ply` plies into a game. It need not be reachable from the start.
    ///
    /// ```
    /// use taishi_core::{Color, Kind, Piece, Position, Square};
    ///
    /// let prince = Piece { color: Color::Black, kind: Kind::Prince };
    /// let king = Piece { color: Color::White, kind: Kind::King };
    /// let position = Position::compose([(Square::S5i, prince), (Square::S5a, king)], Color::Black, 0)?;
    /// assert_eq!(position.to_string(), "4k4/9/9/9/9/9/9/9/4+E4 b - 1");
    /// # Ok::<(), taishi_core::SetupError>(())
    /// ```
    pub fn compose(
        pieces: impl IntoIterator<Item = (Square, Piece)>,
        side_to_move: Color,
        ply: u32,
    ) -> Result<Self, SetupError> {
        let mut position = Self::empty(side_to_move, ply);
        let mut counts = [[0; Kind::ALL.len()]; 2];
        for (square, piece) in pieces {
            let color = piece.color;
            let kind = piece.kind.unpromoted();
            let count = &mut counts[color.index()][kind.index()];
            *count += 1;
            if *count > starting_count(kind) {
                return Err(SetupError::TooMany { color, kind, limit: starting_count(kind) });
            }
            if !LIVE_SQUARES[color.index()][piece.kind.role().index()].contains(square) {
                return Err(SetupError::Stuck { piece, square });
            }
            if position.occupied().contains(square) {
                return Err(SetupError::SharedSquare(square));
            }
            position.put(piece, square);
        }
        if position.by_role(Role::Royal).is_empty() {
            return Err(SetupError::NoRoyal);
        }
        position.side_set_up_without_royal =
            Color::ALL.into_iter().find(|&side| position.pieces(side, Role::Royal).is_empty());
        Ok(position)
    }

    /// Every piece with its square.
    pub fn placement(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }
}
