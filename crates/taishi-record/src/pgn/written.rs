//! A move as it is written, before the position is consulted.
//!
//! | Notation | A move | A promotion | A horse's move |
//! |---|---|---|---|
//! | XBoard | `c4` | `Bxh8+` | `+Bxh9` |
//! | pychess.org and pyffish | `Pc4` | `Bxh8=H` | `Hxh9` |
//! | Hodges | `P-7f` | `Bx2b+` | `+Bx2a` |
//! | Hosking | `P76` | `Bx22+` | `+Bx21` |
//!
//! Each is a piece, as much of the origin as is needed, `x` or `-`, the destination, and a sign for
//! promotion. The first two name squares as chess does, and the last two as shogi does.

use taishi_core::{Kind, Square};

use crate::text::split_prefix;

/// The names of pieces that are read besides XBoard's. `DE` is the drunk elephant, and `CP` the crown prince.
const OTHER_NAMES: [(&str, Kind); 4] =
    [("H", Kind::Horse), ("D", Kind::Dragon), ("DE", Kind::Elephant), ("CP", Kind::Prince)];

/// The parts of a move's text.
pub(super) struct Written<'a> {
    /// The piece's name, which is empty for a pawn.
    piece: &'a str,
    /// What is given of the origin, in UCI's notation: the file, the rank, both or neither.
    origin: String,
    pub(super) to: Square,
    /// The destination as it is written, for an error to quote.
    pub(super) to_text: &'a str,
    /// Whether the piece promotes, or `None` if the move does not say.
    pub(super) promotes: Option<bool>,
}

fn kind_named(name: &str) -> Option<Kind> {
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == name);
    Kind::from_symbol(name).or(other.map(|&(_, kind)| kind))
}

/// Reads a square as Western shogi books write it, with its file first and counted from Black's right, as in `7f` or `76`.
fn western_square(text: &str) -> Option<Square> {
    match *text.as_bytes() {
        [file @ b'1'..=b'9', rank @ b'1'..=b'9'] => {
            Square::new((file - b'1').into(), (rank - b'1').into())
        }
        _ => Square::from_usi(text),
    }
}

/// Splits off the end of a move that says whether it promotes: `+` or `=H` if it does, and `=` if it
/// does not. It gives `None` if what follows `=` is no piece.
fn split_promotion(text: &str) -> Option<(&str, Option<bool>)> {
    match text.split_once('=') {
        Some((body, "")) => Some((body, Some(false))),
        Some((body, name)) if kind_named(name.trim_end_matches('+')).is_some() => {
            Some((body, Some(true)))
        }
        Some(_) => None,
        None if text.ends_with('+') => Some((text.trim_end_matches('+'), Some(true))),
        None => Some((text, None)),
    }
}

/// Whether a text is a file, a rank, both or neither, as chess names them.
fn is_partial_uci_square(text: &str) -> bool {
    matches!(text.as_bytes(), [] | [b'a'..=b'i' | b'1'..=b'9'] | [b'a'..=b'i', b'1'..=b'9'])
}

impl<'a> Written<'a> {
    /// Splits a move into its parts, or gives `None` if it has the form of none of the notations.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        // `#` marks a checkmate.
        let (body, promotes) = split_promotion(text.trim_end_matches('#'))?;
        let (head, to_text) = body.split_at_checked(body.len().checked_sub(2)?)?;
        let (piece, origin) = split_prefix(head.trim_end_matches(['x', '-']), |letter| {
            letter.is_ascii_uppercase() || matches!(letter, '+' | '.')
        });
        if !matches!(piece, "" | ".") && kind_named(piece).is_none() {
            return None;
        }
        if let Some(to) = Square::from_uci(to_text) {
            return is_partial_uci_square(origin).then(|| Self {
                piece,
                origin: origin.to_owned(),
                to,
                to_text,
                promotes,
            });
        }
        // With no letter at all it would be a number, such as a year.
        if body.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            return None;
        }
        // In the Western notations a move has a piece, or the whole of its origin, or both.
        let origin = if origin.is_empty() && !piece.is_empty() {
            String::new()
        } else {
            western_square(origin)?.to_uci()
        };
        Some(Self { piece, origin, to: western_square(to_text)?, to_text, promotes })
    }

    /// Whether a square agrees with what is given of the origin.
    pub(super) fn may_start_on(&self, square: Square) -> bool {
        self.origin.is_empty() || square.to_uci().contains(&self.origin)
    }

    /// Whether the text names exactly this kind of piece.
    pub(super) fn names(&self, kind: Kind) -> bool {
        match self.piece {
            // With its whole origin, as in `7g7f`, a move needs no name for any piece.
            "" => kind == Kind::Pawn || self.origin.len() == 2,
            // XBoard has no letter for these under the piece table that other engines send.
            "." => matches!(kind, Kind::PromotedLance | Kind::PromotedKnight),
            name => kind_named(name) == Some(kind),
        }
    }

    /// Whether the text names a piece that moves as this kind does, and is known to stand for it.
    /// pychess.org writes `G` for a promoted minor piece too, and `K` for the prince.
    pub(super) fn names_one_like(&self, kind: Kind) -> bool {
        matches!(self.piece, "G" | "K")
            && kind_named(self.piece).map(Kind::role) == Some(kind.role())
    }
}
