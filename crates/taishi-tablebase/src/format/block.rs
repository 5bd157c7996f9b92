//! A slab as a few hundred bytes.
//!
//! A king's step changes the distance to the end little, and smoothly. So each value is guessed from
//! those with a king on a neighbouring square, and only the surprises cost bits. Illegal positions
//! cost none.

use std::array::from_fn;

use taishi_core::Square;

use crate::Value;
use crate::format::coder::{Coder, Decoder, Encoder, Odds};
use crate::index::cells::Cells;
use crate::index::slab::{self, Slab};

/// A value in the units of a block: positive for a win, and negative for a loss.
type Mark = i32;
type Row = [Mark; 81];

pub(crate) fn pack(slab: &Slab, legal: &Cells) -> Vec<u8> {
    // Only under the bare-king rule can a game end on the loser's move.
    let is_regular = |value: &Value| (value.0 & 1 == 1) == value.is_win();
    let counts_moves = slab.as_flattened().iter().fold(true, |all, value| all & is_regular(value));
    let mut encoder = Encoder::new();
    encoder.choose(&mut { Odds::EVEN }, counts_moves);
    let marks =
        |black: usize| slab[black].map(|value| Mark::from(value.0) >> u8::from(counts_moves));
    code_rows(&mut encoder, legal, marks, |_, _| ());
    encoder.finish()
}

pub(crate) fn unpack(block: &[u8], legal: &Cells) -> Box<Slab> {
    let (mut decoder, mut slab) = (Decoder::new(block), slab::filled(Value::NONE));
    let counts_moves = decoder.choose(&mut { Odds::EVEN }, false);
    let value = |mark: Mark| if counts_moves { 2 * mark + Mark::from(mark > 0) } else { mark };
    let keep = |black: usize, row: &Row| slab[black] = row.map(|mark| Value(value(mark) as i16));
    code_rows(&mut decoder, legal, |_| [0; 81], keep);
    legal.complement().mark(&mut slab, Value::NONE);
    slab
}

/// Codes a row for each square of Black's king. It takes each from `given`, and hands it to `keep`.
#[inline(always)]
fn code_rows(
    coder: &mut impl Coder,
    legal: &Cells,
    given: impl Fn(usize) -> Row,
    mut keep: impl FnMut(usize, &Row),
) {
    let (mut model, mut rows) = (Model::NEW, vec![[0; 81]; 81]);
    for black in 0..81 {
        let [rank, file, both] = EARLIER[black].map(|index| &rows[usize::from(index)]);
        let by_black: Row = from_fn(|white| extrapolate(rank[white], file[white], both[white]));
        let given = given(black);
        // Whole rows of draws are common.
        let is_level = by_black == [0; 81];
        let is_drawn = || legal.0[black].into_iter().all(|white| given[white.index()] == 0);
        if is_level && coder.choose(&mut model.stays_drawn, is_drawn()) {
            keep(black, &by_black);
            continue;
        }
        let is_flat: [bool; 81] = from_fn(|white| rank[white] == file[white]);
        let (mut row, mut misses) = ([0; 81], [1; 81]);
        for white in 0..81 {
            let [rank, file, both] = EARLIER[white].map(usize::from);
            let by_white = extrapolate(row[rank], row[file], row[both]);
            let guess = if black == 0 { by_white } else { by_black[white] };
            let mut mark = guess;
            if legal.0[black].contains(Square::ALL[white]) {
                let mood = (3 * misses[rank] + misses[file]) * 3 + sign(by_white - guess);
                let mood = 2 * mood + usize::from(is_flat[white]);
                mark = model.code(coder, mood, [guess, by_white], given[white]);
            }
            (row[white], misses[white]) = (mark, sign(mark - guess));
        }
        keep(black, &row);
        rows[black] = row;
    }
}

/// For each square, those one rank before, one file before, and both. An edge has only one of them.
const EARLIER: [[u8; 3]; 81] = {
    let (mut earlier, mut index) = ([[0; 3]; 81], 1);
    while index < 81 {
        earlier[index as usize] = match (index / 9, index % 9) {
            (0, _) => [index - 1; 3],
            (_, 0) => [index - 9; 3],
            _ => [index - 1, index - 9, index - 10],
        };
        index += 1;
    }
    earlier
};

/// Completes a square of four values as a plane would, but no further than the two nearest go.
#[inline(always)]
fn extrapolate(rank: Mark, file: Mark, both: Mark) -> Mark {
    let guess = (rank + file - both).max(rank.min(file)).min(rank.max(file));
    // Wins and losses are far from zero, so this is the edge of a drawn region.
    if guess.abs() < 1_000 { 0 } else { guess }
}

/// 0, 1 or 2.
#[inline(always)]
fn sign(mark: Mark) -> usize {
    (mark.signum() + 1) as usize
}

/// Two earlier misses and the second guess may each be high, right or low; and the slope is flat or not.
const MOODS: usize = 3 * 3 * 3 * 2;
/// A larger miss is spelt out in binary.
const COUNTED_STEPS: usize = 8;

/// What a block has shown so far about how the guesses fail.
struct Model {
    stays_drawn: Odds,
    is_right: [Odds; MOODS],
    is_higher: [Odds; MOODS],
    /// These two are by the results of the two guesses.
    has_same_result: [Odds; 9],
    has_next_result: [Odds; 9],
    is_like_the_last: Odds,
    /// By the steps so far, and by whether the second guess lies further.
    ends_here: [[Odds; 3]; COUNTED_STEPS],
    is_longer: [Odds; 16],
    /// The latest loss, draw and win that was not guessed.
    last: [Mark; 3],
}

impl Model {
    const NEW: Self = Self {
        stays_drawn: Odds::EVEN,
        is_right: [Odds::EVEN; _],
        is_higher: [Odds::EVEN; _],
        has_same_result: [Odds::EVEN; _],
        has_next_result: [Odds::EVEN; _],
        is_like_the_last: Odds::EVEN,
        ends_here: [[Odds::EVEN; _]; _],
        is_longer: [Odds::EVEN; _],
        last: [-16_000, 0, 16_000],
    };

    #[inline(always)]
    fn code(
        &mut self,
        coder: &mut impl Coder,
        mood: usize,
        [guess, second]: [Mark; 2],
        mark: Mark,
    ) -> Mark {
        if coder.choose(&mut self.is_right[mood], mark == guess) {
            return guess;
        }
        let (results, mut base) = (3 * sign(guess) + sign(second), guess);
        if !coder.choose(&mut self.has_same_result[results], sign(mark) == sign(guess)) {
            let next = (sign(guess) + 1) % 3;
            let is_next = coder.choose(&mut self.has_next_result[results], sign(mark) == next);
            let result = if is_next { next } else { (next + 1) % 3 };
            base = if sign(second) == result { second } else { self.last[result] };
            if base == 0 || coder.choose(&mut self.is_like_the_last, mark == base) {
                return base;
            }
        }
        let way = if coder.choose(&mut self.is_higher[mood], mark > base) { 1 } else { -1 };
        let steps = self.code_steps(coder, way * (second - base), way * (mark - base));
        let mark = Mark::from((base + way * steps) as i16);
        self.last[sign(mark)] = mark;
        mark
    }

    /// Codes a number from 1 up.
    #[inline(always)]
    fn code_steps(&mut self, coder: &mut impl Coder, expected: Mark, steps: Mark) -> Mark {
        for (odds, count) in self.ends_here.iter_mut().zip(1..) {
            if coder.choose(&mut odds[sign(expected - count)], steps == count) {
                return count;
            }
        }
        let (rest, mut bits) = (steps - COUNTED_STEPS as Mark, 0);
        while bits < 16 && coder.choose(&mut self.is_longer[bits], rest >> bits > 1) {
            bits += 1;
        }
        let add_bit = |high: Mark, bit| {
            2 * high + Mark::from(coder.choose(&mut { Odds::EVEN }, rest >> bit & 1 == 1))
        };
        COUNTED_STEPS as Mark + (0..bits).rev().fold(1, add_bit)
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::Bitboard;

    use super::*;

    #[test]
    fn any_values_come_back_as_they_were_and_any_bytes_unpack() {
        let mut rng = fastrand::Rng::with_seed(1);
        for longest in [1, 9, 300, 31_000].repeat(10) {
            let (legal, step) =
                (Cells(from_fn(|_| Bitboard::from_bits(rng.u128(..)))), rng.u16(1..=2));
            let mut slab = slab::filled(Value::NONE);
            for value in slab.as_flattened_mut() {
                let plies = rng.u16(..=longest) / step * step;
                *value = [Value::win(plies + 1), Value::DRAW, Value::loss(plies)][rng.usize(..3)];
            }
            legal.complement().mark(&mut slab, Value::NONE);
            let mut block = pack(&slab, &legal);
            assert!(unpack(&block, &legal) == slab, "{longest} {step}");
            rng.shuffle(&mut block);
            assert!(unpack(&block, &legal) != slab);
        }
    }
}
