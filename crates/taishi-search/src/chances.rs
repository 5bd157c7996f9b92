//! What a score is worth: the chances of a win, a draw and a loss.
//!
//! The chance of a win is logistic((score - midpoint) / spread), and a loss is the other side's
//! win. The midpoint and the spread depend on the number of pieces left. They also depend on the
//! players' [`Skill`] level, because weaker players lose a lead more often. `scripts/adopt.py`
//! fits both, and writes the tables below.

use crate::{Score, Skill};

/// The midpoints and spreads are fitted at these skill levels and piece counts, and are
/// interpolated in between.
const LEVELS: [u32; 5] = [2, 6, 10, 14, 20];
const PIECES: [u32; 4] = [5, 10, 24, 42];

/// The score at which a win has even chances. There is a row for each level, and a column for each count of pieces.
const MIDPOINTS: [[f64; 4]; 5] = [
    [136.0, 10.0, 10.0, 10.0],
    [248.0, 184.0, 32.0, 22.0],
    [198.0, 212.0, 84.0, 64.0],
    [246.0, 190.0, 76.0, 74.0],
    [164.0, 106.0, 88.0, 62.0],
];
/// The number of extra points that multiplies the odds of a win by e. There is a row for each
/// level, and a column for each count of pieces.
const SPREADS: [[f64; 4]; 5] = [
    [114.0, 294.0, 344.0, 486.0],
    [66.0, 124.0, 374.0, 264.0],
    [64.0, 92.0, 244.0, 188.0],
    [68.0, 64.0, 148.0, 178.0],
    [22.0, 26.0, 52.0, 52.0],
];

/// The value `at` a point, on the straight line between the `values` at the nearest two `knots`. Beyond
/// the first or the last knot, it is the value at that knot.
fn interpolate<const N: usize>(knots: [u32; N], values: [f64; N], at: u32) -> f64 {
    let next = knots.partition_point(|&knot| knot < at).clamp(1, N - 1);
    let low = knots[next - 1];
    let high = knots[next];
    let fraction = f64::from(at.clamp(low, high) - low) / f64::from(high - low);
    values[next - 1] + fraction * (values[next] - values[next - 1])
}

/// Interpolates in a table of fitted numbers, first along each row and then between the rows.
fn fitted(table: [[f64; 4]; 5], pieces: u32, level: Skill) -> f64 {
    let at_each_level = table.map(|row| interpolate(PIECES, row, pieces));
    interpolate(LEVELS, at_each_level, level.level().into())
}

/// The chances of a win, a draw and a loss, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Wdl {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
}

/// A `Wdl` is serialised as `[win, draw, loss]`.
impl serde::Serialize for Wdl {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.win, self.draw, self.loss].serialize(serializer)
    }
}

impl Wdl {
    /// The chances when the result is known: a win if the score is above 0, a draw at 0, and a loss below.
    pub fn certain(score: Score) -> Self {
        match score.value() {
            1.. => Self { win: 1000, draw: 0, loss: 0 },
            0 => Self { win: 0, draw: 1000, loss: 0 },
            ..0 => Self { win: 0, draw: 0, loss: 1000 },
        }
    }

    /// The expected result, from 0 to 1, with a draw as a half.
    pub fn expectation(self) -> f64 {
        f64::from(2 * self.win + self.draw) / 2000.0
    }

    /// The chances for a `score`, when `pieces` pieces are left and both players are of this
    /// `level`.
    pub fn of(score: Score, pieces: u32, level: Skill) -> Wdl {
        let midpoint = fitted(MIDPOINTS, pieces, level);
        let spread = fitted(SPREADS, pieces, level);
        let win_chance =
            |lead: f64| (1000.0 / (1.0 + ((midpoint - lead) / spread).exp())).round() as u32;
        let win = win_chance(score.value().into());
        let loss = win_chance(-f64::from(score.value())).min(1000 - win);
        Self { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_symmetric_and_rise_with_the_score_at_any_material_and_level() {
        for pieces in 0..=42 {
            for level in (1..=20).map(Skill::new) {
                let all: Vec<_> = (-300..=300)
                    .map(|score| Wdl::of(Score::Cp(5 * score), pieces, level))
                    .collect();
                assert!(
                    all.iter().zip(all.iter().rev()).all(|(ours, theirs)| ours.win == theirs.loss)
                );
                assert!(all.is_sorted_by_key(|wdl| wdl.win));
                assert_eq!(Wdl::of(Score::Mate(99), pieces, level).win, 1000);
            }
        }
    }

    #[test]
    fn the_curve_passes_through_its_fitted_points() {
        for (level, midpoints) in LEVELS.into_iter().zip(MIDPOINTS) {
            for (pieces, midpoint) in PIECES.into_iter().zip(midpoints) {
                assert_eq!(
                    Wdl::of(Score::Cp(midpoint as i32), pieces, Skill::new(level.into())).win,
                    500
                );
            }
        }
        let draws_when_even = |pieces| Wdl::of(Score::Cp(0), pieces, Skill::MAX).draw;
        assert!(draws_when_even(4) > draws_when_even(42) + 200);
    }
}
