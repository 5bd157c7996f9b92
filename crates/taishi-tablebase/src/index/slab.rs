//! The values of the 81 × 81 positions that differ only in where the two kings stand.

use crate::Value;

/// By Black's king, and then White's. There is no value where the position is not
/// [legal](crate::index::cells::Cells::legal).
pub(crate) type Slab = [[Value; 81]; 81];

pub(crate) fn filled(value: Value) -> Box<Slab> {
    vec![[value; 81]; 81].try_into().expect("there are 81 rows")
}

/// Exchanges left and right.
pub(crate) fn mirror(slab: &mut Slab) {
    slab.as_chunks_mut::<9>().0.reverse();
    for row in slab {
        row.as_chunks_mut::<9>().0.reverse();
    }
}

/// Exchanges the colours, and turns the board round.
pub(crate) fn flip(slab: &mut Slab) {
    for black in 0..81 {
        for white in 0..80 - black {
            let value = slab[black][white];
            slab[black][white] = std::mem::replace(&mut slab[80 - white][80 - black], value);
        }
    }
}

pub(crate) fn draw_perpetual_checks(slab: &mut Slab) {
    for value in slab.as_flattened_mut() {
        if *value != Value::NONE && value.plies().is_none() {
            *value = Value::DRAW;
        }
    }
}
