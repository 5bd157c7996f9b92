//! A Japanese move as it is written, before the position is consulted.
//!
//! A move is a destination, a piece, and then whatever else is needed:
//!
//! | Text | Meaning |
//! |---|---|
//! | `７六歩` | To file 7, rank 6 (the kanji 一 to 九 are 1 to 9), a pawn |
//! | `７六歩(77)` | The same, from file 7, rank 7. KIF gives the origin, and KI2 does not |
//! | `同　歩` | A pawn goes to the *same* square as the move before, so it recaptures |
//! | `２二角成`, `２二角不成` | A bishop promotes, or does not |
//! | `５八金右` | Of the golds that could go there, the one on the right |
//! | `５五角打` | A bishop is dropped, which only standard shogi allows |

use taishi_core::{Kind, Move, Position, Rules, Square};

use super::hints::{HINTS, origins_that_fit};
use crate::text::split_prefix;

pub(super) const FILES: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
pub(super) const RANKS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// The one character that stands for a kind on a board.
pub const fn kanji(kind: Kind) -> char {
    match kind {
        Kind::Pawn => '歩',
        Kind::Lance => '香',
        Kind::Knight => '桂',
        Kind::Silver => '銀',
        Kind::Bishop => '角',
        Kind::Rook => '飛',
        Kind::Elephant => '象',
        Kind::Gold => '金',
        Kind::PromotedPawn => 'と',
        Kind::PromotedLance => '杏',
        Kind::PromotedKnight => '圭',
        Kind::PromotedSilver => '全',
        Kind::Horse => '馬',
        Kind::Dragon => '龍',
        Kind::Prince => '太',
        Kind::King => '玉',
    }
}

/// The names that are read besides each kind's [`kanji`]. A name comes before any shorter name that
/// is its prefix.
const OTHER_NAMES: [(&str, Kind); 11] = [
    ("成香", Kind::PromotedLance),
    ("成桂", Kind::PromotedKnight),
    ("成銀", Kind::PromotedSilver),
    ("酔象", Kind::Elephant),
    ("醉象", Kind::Elephant),
    ("酔", Kind::Elephant),
    ("醉", Kind::Elephant),
    ("太子", Kind::Prince),
    ("と金", Kind::PromotedPawn),
    ("竜", Kind::Dragon),
    ("王", Kind::King),
];

/// Reads a piece's name from the start of a text, and gives the rest.
pub(super) fn take_kind(text: &str) -> Option<(Kind, &str)> {
    let mut letters = text.chars();
    let first = letters.next().filter(|letter| !letter.is_ascii())?;
    for &(name, kind) in &OTHER_NAMES {
        // Comparing the first letter is only a shortcut. Every line is tested for a move several
        // times, and letters compare faster than strings.
        if name.chars().take(1).eq([first])
            && let Some(rest) = text.strip_prefix(name)
        {
            return Some((kind, rest));
        }
    }
    let kind = Kind::ALL.into_iter().find(|&kind| kanji(kind) == first)?;
    Some((kind, letters.as_str()))
}

/// Reads a file or a rank, as a digit or as a kanji, and gives its index from 0.
fn take_coordinate(text: &str) -> Option<(usize, &str)> {
    let mut letters = text.trim_start_matches(' ').chars();
    let letter = letters.next()?;
    let index = match RANKS.iter().position(|&numeral| numeral == letter) {
        Some(index) => index,
        None => (letter.to_digit(10)? as usize).checked_sub(1)?,
    };
    Some((index, letters.as_str()))
}

/// Reads a square such as `7六` or `76`, and gives the rest.
fn take_square(text: &str) -> Option<(Square, &str)> {
    let (file, rest) = take_coordinate(text)?;
    let (rank, rest) = take_coordinate(rest)?;
    Some((Square::new(file, rank)?, rest.trim_start()))
}

/// Reads an origin such as `(77)`, and gives the rest.
fn take_origin(text: &str) -> Option<(Square, &str)> {
    let (square, rest) = take_square(text.strip_prefix('(')?)?;
    Some((square, rest.strip_prefix(')')?))
}

/// Whether a narrowed text starts with something that has the form of a move.
pub(super) fn starts_with_a_move(text: &str) -> bool {
    Written::take(text).is_some()
}

/// The parts of a move's text.
pub(super) struct Written<'a> {
    /// The destination, or `None` for 同, which is where the last move landed.
    pub(super) to: Option<Square>,
    pub(super) kind: Kind,
    /// Any of the [`HINTS`].
    hints: &'a str,
    pub(super) from: Option<Square>,
    pub(super) promotes: bool,
    pub(super) is_drop: bool,
}

impl<'a> Written<'a> {
    /// Reads a move from the start of a narrowed text, and gives the rest.
    pub(super) fn take(text: &'a str) -> Option<(Self, &'a str)> {
        let (to, rest) = match take_square(text) {
            // Some people write both the square and 同. 仝 is an old form of 同.
            Some((to, rest)) => (Some(to), rest.trim_start_matches('同')),
            None => (None, text.strip_prefix(['同', '仝'])?),
        };
        let (kind, rest) = take_kind(rest.trim_start())?;
        let (hints, mut rest) = split_prefix(rest, |letter| HINTS.contains(&letter));
        let mut written = Self { to, kind, hints, from: None, promotes: false, is_drop: false };
        // People put 成 on either side of the origin, so these parts are read in any order.
        while let Some(after) = written.take_suffix(rest.trim_start()) {
            rest = after;
        }
        Some((written, rest))
    }

    /// Reads one of the parts that may follow the piece, and gives the rest.
    fn take_suffix(&mut self, text: &'a str) -> Option<&'a str> {
        if self.from.is_none()
            && let Some((from, rest)) = take_origin(text)
        {
            self.from = Some(from);
            return Some(rest);
        }
        if !self.promotes {
            if let Some(rest) = text.strip_prefix('成') {
                self.promotes = true;
                return Some(rest);
            }
            // Both of these say that the piece does not promote.
            if let Some(rest) = text.strip_prefix("不成").or(text.strip_prefix('生')) {
                return Some(rest);
            }
        }
        let rest = text.strip_prefix('打')?;
        self.is_drop = true;
        Some(rest)
    }

    /// The squares that the move could start from, narrowed down by its hints.
    pub(super) fn origins(&self, position: &Position, to: Square) -> Vec<Square> {
        let mut origins = origins_that_fit(position, self.kind, to, self.hints);
        // A writer need not distinguish the move from an illegal one. So if any origin gives a
        // legal move, the other origins are dropped.
        let is_legal =
            |&from: &Square| position.is_legal(Move::new(from, to, self.promotes), Rules::Standard);
        if origins.iter().any(is_legal) {
            origins.retain(is_legal);
        }
        origins
    }
}
