//! The random numbers whose XOR identifies a position.

use crate::macros::table;
use crate::{Color, Kind, Square};

/// SplitMix64's output for the `index`th step.
const fn random(index: usize) -> u64 {
    let mut x = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

static PIECES: [[u64; 81]; 32] =
    table!([0; 81], |piece| table!(0, |square| random(81 * piece + square)));

pub(crate) const WHITE_TO_MOVE: u64 = random(81 * 32);

#[inline(always)]
pub(crate) fn piece(color: Color, kind: Kind, square: Square) -> u64 {
    PIECES[16 * color.index() + kind.index()][square.index()]
}
