//! The likeliest strengths of one group's players, by Newton's method.
//!
//! A player's *surplus* is its points less those that the strengths expect of it, and is the gradient of the
//! log-likelihood. The *information matrix* H says how the expected points change with the strengths. Each of Newton's
//! steps solves H × step = surplus. Updating one player at a time would be simpler, but in a chain of n players that
//! takes some n² sweeps to carry a change from end to end.

use super::Pairing;

/// A fit takes about ten steps, and a few dozen if its scores are extreme.
const MOST_NEWTON_STEPS: usize = 200;
/// The fit is done once a step changes no pairing's difference by this much, which is about 0.0002 Elo.
const SETTLED: f64 = 1e-6;
/// A step is solved once its squared residual has shrunk by this factor.
const SOLVED: f64 = 1e-12;
/// This floor under p (1 − p) keeps H invertible where a pairing's players are thousands of Elo apart.
const LEAST_SLOPE: f64 = 1e-9;

impl Pairing {
    /// The first player's value less the second's.
    fn difference(&self, values: &[f64]) -> f64 {
        let [first, second] = self.players;
        values[first] - values[second]
    }

    /// Adds an amount to the first player's total, and takes it from the second's.
    fn transfer(&self, amount: f64, totals: &mut [f64]) {
        let [first, second] = self.players;
        totals[first] += amount;
        totals[second] -= amount;
    }

    /// The first player's expected score, p = 1 / (1 + e^−difference).
    pub(super) fn expected_score(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (-self.difference(strengths)).exp())
    }

    /// How fast the expected score grows with the difference in strength: p (1 − p).
    pub(super) fn slope(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected_score(strengths);
        (expected * (1.0 - expected)).max(LEAST_SLOPE)
    }

    /// The pairing's weight in H. It is added on the diagonal for both players, and subtracted where they cross.
    pub(super) fn information(&self, strengths: &[f64]) -> f64 {
        self.games as f64 * self.slope(strengths)
    }
}

/// The strengths, with an average of 0, under which no player has a surplus.
pub(super) fn likeliest_strengths(player_count: usize, pairings: &[Pairing]) -> Vec<f64> {
    let mut strengths = vec![0.0; player_count];
    for _ in 0..MOST_NEWTON_STEPS {
        let step = newton_step(&strengths, pairings);
        let changes = pairings.iter().map(|pairing| pairing.difference(&step).abs());
        let largest_change = changes.fold(f64::MIN_POSITIVE, f64::max);
        // A whole step can overshoot. When a difference changes by δ, its slope changes by a factor of at most e^δ,
        // and it follows that ln(1 + δ) / δ of the step always raises the likelihood.
        add_scaled(&mut strengths, largest_change.ln_1p() / largest_change, &step);
        if largest_change < SETTLED {
            break;
        }
    }
    let average = strengths.iter().sum::<f64>() / player_count as f64;
    strengths.iter().map(|strength| strength - average).collect()
}

/// Solves H × step = surplus by conjugate gradients, which need only the pairings and never the whole of H.
fn newton_step(strengths: &[f64], pairings: &[Pairing]) -> Vec<f64> {
    let player_count = strengths.len();
    let weights: Vec<_> = pairings.iter().map(|pairing| pairing.information(strengths)).collect();
    let mut residual = vec![0.0; player_count];
    let mut diagonal = vec![0.0; player_count];
    for (pairing, weight) in pairings.iter().zip(&weights) {
        let surplus = pairing.games as f64 * (pairing.score - pairing.expected_score(strengths));
        pairing.transfer(surplus, &mut residual);
        for player in pairing.players {
            diagonal[player] += weight;
        }
    }
    // Only differences matter, so one player is held still. The others' residuals are divided by the diagonal,
    // which is Jacobi's preconditioner.
    diagonal[0] = f64::INFINITY;
    let precondition = |residual: &[f64]| -> Vec<f64> {
        residual.iter().zip(&diagonal).map(|(residual, diagonal)| residual / diagonal).collect()
    };

    let mut step = vec![0.0; player_count];
    let mut direction = precondition(&residual);
    let mut squared_residual = dot(&residual, &direction);
    let small_enough = SOLVED * squared_residual;
    // Exact arithmetic would need one iteration for each player at most. Rounding can make it a few times as many.
    for _ in 0..10 * player_count {
        if squared_residual <= small_enough {
            break;
        }
        let mut h_times_direction = vec![0.0; player_count];
        for (pairing, weight) in pairings.iter().zip(&weights) {
            pairing.transfer(weight * pairing.difference(&direction), &mut h_times_direction);
        }
        let distance = squared_residual / dot(&direction, &h_times_direction);
        add_scaled(&mut step, distance, &direction);
        add_scaled(&mut residual, -distance, &h_times_direction);

        let mut next_direction = precondition(&residual);
        let next_squared_residual = dot(&residual, &next_direction);
        add_scaled(&mut next_direction, next_squared_residual / squared_residual, &direction);
        direction = next_direction;
        squared_residual = next_squared_residual;
    }
    step
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// totals += factor × values.
pub(super) fn add_scaled(totals: &mut [f64], factor: f64, values: &[f64]) {
    for (total, value) in totals.iter_mut().zip(values) {
        *total += factor * value;
    }
}
