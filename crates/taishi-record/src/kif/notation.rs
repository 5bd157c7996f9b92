//! Moves to and from Japanese, such as `７六歩(77)` or `同　象成(44)`. [`super::written`] has the syntax.

use taishi_core::{Kind, Move, Position, Square, excerpt};

use super::hints::hints_for;
use super::written::{FILES, RANKS, Written, kanji};
use crate::standard_shogi::drop_refusal;
use crate::text::narrow;
use crate::{Message, message};

/// Writes a move as KIF does, but without the origin that KIF adds: `７六歩`. `previous` is the move
/// before it: a move to the same square is written with 同, "same".
pub fn to_japanese(position: &Position, mv: Move, previous: Option<Move>) -> String {
    let promotion = if mv.is_promotion() { "成" } else { "" };
    destination_and_piece(moving_kind(position, mv), mv, previous) + promotion
}

/// Writes a move as books and KI2 do, so that it needs no origin. `previous` is the move before it.
///
/// ```
/// use taishi_core::Position;
/// use taishi_record::kif::to_ki2;
///
/// let position: Position = "4k4/9/9/3S1S3/9/9/9/9/4K4 b".parse()?;
/// assert_eq!(to_ki2(&position, "4d5c".parse()?, None), "５三銀右不成");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_ki2(position: &Position, mv: Move, previous: Option<Move>) -> String {
    let kind = moving_kind(position, mv);
    let promotion = if mv.is_promotion() {
        "成"
    } else if position.check_move_leniently(Move::new(mv.from(), mv.to(), true)).is_ok() {
        "不成"
    } else {
        ""
    };
    destination_and_piece(kind, mv, previous) + hints_for(position, kind, mv) + promotion
}

fn moving_kind(position: &Position, mv: Move) -> Kind {
    position.kind_at(mv.from()).unwrap_or(Kind::Pawn)
}

fn destination_and_piece(kind: Kind, mv: Move, previous: Option<Move>) -> String {
    let mut text = if previous.is_some_and(|previous| previous.to() == mv.to()) {
        String::from("同　")
    } else {
        String::from_iter([FILES[mv.to().file().index()], RANKS[mv.to().rank().index()]])
    };
    // 成 means "promote". Before a piece it names the promoted piece, and after it a promotion.
    match kind {
        Kind::PromotedLance => text.push_str("成香"),
        Kind::PromotedKnight => text.push_str("成桂"),
        Kind::PromotedSilver => text.push_str("成銀"),
        kind => text.push(kanji(kind)),
    }
    text
}

/// Reads one move as KIF or KI2 write it. The move is only checked to be pseudo-legal, so it may
/// leave a royal (a king or a crown prince) to be captured. `previous` is the move before it.
pub fn from_japanese(
    text: &str,
    position: &Position,
    previous: Option<Move>,
) -> Result<Move, Message> {
    let narrowed = narrow(text);
    let without_side = narrowed.trim().trim_start_matches(['▲', '△', '☗', '☖']);
    let (mv, rest) = take_move(without_side, position, previous)?;
    if !rest.is_empty() {
        return Err(message!("not-a-move", "'{}' is not a move", excerpt(text)));
    }
    Ok(mv)
}

/// Reads a move from the start of a narrowed text, checks that it is pseudo-legal, and gives the rest.
pub(super) fn take_move<'a>(
    text: &'a str,
    position: &Position,
    previous: Option<Move>,
) -> Result<(Move, &'a str), Message> {
    let Some((written, rest)) = Written::take(text) else {
        return Err(message!("not-a-move", "'{}' is not a move", excerpt(text)));
    };
    let move_text = &text[..text.len() - rest.len()];
    if written.is_drop {
        return Err(drop_refusal(&quoted(move_text)));
    }
    let Some(to) = written.to.or(previous.map(Move::to)) else {
        return Err(message!(
            "no-move-before",
            "{} has no move before it for 同 to refer to",
            quoted(move_text)
        ));
    };
    let from = match written.from {
        Some(from) => from,
        None => only_origin(&written, position, to, move_text)?,
    };
    let mv = Move::new(from, to, written.promotes);
    if let Err(error) = position.check_move_leniently(mv) {
        return Err(Message::illegal(&quoted(move_text), error.violation));
    }
    if let Some(found) = position.kind_at(from)
        && found != written.kind
    {
        return Err(message!(
            "wrong-piece",
            "{} names the {}, but the piece on {} is the {}",
            quoted(move_text),
            written.kind.name(),
            from,
            found.name()
        ));
    }
    Ok((mv, rest))
}

/// The origin of a move that does not give one. Exactly one piece must fit.
fn only_origin(
    written: &Written<'_>,
    position: &Position,
    to: Square,
    move_text: &str,
) -> Result<Square, Message> {
    match written.origins(position, to)[..] {
        [from] => Ok(from),
        [] => Err(message!(
            "cannot-move",
            "{} is illegal: no {} can move there",
            quoted(move_text),
            written.kind.name()
        )),
        _ => Err(message!(
            "ambiguous",
            "{} is ambiguous: give its origin, as in ７六歩(77)",
            quoted(move_text)
        )),
    }
}

/// A move as an error quotes it, which is without its origin.
fn quoted(move_text: &str) -> String {
    excerpt(move_text.split('(').next().unwrap_or(move_text))
}
