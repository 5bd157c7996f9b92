//! The generalised sequential probability ratio test, as Michel Van den Bergh derived it for
//! Fishtest: each hypothesis is the distribution that fits the pairs best while having its Elo.

use serde::{Deserialize, Serialize};

use super::{Pentanomial, SCORES, moments};

/// Stands in for the count of an outcome that has not occurred, which keeps the fit solvable.
const UNSEEN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// Ordinary Elo.
    Logistic,
    /// The score's distance from even in units of its spread, as Fishtest and fastchess use.
    Normalized,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: EloModel,
}

/// The likeliest distribution, given the `observed` one, under which `terms` average zero.
fn constrain(observed: [f64; 5], terms: [f64; 5]) -> [f64; 5] {
    let tilted = |multiplier: f64| {
        std::array::from_fn(|index| observed[index] / (1.0 + multiplier * terms[index]))
    };
    let (mut low, mut high) = (
        -1.0 / terms.into_iter().fold(1e-9, f64::max),
        -1.0 / terms.into_iter().fold(-1e-9, f64::min),
    );
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        let weights: [f64; 5] = tilted(middle);
        let average: f64 = weights.iter().zip(terms).map(|(weight, term)| weight * term).sum();
        *(if average > 0.0 { &mut low } else { &mut high }) = middle;
    }
    tilted(f64::midpoint(low, high))
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    fn fit(&self, observed: [f64; 5], elo: f64) -> [f64; 5] {
        if self.model == EloModel::Logistic {
            let expected = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            return constrain(observed, SCORES.map(|score| score - expected));
        }
        // This constraint involves the spread, so it is linearised and solved repeatedly.
        let distance = elo * std::f64::consts::SQRT_2 * std::f64::consts::LN_10 / 800.0;
        (0..10).fold([0.2; 5], |fitted, _| {
            let (mean, variance) = moments(fitted);
            let term = |score: f64| {
                score
                    - 0.5
                    - distance * variance.sqrt() * (1.0 + (score - mean).powi(2) / variance) / 2.0
            };
            constrain(observed, SCORES.map(term))
        })
    }

    pub(crate) fn llr(&self, pairs: Pentanomial) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(UNSEEN));
        let observed = counts.map(|count| count / counts.iter().sum::<f64>());
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.fit(observed, elo));
        (0..5).map(|index| counts[index] * (h1[index] / h0[index]).ln()).sum()
    }

    /// Whether H1 is accepted, once either is.
    pub(crate) fn verdict(&self, pairs: Pentanomial) -> Option<bool> {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        (llr <= lower || llr >= upper).then_some(llr >= upper)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_of(elo0: f64, elo1: f64, model: EloModel) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model }
    }

    /// Output of fastchess, as posted in lynx-chess/Lynx#1899 and brunocodutra/cinder#727.
    #[test]
    fn published_ratios_are_reproduced() {
        let llr =
            |elo0, elo1, model, pairs| format!("{:.2}", test_of(elo0, elo1, model).llr(pairs));
        assert_eq!(llr(-5.0, 0.0, EloModel::Logistic, [235, 1384, 2521, 1341, 239]), "1.69");
        assert_eq!(llr(0.0, 5.0, EloModel::Normalized, [50, 287, 610, 387, 73]), "2.97");
    }

    #[test]
    fn simulated_tests_err_about_one_time_in_twenty() {
        const RUNS: usize = 1000;
        let mut rng = fastrand::Rng::with_seed(1);
        let sprt = test_of(0.0, 25.0, EloModel::Logistic);
        let even = [0.08, 0.24, 0.36, 0.24, 0.08];
        // Moving weight from ½ to 1½ points raises the mean score by half that weight.
        let shift = 2.0 * (1.0 / (1.0 + 10_f64.powf(-25.0 / 400.0)) - 0.5);
        let stronger = [0.08, 0.24 - shift, 0.36, 0.24 + shift, 0.08];
        for (chances, truth) in [(even, false), (stronger, true)] {
            let mut run = || {
                let mut pairs = [0; 5];
                loop {
                    let mut luck = rng.f64();
                    let mut passes = |chance: &&f64| {
                        luck -= **chance;
                        luck > 0.0
                    };
                    pairs[chances[..4].iter().take_while(&mut passes).count()] += 1;
                    if let Some(verdict) = sprt.verdict(pairs) {
                        return verdict;
                    }
                }
            };
            let errors = (0..RUNS).filter(|_| run() != truth).count();
            println!("H{}: {errors} errors in {RUNS}", u8::from(truth));
            assert!((25..=65).contains(&errors), "{errors} errors");
        }
    }
}
