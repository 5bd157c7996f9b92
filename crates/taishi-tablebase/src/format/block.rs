//! Packing a slab into a block of a few hundred bytes, by predictive coding as for an image.
//!
//! Moving a king by one square changes the distance to the end only a little. So each value is
//! predicted from the values with a king on a neighbouring square, and only the errors cost bits.
//! Illegal positions cost no bits.

use std::array::from_fn;

use taishi_core::{Bitboard, Square};

use crate::Value;
use crate::format::coder::{Coder, Decoder, Encoder, Probability};
use crate::index::position_set::PositionSet;
use crate::index::slab::{self, Slab};

/// A value as a block codes it. A symbol is far above zero for a win, far below for a loss, and 0
/// for a draw.
type Symbol = i32;
/// The symbols for one square of Black's king, by the square of White's.
type Row = [Symbol; 81];

const ALL_DRAWN: Row = [0; 81];
/// Every win and loss is further from zero than this.
const MIN_DECISIVE: Symbol = 1_000;

pub(crate) fn pack(slab: &Slab, legal: &PositionSet) -> Vec<u8> {
    // A win takes an odd number of plies and a loss an even one, so the lowest bit need not be
    // stored. Only under the bare-king rule can a game end on the loser's move.
    let has_usual_parity = |value: &Value| (value.0 & 1 == 1) == value.is_win();
    // This is a fold because a fold vectorises. `all` does not, since it must be able to stop
    // early.
    let is_halved =
        slab.as_flattened().iter().fold(true, |all, value| all & has_usual_parity(value));
    let to_symbol = |value: Value| Symbol::from(value.0) >> u8::from(is_halved);

    let mut encoder = Encoder::new();
    encoder.code_raw(is_halved);
    code_slab(&mut encoder, legal, |black| slab[black].map(to_symbol), |_, _| ());
    encoder.finish()
}

pub(crate) fn unpack(block: &[u8], legal: &PositionSet) -> Box<Slab> {
    let mut decoder = Decoder::new(block);
    let is_halved = decoder.code_raw(false);
    let to_value = |symbol: Symbol| {
        let whole = if is_halved { 2 * symbol + Symbol::from(symbol > 0) } else { symbol };
        Value(whole as i16)
    };

    let mut slab = slab::filled(Value::NONE);
    code_slab(&mut decoder, legal, |_| ALL_DRAWN, |black, row| slab[black] = row.map(to_value));
    legal.complement().assign(&mut slab, Value::NONE);
    slab
}

/// Codes a row for each square of Black's king. An encoder takes each row from `input`. A decoder
/// ignores `input`, and hands the row that it has read to `output`.
#[inline(always)]
fn code_slab(
    coder: &mut impl Coder,
    legal: &PositionSet,
    input: impl Fn(usize) -> Row,
    mut output: impl FnMut(usize, &Row),
) {
    let mut model = Model::NEW;
    let mut rows = vec![ALL_DRAWN; 81];
    for black in 0..81 {
        // The main prediction of each value comes from the rows with Black's king one step away.
        let [by_rank, by_file, by_both] =
            NEIGHBOURS[black].map(|square| &rows[usize::from(square)]);
        let predicted: Row =
            from_fn(|white| predict(by_rank[white], by_file[white], by_both[white]));
        let actual = input(black);

        // Whole rows of draws are common. So if the whole row is predicted to be drawn, one bit
        // says whether that prediction is right.
        let legal_whites = legal.rows[black];
        let is_drawn = || legal_whites.into_iter().all(|white| actual[white.index()] == 0);
        if predicted == ALL_DRAWN && coder.code(&mut model.row_is_drawn, is_drawn()) {
            output(black, &ALL_DRAWN);
            continue;
        }

        let is_flat = from_fn(|white| by_rank[white] == by_file[white]);
        let prediction = RowPrediction { symbols: &predicted, is_flat, is_first_row: black == 0 };
        let row = model.code_row(coder, &prediction, legal_whites, &actual);
        output(black, &row);
        rows[black] = row;
    }
}

/// For each square, three neighbours that are coded before it: one rank back, one file back, and
/// both. A square on an edge has only one such neighbour, which then stands for all three.
const NEIGHBOURS: [[u8; 3]; 81] = {
    let mut neighbours = [[0; 3]; 81];
    let mut square = 1;
    while square < 81 {
        let (file, rank) = (square / 9, square % 9);
        neighbours[square as usize] = match (file, rank) {
            (0, _) => [square - 1; 3],
            (_, 0) => [square - 9; 3],
            _ => [square - 1, square - 9, square - 10],
        };
        square += 1;
    }
    neighbours
};

/// The median predictor of JPEG-LS. It assumes that the value and its three neighbours lie on a
/// plane, which gives `by_rank + by_file − by_both`. The prediction is then clamped between
/// `by_rank` and `by_file`.
#[inline(always)]
fn predict(by_rank: Symbol, by_file: Symbol, by_both: Symbol) -> Symbol {
    let on_plane = by_rank + by_file - by_both;
    let predicted = on_plane.max(by_rank.min(by_file)).min(by_rank.max(by_file));
    // A number near zero comes from a win and a loss that cancel, and is taken for a draw.
    if predicted.abs() < MIN_DECISIVE { 0 } else { predicted }
}

/// 0 for a negative number, 1 for zero, and 2 for a positive one. For a symbol, that is its result.
#[inline(always)]
fn sign_index(number: Symbol) -> usize {
    (number.signum() + 1) as usize
}

/// What the earlier rows say about the next one.
struct RowPrediction<'a> {
    symbols: &'a Row,
    /// Where the two nearest rows agree, which makes the prediction surer.
    is_flat: [bool; 81],
    /// The first row has no earlier ones, and is predicted from its own values alone.
    is_first_row: bool,
}

/// Two predictions of one symbol.
#[derive(Clone, Copy)]
struct Prediction {
    /// The prediction that the symbol is coded against.
    main: Symbol,
    /// The prediction from the squares next to White's king, which hints at the error of the main
    /// prediction.
    second: Symbol,
}

/// A symbol's context has the signs of the errors at two neighbouring squares, the sign of the
/// difference between its two predictions, and whether the earlier rows are flat there.
const CONTEXTS: usize = 3 * 3 * 3 * 2;
/// An error of up to this size is coded in unary, and the rest of a larger one in Elias gamma code.
const MAX_UNARY: usize = 8;
const MAX_ERROR_BITS: usize = 16;

/// The adaptive probabilities with which one block is coded. They learn how the predictions fail in
/// that block.
struct Model {
    row_is_drawn: Probability,
    /// Whether the main prediction is exact, for each context.
    is_exact: [Probability; CONTEXTS],
    /// Whether the symbol is higher than the estimate, for each context.
    is_higher: [Probability; CONTEXTS],
    /// Whether the symbol has the predicted result (win, draw or loss). The index combines the
    /// results of the two predictions.
    has_predicted_result: [Probability; 3 * 3],
    /// Whether a wrongly predicted result is the next one in the cycle loss, draw, win, loss. The
    /// index combines the results of the two predictions.
    has_next_result: [Probability; 3 * 3],
    /// Whether a symbol with an unexpected result equals the estimate for that result.
    equals_estimate: Probability,
    /// Whether the unary code of an error ends here. The first index is the count so far, and the
    /// second says whether the second prediction suggests a smaller, equal or larger error.
    unary_ends: [[Probability; 3]; MAX_UNARY],
    /// Whether an error in Elias gamma code has another bit, for each number of bits so far.
    has_more_bits: [Probability; MAX_ERROR_BITS],
    /// For each result, the latest symbol whose error had to be spelt out.
    latest: [Symbol; 3],
}

impl Model {
    const NEW: Self = Self {
        row_is_drawn: Probability::EVEN,
        is_exact: [Probability::EVEN; _],
        is_higher: [Probability::EVEN; _],
        has_predicted_result: [Probability::EVEN; _],
        has_next_result: [Probability::EVEN; _],
        equals_estimate: Probability::EVEN,
        unary_ends: [[Probability::EVEN; _]; _],
        has_more_bits: [Probability::EVEN; _],
        // These are the halved symbols of an immediate loss, a draw and an immediate win.
        latest: [-16_000, 0, 16_000],
    };

    /// Codes the legal positions of a row. An illegal position is given its prediction, so that its
    /// neighbours can still be predicted from it.
    #[inline(always)]
    fn code_row(
        &mut self,
        coder: &mut impl Coder,
        from_rows: &RowPrediction<'_>,
        legal_whites: Bitboard,
        actual: &Row,
    ) -> Row {
        let mut row = ALL_DRAWN;
        let mut error_signs = [sign_index(0); 81];
        for white in 0..81 {
            let [by_rank, by_file, by_both] = NEIGHBOURS[white].map(usize::from);
            let second = predict(row[by_rank], row[by_file], row[by_both]);
            let main = if from_rows.is_first_row { second } else { from_rows.symbols[white] };
            let symbol = if legal_whites.contains(Square::ALL[white]) {
                let nearby_errors = 3 * error_signs[by_rank] + error_signs[by_file];
                let signs = 3 * nearby_errors + sign_index(second - main);
                let context = 2 * signs + usize::from(from_rows.is_flat[white]);
                self.code_symbol(coder, context, Prediction { main, second }, actual[white])
            } else {
                main
            };
            row[white] = symbol;
            error_signs[white] = sign_index(symbol - main);
        }
        row
    }

    /// Codes one symbol as a series of yes-or-no questions. The first question usually settles it.
    #[inline(always)]
    fn code_symbol(
        &mut self,
        coder: &mut impl Coder,
        context: usize,
        Prediction { main, second }: Prediction,
        actual: Symbol,
    ) -> Symbol {
        // 1. Is the prediction exact?
        if coder.code(&mut self.is_exact[context], actual == main) {
            return main;
        }

        // 2. Is its result right? If not, which is it? The estimate is then a nearby symbol with
        //    that result, since the distance from a win to a loss would be costly to code.
        let mut estimate = main;
        let predicted_results = 3 * sign_index(main) + sign_index(second);
        let is_result_right = sign_index(actual) == sign_index(main);
        if !coder.code(&mut self.has_predicted_result[predicted_results], is_result_right) {
            let next = (sign_index(main) + 1) % 3;
            let is_next = coder
                .code(&mut self.has_next_result[predicted_results], sign_index(actual) == next);
            let result = if is_next { next } else { (next + 1) % 3 };
            estimate = if sign_index(second) == result { second } else { self.latest[result] };
            // A draw has no distance to code.
            if estimate == 0 || coder.code(&mut self.equals_estimate, actual == estimate) {
                return estimate;
            }
        }

        // 3. In which direction is the estimate wrong, and by how much?
        let is_higher = coder.code(&mut self.is_higher[context], actual > estimate);
        let direction = if is_higher { 1 } else { -1 };
        let hint = direction * (second - estimate);
        let error = self.code_error_size(coder, hint, direction * (actual - estimate));
        // The cast keeps the symbol in range even if the bytes are nonsense.
        let symbol = Symbol::from((estimate + direction * error) as i16);
        self.latest[sign_index(symbol)] = symbol;
        symbol
    }

    /// Codes a `size` of 1 or more. The `hint` is the size that the second prediction suggests.
    #[inline(always)]
    fn code_error_size(&mut self, coder: &mut impl Coder, hint: Symbol, size: Symbol) -> Symbol {
        for (ends, count) in self.unary_ends.iter_mut().zip(1..) {
            if coder.code(&mut ends[sign_index(hint - count)], size == count) {
                return count;
            }
        }
        // Elias gamma code: how many bits follow the leading 1, in unary, and then those bits.
        let excess = size - MAX_UNARY as Symbol;
        let mut bits = 0;
        while bits < MAX_ERROR_BITS && coder.code(&mut self.has_more_bits[bits], excess >> bits > 1)
        {
            bits += 1;
        }
        let mut number = 1;
        for bit in (0..bits).rev() {
            number = 2 * number + Symbol::from(coder.code_raw((excess >> bit) & 1 == 1));
        }
        MAX_UNARY as Symbol + number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_come_back_as_they_were_and_any_bytes_unpack() {
        let mut rng = fastrand::Rng::with_seed(1);
        for longest in [1, 9, 300, 31_000].repeat(10) {
            let legal = PositionSet { rows: from_fn(|_| Bitboard::from_bits(rng.u128(..))) };
            // With a step of 2, every value has the usual parity.
            let step = rng.u16(1..=2);
            let mut slab = slab::filled(Value::NONE);
            for value in slab.as_flattened_mut() {
                let plies = rng.u16(..=longest) / step * step;
                *value = [Value::win(plies + 1), Value::DRAW, Value::loss(plies)][rng.usize(..3)];
            }
            legal.complement().assign(&mut slab, Value::NONE);
            let mut block = pack(&slab, &legal);
            assert!(unpack(&block, &legal) == slab, "{longest} {step}");
            rng.shuffle(&mut block);
            assert!(unpack(&block, &legal) != slab);
        }
    }
}
