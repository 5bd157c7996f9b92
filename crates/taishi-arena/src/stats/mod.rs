//! Statistics on pairs of games. The two games of an opening are not independent, so the pair is
//! the unit.

mod elo;
mod sprt;

pub(crate) use elo::Rating;
pub use sprt::{EloModel, Sprt};

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub(crate) type Pentanomial = [u64; 5];

/// Those scores as parts of the two points at stake.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The mean and the variance of the score, given a weight for each outcome.
fn moments(weights: [f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        weights.iter().zip(SCORES).map(|(weight, score)| weight * of(score)).sum::<f64>() / total
    };
    let mean = average(&|score| score);
    (mean, average(&|score| (score - mean).powi(2)))
}
