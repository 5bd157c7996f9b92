//! Playing moves that may be illegal, and saying which rule such a move breaks.

use crate::attacks;
use crate::movegen::targets::Targets;
use crate::{Bitboard, Color, Kind, Move, Position, Rules};

/// A move that breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is illegal: {violation}")]
pub struct IllegalMove {
    /// The move.
    pub mv: Move,
    /// The rule that it breaks.
    pub violation: Violation,
}

/// The rule that a move breaks. The messages name no square, so they suit any notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Violation {
    #[error("the game is over, as a side has no royal left")]
    NoRoyal,
    #[error("there is no piece on its first square")]
    NoPiece,
    #[error("the piece belongs to the side that is not to move")]
    WrongSide(Color),
    #[error("it lands on the mover's own {}", .0.name())]
    OwnPiece(Kind),
    #[error("the {} does not move that way", .0.name())]
    OutOfReach(Kind),
    #[error("the {}'s path is blocked", .0.name())]
    Blocked(Kind),
    #[error("the {} cannot promote", .0.name())]
    CannotPromote(Kind),
    #[error("it promotes, but neither starts nor ends in the far three ranks")]
    OutsideZone,
    #[error("the {} must promote there, or it could never move again", .0.name())]
    MustPromote(Kind),
    #[error("it leaves the mover's only royal attacked")]
    ExposesRoyal,
}

impl Position {
    /// Checks a move, and says what is wrong with it if it is not legal.
    ///
    /// ```
    /// use taishi_core::{Position, Rules};
    ///
    /// let error = Position::start().check_move("2h2c".parse()?, Rules::Standard).unwrap_err();
    /// assert_eq!(error.to_string(), "2h2c is illegal: the rook's path is blocked");
    /// # Ok::<(), taishi_core::ParseMoveError>(())
    /// ```
    pub fn check_move(&self, mv: Move, rules: Rules) -> Result<(), IllegalMove> {
        if self.is_legal(mv, rules) {
            return Ok(());
        }
        Err(IllegalMove { mv, violation: self.violation(mv) })
    }

    /// Plays a move if it is legal, and otherwise leaves the position as it is.
    ///
    /// ```
    /// use taishi_core::{Position, Rules, Violation};
    ///
    /// let mut position = Position::start();
    /// position.play("7g7f".parse()?, Rules::Standard)?;
    /// assert_eq!(position.ply(), 1);
    ///
    /// let error = position.play("7g7f".parse()?, Rules::Standard).unwrap_err();
    /// assert_eq!(error.violation, Violation::NoPiece);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(&mut self, mv: Move, rules: Rules) -> Result<(), IllegalMove> {
        self.check_move(mv, rules)?;
        self.play_unchecked(mv);
        Ok(())
    }

    /// The position after a move, if it is legal.
    pub fn after(&self, mv: Move, rules: Rules) -> Result<Self, IllegalMove> {
        self.check_move(mv, rules)?;
        Ok(self.after_unchecked(mv))
    }

    /// Checks a move as [`check_move`](Self::check_move) does, but lets a player leave their last royal (king or
    /// prince) attacked. Under the oldest rule the game goes on until that royal is captured, and some
    /// front-ends allow such moves.
    pub fn check_move_leniently(&self, mv: Move) -> Result<(), IllegalMove> {
        match self.check_move(mv, Rules::Standard) {
            Err(error) if error.violation == Violation::ExposesRoyal => Ok(()),
            verdict => verdict,
        }
    }

    /// The first rule that an illegal move breaks, from the most basic to the most subtle.
    fn violation(&self, mv: Move) -> Violation {
        let us = self.side_to_move();
        if self.is_last_royal_taken() {
            return Violation::NoRoyal;
        }
        let Some(piece) = self.piece_at(mv.from()) else { return Violation::NoPiece };
        let kind = piece.kind;
        let role = kind.role();
        let reach_on_empty_board = attacks::of(us, role, mv.from(), Bitboard::EMPTY);
        let reach = attacks::of(us, role, mv.from(), self.occupied());
        let targets = Targets::split(us, role, mv.from(), reach);
        if piece.color != us {
            Violation::WrongSide(piece.color)
        } else if !reach_on_empty_board.contains(mv.to()) {
            Violation::OutOfReach(kind)
        } else if !reach.contains(mv.to()) {
            Violation::Blocked(kind)
        } else if let Some(blocker) = self.piece_at(mv.to())
            && blocker.color == us
        {
            Violation::OwnPiece(blocker.kind)
        } else if mv.is_promotion() && !role.can_promote() {
            Violation::CannotPromote(kind)
        } else if mv.is_promotion() && !targets.promoting.contains(mv.to()) {
            Violation::OutsideZone
        } else if !mv.is_promotion() && !targets.plain.contains(mv.to()) {
            Violation::MustPromote(kind)
        } else {
            Violation::ExposesRoyal
        }
    }
}
