//! Counts the pieces that a line of play wins and loses.

use taishi_core::{Kind, Move, Position, Role, Rules, Square};
use taishi_search::piece_value;

/// A piece that a line captures, as it is at the start of the line, even if it moves or promotes before it is taken.
#[derive(Clone, Copy)]
pub(super) struct Victim {
    pub(super) kind: Kind,
    pub(super) square: Square,
}

impl Victim {
    pub(super) fn value(self) -> i32 {
        piece_value(self.kind.role())
    }
}

/// What a line wins and loses for the side that starts it.
#[derive(Default)]
pub(super) struct Exchanges {
    /// Pieces of the same kind that are traded for each other are in neither `won` nor `lost`.
    won: Vec<Victim>,
    lost: Vec<Victim>,
    pub(super) has_enemy_promoted_elephant: bool,
}

impl Exchanges {
    /// Counts over the first `plies` of the line, and over any unbroken run of captures after them.
    pub(super) fn in_line(position: &Position, line: &[Move], plies: usize) -> Self {
        let mut exchanges = Self::default();
        let mut board =
            Square::ALL.map(|square| position.kind_at(square).map(|kind| Victim { kind, square }));
        let line = line.iter().copied().chain(pending_recapture(position, line));
        for (ply, mv) in line.enumerate() {
            let is_our_move = ply % 2 == 0;
            let piece = board[mv.from().index()].take();
            let victim = std::mem::replace(&mut board[mv.to().index()], piece);
            match victim {
                Some(victim) if is_our_move => exchanges.won.push(victim),
                Some(victim) => exchanges.lost.push(victim),
                None if ply >= plies => break,
                None => {}
            }
            let is_an_elephant = piece.is_some_and(|piece| piece.kind == Kind::Elephant);
            exchanges.has_enemy_promoted_elephant |=
                !is_our_move && mv.is_promotion() && is_an_elephant;
        }
        exchanges.cancel_even_trades();
        exchanges
    }

    /// The latest captures cancel each other first, since a line's first captures are usually its point.
    fn cancel_even_trades(&mut self) {
        for index in (0..self.lost.len()).rev() {
            let kind = self.lost[index].kind;
            if let Some(equal) = self.won.iter().rposition(|victim| victim.kind == kind) {
                self.won.remove(equal);
                self.lost.remove(index);
            }
        }
    }

    /// The material won, minus the material lost. A pawn is 100.
    pub(super) fn balance(&self) -> i32 {
        let total = |victims: &[Victim]| victims.iter().map(|victim| victim.value()).sum::<i32>();
        total(&self.won) - total(&self.lost)
    }

    /// Whether the line wins the piece that starts on this square.
    pub(super) fn wins(&self, square: Square) -> bool {
        self.won.iter().any(|victim| victim.square == square)
    }

    pub(super) fn dearest_won(&self) -> Option<Victim> {
        dearest(&self.won)
    }

    pub(super) fn dearest_lost(&self) -> Option<Victim> {
        dearest(&self.lost)
    }
}

/// The recapture that answers a line's last move, if that move opens an exchange. A search does not report the
/// captures at its horizon, so a shallow line often stops there, and would seem to win a piece for nothing.
fn pending_recapture(start: &Position, line: &[Move]) -> Option<Move> {
    let (&last, earlier) = line.split_last()?;
    let before = earlier.iter().fold(*start, |position, &mv| position.after_unchecked(mv));
    let is_recapture = earlier.last().is_some_and(|previous| previous.to() == last.to());
    let victim = before.kind_at(last.to())?;
    if is_recapture || victim.role() == Role::Royal {
        return None;
    }
    let replies = before.after_unchecked(last).legal_moves(Rules::default());
    replies.iter().copied().find(|reply| reply.to() == last.to())
}

/// The most valuable piece. Of equals, it is the one that is taken first.
fn dearest(victims: &[Victim]) -> Option<Victim> {
    victims.iter().copied().min_by_key(|victim| -victim.value())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn balance(line: &str) -> i32 {
        let line: Vec<Move> = line.split(' ').map(|mv| mv.parse().unwrap()).collect();
        Exchanges::in_line(&Position::start(), &line, line.len()).balance()
    }

    #[test]
    fn a_line_that_stops_within_a_trade_wins_nothing() {
        assert_eq!(balance("7g7f 3c3d 8h2b+"), 0);
        assert_eq!(balance("7g7f 3c3d 8h2b+ 3a2b"), 0);
        assert_eq!(balance("7g7f 3c3d 7i6h 2b8h+"), -piece_value(Role::Bishop));
    }
}
