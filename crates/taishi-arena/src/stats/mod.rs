//! Statistics on rounds. The two games of an opening are not independent, so the pair is the unit. Where each
//! game has its own opening, the game is the unit.

mod elo;
mod sprt;

pub(crate) use elo::Difference;
pub(crate) use sprt::Hypothesis;
pub use sprt::{EloModel, Sprt, SprtError};

/// How many rounds scored 0, ¼, ½, ¾ and all of their points. A single game has only three of these outcomes.
pub(crate) type Pentanomial = [u64; 5];

/// A number for each of those five outcomes of a round.
type PerOutcome = [f64; 5];

/// The score of each outcome, as a share of the points at stake.
const SCORES: PerOutcome = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Σ weight × value, over the outcomes.
fn weighted_sum(weights: PerOutcome, values: PerOutcome) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// The mean and the variance of the score, given a weight for each outcome.
pub(crate) fn mean_and_variance(weights: PerOutcome) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let mean = weighted_sum(weights, SCORES) / total;
    let squared_deviations = SCORES.map(|score| (score - mean).powi(2));
    (mean, weighted_sum(weights, squared_deviations) / total)
}
