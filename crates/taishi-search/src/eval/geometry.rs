//! Measures of where a square lies, which the hand-written and mop-up evaluations share.

use taishi_core::{Color, Square};

/// The index of the middle file, and of the middle rank. It is also their distance from the edge.
pub(super) const MIDDLE: i32 = 4;

/// How many ranks a square is from a side's own back rank, from 0 to 8.
pub(super) fn ranks_advanced(side: Color, square: Square) -> i32 {
    match side {
        Color::Black => square.rank().opposite().index() as i32,
        Color::White => square.rank().index() as i32,
    }
}

pub(super) fn files_from_middle(square: Square) -> i32 {
    (square.file().index() as i32 - MIDDLE).abs()
}

pub(super) fn ranks_from_middle(square: Square) -> i32 {
    (square.rank().index() as i32 - MIDDLE).abs()
}

/// The files plus the ranks between two squares.
pub(super) fn manhattan_distance(one: Square, other: Square) -> i32 {
    let files = one.file().index().abs_diff(other.file().index());
    let ranks = one.rank().index().abs_diff(other.rank().index());
    (files + ranks) as i32
}
