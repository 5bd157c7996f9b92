//! Zobrist keys. A position's hash is the XOR of a key for each piece on its square, and of one more
//! if White is to move.

use crate::macros::table;
use crate::{Color, Kind, Square};

/// SplitMix64's output for the `index`th step.
const fn random(index: usize) -> u64 {
    let mut x = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// Each of the 16 kinds in each of the two colours.
const PIECES: usize = 2 * Kind::ALL.len();

static PIECE_KEYS: [[u64; 81]; PIECES] =
    table!([0; 81], |piece| table!(0, |square| random(81 * piece + square)));

pub(crate) const WHITE_TO_MOVE: u64 = random(81 * PIECES);

/// The key of one piece on one square.
#[inline(always)]
pub(crate) fn piece(color: Color, kind: Kind, square: Square) -> u64 {
    PIECE_KEYS[Kind::ALL.len() * color.index() + kind.index()][square.index()]
}
