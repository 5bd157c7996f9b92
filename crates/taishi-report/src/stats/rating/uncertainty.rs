//! How far luck may have moved each fitted strength.
//!
//! With C as the inverse of the information matrix, one more point for player a against player b moves the strength
//! of player i by C\[a\]\[i\] − C\[b\]\[i\]. Pairings are independent, so a strength's variance is the sum, over the pairings,
//! of that effect squared times the variance of the pairing's points. Statisticians call this the sandwich estimator.
//!
//! A game that is won or lost has the variance p (1 − p). Draws lower it, and so does playing each opening with both
//! colours. The *dispersion* is the ratio of the true variance to p (1 − p), and is measured from the results.

use super::Pairing;
use super::fit::add_scaled;

/// A guess at a dispersion counts for as much as four even samples, whose p (1 − p) add up to 1.
const WEIGHT_OF_A_GUESS: f64 = 1.0;

/// How far some samples lie from their expected scores, as sums of squares.
#[derive(Clone, Copy)]
struct Scatter {
    observed: f64,
    /// What the sum would be with a dispersion of 1.
    without_draws: f64,
}

impl Scatter {
    fn of(pairing: &Pairing, strengths: &[f64], inverse: &[Vec<f64>]) -> Self {
        let [a, b] = pairing.players;
        let samples = pairing.samples as f64;
        let misfit = pairing.score - pairing.expected_score(strengths);
        // The fit has bent towards these results, which hides up to one sample's worth of their scatter.
        let leverage =
            pairing.information(strengths) * (inverse[a][a] + inverse[b][b] - 2.0 * inverse[a][b]);
        Self {
            observed: samples * (pairing.variance + misfit * misfit),
            without_draws: (samples - leverage).max(0.0) * pairing.slope(strengths),
        }
    }

    /// The dispersion, which starts at a `guess` and moves to the observed one as samples are added. A few samples
    /// that went alike thus do not make a certainty.
    fn dispersion(self, guess: f64) -> f64 {
        (self.observed + WEIGHT_OF_A_GUESS * guess) / (self.without_draws + WEIGHT_OF_A_GUESS)
    }
}

/// The variance of each player's distance from the group's average strength.
pub(super) fn variances(strengths: &[f64], pairings: &[Pairing]) -> Vec<f64> {
    let inverse = inverse_information(strengths, pairings);
    let scatters: Vec<_> =
        pairings.iter().map(|pairing| Scatter::of(pairing, strengths, &inverse)).collect();
    let whole_group = Scatter {
        observed: scatters.iter().map(|scatter| scatter.observed).sum(),
        without_draws: scatters.iter().map(|scatter| scatter.without_draws).sum(),
    };
    let usual_dispersion = whole_group.dispersion(1.0);

    let mut variances = vec![0.0; strengths.len()];
    for (pairing, scatter) in pairings.iter().zip(scatters) {
        let sample_variance = scatter.dispersion(usual_dispersion) * pairing.slope(strengths);
        let points_variance =
            (pairing.games as f64).powi(2) * sample_variance / pairing.samples as f64;
        let [a, b] = pairing.players;
        let effects = inverse[a].iter().zip(&inverse[b]).map(|(of_a, of_b)| of_a - of_b);
        for (variance, effect) in variances.iter_mut().zip(effects) {
            *variance += points_variance * effect * effect;
        }
    }
    variances
}

/// The inverse of the information matrix, for strengths whose average is held at 0.
fn inverse_information(strengths: &[f64], pairings: &[Pairing]) -> Vec<Vec<f64>> {
    // The games say nothing of the average strength, so H itself has no inverse. Adding a constant to all its
    // entries fixes the average. That adds a constant to all the entries of the inverse, and differences cancel it.
    let size = strengths.len();
    let mut matrix = vec![vec![1.0 / size as f64; size]; size];
    for pairing in pairings {
        let [a, b] = pairing.players;
        let weight = pairing.information(strengths);
        matrix[a][a] += weight;
        matrix[b][b] += weight;
        matrix[a][b] -= weight;
        matrix[b][a] -= weight;
    }
    invert(&mut matrix);
    matrix
}

/// Inverts a matrix in place by Gauss–Jordan elimination. It must be positive definite, so that no pivot is 0.
fn invert(matrix: &mut [Vec<f64>]) {
    for pivot in 0..matrix.len() {
        // Each step turns the pivot's column into a column of the identity, so the inverse can take its place.
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<_> = matrix[pivot].iter().map(|entry| entry / divisor).collect();
        for row in matrix.iter_mut() {
            let factor = std::mem::take(&mut row[pivot]);
            add_scaled(row, -factor, &pivot_row);
        }
        matrix[pivot] = pivot_row;
    }
}
