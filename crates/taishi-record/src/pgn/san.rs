//! XBoard's algebraic notation. A leading `+` marks a promoted piece; a trailing `+` promotes, and
//! `=` declines to.

use taishi_core::{Color, Kind, Move, Position, Role, Rules, Square, excerpt};

use super::written::Written;
use crate::record::drop_refusal;
use crate::{Message, message};

/// The squares from which a piece that `is_wanted` could make a move to `to`.
fn origins(position: &Position, to: Square, is_wanted: impl Fn(Kind) -> bool) -> Vec<Square> {
    let attackers = position.attackers(position.side_to_move(), to, position.occupied());
    attackers.into_iter().filter(|&from| position.kind_at(from).is_some_and(&is_wanted)).collect()
}

pub fn to_san(position: &Position, mv: Move) -> String {
    let kind = position.kind_at(mv.from()).unwrap_or(Kind::Pawn);
    let (from, is_capture) = (mv.from().to_uci(), position.kind_at(mv.to()).is_some());
    // A move that hangs the royal would be read as the legal one of any piece that moves alike.
    let is_legal = position.is_legal(mv, Rules::Standard);
    let is_rival = |other: Kind| other == kind || (!is_legal && other.role() == kind.role());
    let mut rivals = origins(position, mv.to(), is_rival);
    rivals.retain(|&rival| rival != mv.from());
    let origin = if rivals.is_empty() && !(kind == Kind::Pawn && is_capture) {
        ""
    } else if rivals.iter().all(|rival| rival.file() != mv.from().file()) {
        &from[..1]
    } else if rivals.iter().all(|rival| rival.rank() != mv.from().rank()) {
        &from[1..]
    } else {
        &from
    };
    let could_promote = position.check_move_leniently(Move::new(mv.from(), mv.to(), true)).is_ok();
    let suffix = if mv.is_promotion() {
        "+"
    } else if could_promote {
        "="
    } else {
        ""
    };
    let piece = if kind == Kind::Pawn { "" } else { kind.symbol() };
    format!("{piece}{origin}{}{}{suffix}", if is_capture { "x" } else { "" }, mv.to().to_uci())
}

pub(super) fn looks_like_a_move(text: &str) -> bool {
    Written::parse(text).is_some()
}

/// Reads one move, in XBoard's notation or in one of the others that PGN is found with: pychess.org's,
/// Hodges's and Hosking's. It may leave a royal hanging.
pub fn from_san(position: &Position, text: &str) -> Result<Move, Message> {
    if text.contains('@') || text.trim_end_matches(['*', '\'']).contains(['*', '\'']) {
        return Err(drop_refusal(&excerpt(text)));
    }
    let written = Written::parse(text)
        .ok_or_else(|| message!("not-a-move", "'{}' is not a move", excerpt(text)))?;
    let readings = |is_named: &dyn Fn(Kind) -> bool| -> Vec<Move> {
        let starts = origins(position, written.to, is_named).into_iter();
        let promotes = |from| written.promotes.unwrap_or(must_promote(position, from, written.to));
        let starts = starts.filter(|&from| written.may_start_on(from));
        starts.map(|from| Move::new(from, written.to, promotes(from))).collect()
    };
    let legal = |moves: &[Move]| -> Vec<Move> {
        moves.iter().copied().filter(|&mv| position.is_legal(mv, Rules::Standard)).collect()
    };
    let exact = readings(&|kind| written.names(kind));
    let loose = readings(&|kind| written.names_one_like(kind));
    // A piece that cannot move legally needs no telling apart.
    let best = [legal(&exact), legal(&loose), exact, loose].into_iter().find(|all| !all.is_empty());
    match best.unwrap_or_default()[..] {
        [mv] => position
            .check_move_leniently(mv)
            .map(|()| mv)
            .map_err(|error| Message::illegal(&excerpt(text), error.violation)),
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
