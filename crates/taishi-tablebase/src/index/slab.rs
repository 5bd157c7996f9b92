//! The values of the 81 × 81 positions that differ only in where the two kings stand.

use crate::Value;

/// `slab[black][white]` is the value with the kings on those squares. It is [`Value::NONE`] where
/// the position is not [legal](crate::index::position_set::PositionSet::legal).
pub(crate) type Slab = [[Value; 81]; 81];

pub(crate) fn filled(value: Value) -> Box<Slab> {
    vec![[value; 81]; 81].try_into().expect("there are 81 rows")
}

/// Exchanges left and right. A file is nine squares in a row, so this reverses the order of the files.
pub(crate) fn mirror(slab: &mut Slab) {
    reverse_files(slab);
    for row in slab {
        reverse_files(row);
    }
}

fn reverse_files<T>(by_square: &mut [T; 81]) {
    let (files, _) = by_square.as_chunks_mut::<9>();
    files.reverse();
}

/// Exchanges the colours, and turns the board round, which takes square `n` to `80 − n`.
pub(crate) fn flip(slab: &mut Slab) {
    for black in 0..81 {
        for white in 0..80 - black {
            let value = slab[black][white];
            slab[black][white] = slab[80 - white][80 - black];
            slab[80 - white][80 - black] = value;
        }
    }
}

/// Turns each win and loss by perpetual check into a draw, for a preset that lacks that rule.
pub(crate) fn draw_perpetual_checks(slab: &mut Slab) {
    for value in slab.as_flattened_mut() {
        if *value != Value::NONE && value.is_by_perpetual_check() {
            *value = Value::DRAW;
        }
    }
}
