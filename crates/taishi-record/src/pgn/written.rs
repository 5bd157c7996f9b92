//! A move as it is written, before the position is consulted.
//!
//! | Notation | A move | A promotion | A horse's move |
//! |---|---|---|---|
//! | XBoard | `c4` | `Bxh8+` | `+Bxh9` |
//! | pychess.org and pyffish | `Pc4` | `Bxh8=H` | `Hxh9` |
//! | Hodges | `P-7f` | `Bx2b+` | `+Bx2a` |
//! | Hosking | `P76` | `Bx22+` | `+Bx21` |

use taishi_core::{Kind, Square};

/// Names that XBoard does not use.
const OTHER_NAMES: [(&str, Kind); 4] =
    [("H", Kind::Horse), ("D", Kind::Dragon), ("DE", Kind::Elephant), ("CP", Kind::Prince)];

pub(super) struct Written<'a> {
    piece: &'a str,
    /// As in UCI: the file, the rank, both or neither.
    origin: String,
    pub(super) to: Square,
    pub(super) to_text: &'a str,
    /// None if the move does not say.
    pub(super) promotes: Option<bool>,
}

fn kind_named(name: &str) -> Option<Kind> {
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == name);
    Kind::from_symbol(name).or(other.map(|&(_, kind)| kind))
}

/// A square with its file first and counted from Black's right, as in `7f` or `76`.
fn western_square(text: &str) -> Option<Square> {
    match *text.as_bytes() {
        [file @ b'1'..=b'9', rank @ b'1'..=b'9'] => {
            Square::new((file - b'1').into(), (rank - b'1').into())
        }
        _ => Square::from_usi(text),
    }
}

impl<'a> Written<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches('#');
        let (body, promotes) = match text.split_once('=') {
            Some((body, "")) => (body, Some(false)),
            Some((body, name)) => {
                kind_named(name.trim_end_matches('+')).map(|_| (body, Some(true)))?
            }
            None => (text.trim_end_matches('+'), text.ends_with('+').then_some(true)),
        };
        let (head, to_text) = body.split_at_checked(body.len().checked_sub(2)?)?;
        let head = head.trim_end_matches(['x', '-']);
        let origin = head.trim_start_matches(|letter: char| {
            letter.is_ascii_uppercase() || matches!(letter, '+' | '.')
        });
        let piece = &head[..head.len() - origin.len()];
        let (origin, to) = match (Square::from_uci(to_text), origin.as_bytes()) {
            (Some(to), [] | [b'a'..=b'i' | b'1'..=b'9'] | [b'a'..=b'i', b'1'..=b'9']) => {
                (origin.to_owned(), to)
            }
            (None, []) if !piece.is_empty() => (String::new(), western_square(to_text)?),
            // With no letter at all it would be a number, such as a year.
            (None, _) if !body.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {
                (western_square(origin)?.to_uci(), western_square(to_text)?)
            }
            _ => return None,
        };
        let is_known = matches!(piece, "" | ".") || kind_named(piece).is_some();
        is_known.then_some(Self { piece, origin, to, to_text, promotes })
    }

    pub(super) fn may_start_on(&self, square: Square) -> bool {
        self.origin.is_empty() || square.to_uci().contains(&self.origin)
    }

    pub(super) fn names(&self, kind: Kind) -> bool {
        match self.piece {
            "" => kind == Kind::Pawn || self.origin.len() == 2,
            // XBoard has no letter for these under the piece table that other engines send.
            "." => matches!(kind, Kind::PromotedLance | Kind::PromotedKnight),
            name => kind_named(name) == Some(kind),
        }
    }

    /// pychess.org writes `G` for a promoted minor piece too, and `K` for the prince.
    pub(super) fn names_one_like(&self, kind: Kind) -> bool {
        matches!(self.piece, "G" | "K")
            && kind_named(self.piece).map(Kind::role) == Some(kind.role())
    }
}
