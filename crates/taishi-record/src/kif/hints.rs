//! The words that say which of several like pieces moves, by the Japan Shogi Association's rules
//! (<https://www.shogi.or.jp/faq/kihuhyouki.html>). Each word is as the mover sees the board.
//!
//! | Hint | The piece that… |
//! |---|---|
//! | 上, and rarely 行 or 入 | moves forwards |
//! | 引 | moves backwards |
//! | 寄 | moves sideways |
//! | 直 | moves straight forwards |
//! | 右, 左 | stands furthest to the right, or to the left |
//!
//! A side has only one rook, bishop and elephant, and no drop can give it another. So these and their
//! promotions never need a hint, and the Association's exception for two dragons or horses never applies.

use std::cmp::Ordering;

use taishi_core::{Color, Kind, Move, Position, Square};

/// Every hint that is read.
pub(super) const HINTS: [char; 8] = ['右', '左', '直', '上', '引', '寄', '行', '入'];

/// The hints that are written, in the order in which the Association prefers them: none, the
/// direction, the piece's place, and then both. Only three or more like pieces need both, and those
/// can only be promoted pawns, which have just one way backwards.
const BY_PREFERENCE: [&str; 11] =
    ["", "上", "引", "寄", "直", "右", "左", "右上", "左上", "右寄", "左寄"];

/// The hints that tell the moving piece from the others of its kind that attack its destination.
pub(super) fn hints_for(position: &Position, kind: Kind, mv: Move) -> &'static str {
    let single_it_out =
        |hints: &&str| origins_that_fit(position, kind, mv.to(), hints) == [mv.from()];
    BY_PREFERENCE.into_iter().find(single_it_out).unwrap_or_default()
}

/// The squares of the mover's pieces of this `kind` that attack `to`, and that fit all the `hints`.
pub(super) fn origins_that_fit(
    position: &Position,
    kind: Kind,
    to: Square,
    hints: &str,
) -> Vec<Square> {
    let mover = position.side_to_move();
    let as_seen = |square: Square| if mover == Color::Black { square } else { square.flipped() };
    let mut origins: Vec<_> = position
        .attackers(mover, to, position.occupied())
        .into_iter()
        .filter(|&from| position.kind_at(from) == Some(kind))
        .filter(|&from| allows_direction(hints, as_seen(from), as_seen(to)))
        .collect();

    // Files count from Black's right.
    let files = origins.iter().map(|&from| as_seen(from).file().index());
    let named_file = if hints.contains('右') {
        files.min()
    } else if hints.contains('左') {
        files.max()
    } else {
        None
    };
    if let Some(file) = named_file {
        origins.retain(|&from| as_seen(from).file().index() == file);
    }
    origins
}

/// Whether the hints agree with the direction of a move of Black's, who advances towards rank 1.
fn allows_direction(hints: &str, from: Square, to: Square) -> bool {
    let advance = from.rank().index().cmp(&to.rank().index());
    hints.chars().all(|hint| match hint {
        '上' | '行' | '入' => advance == Ordering::Greater,
        '直' => advance == Ordering::Greater && from.file() == to.file(),
        '引' => advance == Ordering::Less,
        '寄' => advance == Ordering::Equal,
        _ => true,
    })
}
