//! The handicaps of standard shogi, given with the elephants on the board.

use taishi_core::Square::{self, S1a, S2a, S2b, S3a, S4a, S6a, S7a, S8a, S8b, S9a};
use taishi_core::{Color, Position};

/// A start in which the stronger player, called the giver, goes without some pieces. The giver is
/// White, and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap {
    name: &'static str,
    /// The name in KIF, in which 落ち means "left out" and 枚 counts pieces.
    japanese: &'static str,
    /// The squares of the start position that are left empty.
    missing: &'static [Square],
}

const fn handicap(
    name: &'static str,
    japanese: &'static str,
    missing: &'static [Square],
) -> Handicap {
    Handicap { name, japanese, missing }
}

impl Handicap {
    /// The usual handicaps, from the smallest to the largest.
    pub const USUAL: &[Self] = &[
        handicap("lance", "香落ち", &[S1a]),
        handicap("bishop", "角落ち", &[S2b]),
        handicap("rook", "飛車落ち", &[S8b]),
        handicap("two", "二枚落ち", &[S2b, S8b]),
        handicap("four", "四枚落ち", &[S2b, S8b, S1a, S9a]),
        handicap("six", "六枚落ち", &[S2b, S8b, S1a, S9a, S2a, S8a]),
        handicap("eight", "八枚落ち", &[S2b, S8b, S1a, S9a, S2a, S8a, S3a, S7a]),
    ];
    /// Handicaps that are read in a record, but are not offered to the user.
    const RARE: &[Self] = &[
        handicap("right lance", "右香落ち", &[S9a]),
        handicap("rook and lance", "飛香落ち", &[S8b, S1a]),
        handicap("ten", "十枚落ち", &[S2b, S8b, S1a, S9a, S2a, S8a, S3a, S7a, S4a, S6a]),
    ];

    /// The handicap with this name in KIF. People leave off the last ち, shorten 飛車 (rook) to 飛, and
    /// write the number of pieces in digits.
    pub(crate) fn from_japanese(name: &str) -> Option<Self> {
        let mut name = name.trim_end_matches('ち').replace("飛落", "飛車落");
        for (digits, kanji) in [("10", "十"), ("2", "二"), ("4", "四"), ("6", "六"), ("8", "八")]
        {
            name = name.replace(digits, kanji);
        }
        let mut all = Self::USUAL.iter().chain(Self::RARE);
        all.find(|handicap| handicap.japanese.trim_end_matches('ち') == name).copied()
    }

    /// The handicap under which a game that starts here is played. Only the pieces count, and not their squares, since
    /// a match's game may start some moves in. So the right lance is taken for the usual one.
    pub fn given_in(start: &Position) -> Option<Self> {
        let pieces = sorted_pieces(start);
        let taken_away = Position::start().placement().count().checked_sub(pieces.len())?;
        let all = Self::USUAL.iter().chain(Self::RARE).copied();
        all.filter(|handicap| handicap.missing.len() == taken_away)
            .find(|handicap| sorted_pieces(&handicap.position()) == pieces)
    }

    /// The name in English, such as `rook` or `six`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The position that a game with this handicap starts from.
    #[expect(clippy::missing_panics_doc, reason = "taking pieces away leaves a position")]
    pub fn position(self) -> Position {
        let start = Position::start();
        let pieces = start.placement().filter(|(square, _)| !self.missing.contains(square));
        Position::compose(pieces, Color::White, 0).expect("the kings stay")
    }
}

/// The colour and the kind of each piece, in an order that does not depend on where the pieces stand.
fn sorted_pieces(position: &Position) -> Vec<(usize, usize)> {
    let mut pieces: Vec<_> =
        position.placement().map(|(_, piece)| (piece.color.index(), piece.kind.index())).collect();
    pieces.sort_unstable();
    pieces
}
