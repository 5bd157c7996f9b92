//! Moves to and from XBoard's form of standard algebraic notation (SAN).
//!
//! It is as in chess (`c4`, `Gfe2`, `Bxh8`), but for the signs. A leading `+` marks a promoted piece.
//! A trailing `+` is a promotion and not a check, and a trailing `=` declines to promote.

use taishi_core::{Color, Kind, Move, Position, Role, Rules, Square, excerpt};

use super::written::Written;
use crate::standard_shogi::drop_refusal;
use crate::{Message, message};

/// The squares from which a piece that `is_wanted` could make a move to `to`.
fn origins(position: &Position, to: Square, is_wanted: impl Fn(Kind) -> bool) -> Vec<Square> {
    let attackers = position.attackers(position.side_to_move(), to, position.occupied());
    attackers.into_iter().filter(|&from| position.kind_at(from).is_some_and(&is_wanted)).collect()
}

/// Writes a pseudo-legal move in XBoard's notation, such as `c4` or `Bxh8+`.
pub fn to_san(position: &Position, mv: Move) -> String {
    let kind = position.kind_at(mv.from()).unwrap_or(Kind::Pawn);
    let is_capture = position.kind_at(mv.to()).is_some();
    let mut san = String::new();
    if kind != Kind::Pawn {
        san += kind.symbol();
    }
    let rivals = rivals(position, mv, kind);
    // As in chess, a pawn that captures is named by its file.
    if !rivals.is_empty() || (kind == Kind::Pawn && is_capture) {
        san += &distinguishing_part(mv.from(), &rivals);
    }
    if is_capture {
        san.push('x');
    }
    san += &mv.to().to_uci();
    if mv.is_promotion() {
        san.push('+');
    } else if position.check_move_leniently(Move::new(mv.from(), mv.to(), true)).is_ok() {
        san.push('=');
    }
    san
}

/// The squares of the other pieces that a reader could take for the one of this `kind` that moves.
fn rivals(position: &Position, mv: Move, kind: Kind) -> Vec<Square> {
    // If this move is only pseudo-legal, `from_san` would prefer a legal move by any piece that moves
    // alike. So such pieces count as rivals too.
    let is_legal = position.is_legal(mv, Rules::Standard);
    let is_rival = |other: Kind| other == kind || (!is_legal && other.role() == kind.role());
    let mut rivals = origins(position, mv.to(), is_rival);
    rivals.retain(|&rival| rival != mv.from());
    rivals
}

/// As much of an origin as tells it from its rivals: its file, or else its rank, or else both.
fn distinguishing_part(from: Square, rivals: &[Square]) -> String {
    let name = from.to_uci();
    let (file, rank) = name.split_at(1);
    if rivals.iter().all(|rival| rival.file() != from.file()) {
        file.into()
    } else if rivals.iter().all(|rival| rival.rank() != from.rank()) {
        rank.into()
    } else {
        name
    }
}

/// Whether a word has the form of a move, whatever the position.
pub(super) fn looks_like_a_move(text: &str) -> bool {
    Written::parse(text).is_some()
}

/// Reads one move, in XBoard's notation or in another that PGN files use:
/// pychess.org's, Hodges's and Hosking's. The move is only checked to be pseudo-legal, so it may
/// leave a royal (a king or a crown prince) to be captured.
pub fn from_san(position: &Position, text: &str) -> Result<Move, Message> {
    // A drop is written `P@e5`, `P*5e` or `P'55`.
    if text.contains('@') || text.trim_end_matches(['*', '\'']).contains(['*', '\'']) {
        return Err(drop_refusal(&excerpt(text)));
    }
    let written = Written::parse(text)
        .ok_or_else(|| message!("not-a-move", "'{}' is not a move", excerpt(text)))?;
    match best_readings(position, &written)[..] {
        [mv] => match position.check_move_leniently(mv) {
            Ok(()) => Ok(mv),
            Err(error) => Err(Message::illegal(&excerpt(text), error.violation)),
        },
        [] => Err(message!(
            "cannot-move",
            "{} is illegal: no such piece can move to {}",
            excerpt(text),
            written.to_text
        )),
        _ => Err(message!(
            "ambiguous",
            "{} is ambiguous: more than one such piece can move there",
            excerpt(text)
        )),
    }
}

/// The moves that a text most likely means. Legal moves are preferred, since a writer need not
/// distinguish a move from an illegal one. Next, the exact piece that is named is preferred to a
/// piece that only moves alike.
fn best_readings(position: &Position, written: &Written<'_>) -> Vec<Move> {
    let exact = readings(position, written, |kind| written.names(kind));
    let loose = readings(position, written, |kind| written.names_one_like(kind));
    let legal = |moves: &[Move]| -> Vec<Move> {
        moves.iter().copied().filter(|&mv| position.is_legal(mv, Rules::Standard)).collect()
    };
    let by_preference = [legal(&exact), legal(&loose), exact, loose];
    by_preference.into_iter().find(|moves| !moves.is_empty()).unwrap_or_default()
}

/// The moves that fit a text's squares, by the pieces that pass `is_named`. If the text does not say
/// whether the piece promotes, it does so only where it must.
fn readings(
    position: &Position,
    written: &Written<'_>,
    is_named: impl Fn(Kind) -> bool,
) -> Vec<Move> {
    let mut moves = Vec::new();
    for from in origins(position, written.to, is_named) {
        if written.may_start_on(from) {
            let promotes = written.promotes.unwrap_or(must_promote(position, from, written.to));
            moves.push(Move::new(from, written.to, promotes));
        }
    }
    moves
}

/// Whether the piece would have no further move from `to`, unless it promoted.
fn must_promote(position: &Position, from: Square, to: Square) -> bool {
    let ranks_left = if position.side_to_move() == Color::Black {
        to.rank().index()
    } else {
        to.rank().opposite().index()
    };
    matches!(
        (position.kind_at(from).map(Kind::role), ranks_left),
        (Some(Role::Pawn | Role::Lance), 0) | (Some(Role::Knight), 0 | 1)
    )
}
