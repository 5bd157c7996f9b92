//! XBoard's algebraic notation. A leading `+` marks a promoted piece; a trailing `+` promotes, and
//! `=` declines to.

use taishi_core::{Color, Kind, Move, Position, Role, Rules, Square, excerpt};

/// The squares from which a piece that `is_wanted` could make a move to `to`.
fn origins(position: &Position, to: Square, is_wanted: impl Fn(Kind) -> bool) -> Vec<Square> {
    let attackers = position.attackers(position.side_to_move(), to, position.occupied());
    attackers.into_iter().filter(|&from| position.kind_at(from).is_some_and(&is_wanted)).collect()
}

pub fn to_san(position: &Position, mv: Move) -> String {
    let kind = position.kind_at(mv.from()).unwrap_or(Kind::Pawn);
    let (from, is_capture) = (mv.from().to_uci(), position.kind_at(mv.to()).is_some());
    let mut rivals = origins(position, mv.to(), |other| other == kind);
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

/// A move as written, before the position is consulted.
struct Written<'a> {
    piece: &'a str,
    /// The file, the rank, both or neither.
    origin: &'a str,
    to: Square,
    promotes: bool,
}

impl<'a> Written<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches('#');
        let body = text.trim_end_matches(['+', '=']);
        let (head, to) = body.split_at_checked(body.len().checked_sub(2)?)?;
        let head = head.trim_end_matches(['x', '-']);
        let origin = head.trim_start_matches(|letter: char| {
            letter.is_ascii_uppercase() || matches!(letter, '+' | '.')
        });
        let piece = &head[..head.len() - origin.len()];
        let is_known = matches!(piece, "" | ".") || Kind::from_symbol(piece).is_some();
        let is_origin = matches!(origin.as_bytes(), [] | [b'a'..=b'i' | b'1'..=b'9'] | [b'a'..=b'i', b'1'..=b'9']);
        (is_known && is_origin).then_some(Self {
            piece,
            origin,
            to: Square::from_uci(to)?,
            promotes: text.ends_with('+'),
        })
    }

    fn names(&self, kind: Kind) -> bool {
        match self.piece {
            "" => kind == Kind::Pawn || self.origin.len() == 2,
            // XBoard has no letter for these under the piece table that other engines send.
            "." => matches!(kind, Kind::PromotedLance | Kind::PromotedKnight),
            symbol => kind.symbol() == symbol,
        }
    }
}

pub(super) fn looks_like_a_move(text: &str) -> bool {
    Written::parse(text).is_some()
}

/// Reads one move. It may leave a royal hanging.
pub fn from_san(position: &Position, text: &str) -> Result<Move, String> {
    let refuse = |cause: &str| format!("{} {cause}", excerpt(text));
    if text.contains('@') {
        return Err(refuse("is a drop, and shō shōgi has none. Is this a standard shogi record?"));
    }
    let written =
        Written::parse(text).ok_or_else(|| format!("'{}' is not a move", excerpt(text)))?;
    let mut moves: Vec<Move> = origins(position, written.to, |kind| written.names(kind))
        .into_iter()
        .filter(|from| written.origin.is_empty() || from.to_uci().contains(written.origin))
        .map(|from| {
            Move::new(
                from,
                written.to,
                written.promotes
                    || (!text.ends_with('=') && must_promote(position, from, written.to)),
            )
        })
        .collect();
    // A piece that cannot move legally needs no telling apart.
    if moves.len() > 1 && moves.iter().any(|&mv| position.is_legal(mv, Rules::Standard)) {
        moves.retain(|&mv| position.is_legal(mv, Rules::Standard));
    }
    match moves[..] {
        [mv] => position
            .check_move_leniently(mv)
            .map(|()| mv)
            .map_err(|error| refuse(&format!("is illegal: {}", error.violation))),
        [] => {
            Err(refuse(&format!("is illegal: no such piece can move to {}", written.to.to_uci())))
        }
        _ => Err(refuse("is ambiguous: more than one such piece can move there")),
    }
}

fn must_promote(position: &Position, from: Square, to: Square) -> bool {
    let ranks_left =
        if position.side_to_move() == Color::Black { to.rank() } else { 8 - to.rank() };
    matches!(
        (position.kind_at(from).map(Kind::role), ranks_left),
        (Some(Role::Pawn | Role::Lance), 0) | (Some(Role::Knight), 0 | 1)
    )
}
