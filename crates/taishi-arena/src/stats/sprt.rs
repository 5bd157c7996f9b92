//! The generalised sequential probability ratio test, as Michel Van den Bergh derived it for
//! Fishtest. Games are played in rounds, which have up to five possible scores. For each hypothesis, the test finds the
//! distribution of those scores that best fits the results, among the distributions with the hypothesis's Elo.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use super::{Pentanomial, PerOutcome, SCORES, mean_and_variance, weighted_sum};

const DEFAULT_ERROR_RATE: f64 = 0.05;
/// This stands in for the count of an outcome that has not occurred, which keeps the fit solvable.
const UNSEEN_COUNT: f64 = 1e-3;
/// After this many halvings, an interval is smaller than the precision of an `f64`.
const BISECTION_STEPS: usize = 60;
/// The fit to a normalised Elo settles within this many steps.
const FITTING_STEPS: usize = 10;

/// What the Elo of a hypothesis is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// Ordinary Elo.
    Logistic,
    /// The score's distance from 50%, in units of its standard deviation. Fishtest and fastchess
    /// use this model.
    Normalized,
}

impl EloModel {
    /// The largest difference that a hypothesis may state.
    fn max_elo(self) -> f64 {
        match self {
            Self::Logistic => 1000.0,
            Self::Normalized => 200.0,
        }
    }
}

/// A test of whether the first engine is `elo0` or `elo1` stronger than the second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The difference under the hypothesis H0.
    pub(crate) elo0: f64,
    /// The difference under the hypothesis H1.
    pub(crate) elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    beta: f64,
    model: EloModel,
}

/// Why a test cannot be run.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SprtError {
    /// The numbers cannot be read, or are out of range.
    #[error(
        "--sprt needs ELO0,ELO1 with ELO0 below ELO1, both within ±1000 (±200 if normalized), and error rates between 0 and 0.5"
    )]
    BadNumbers,
    /// The match does not have exactly two engines.
    #[error("--sprt compares exactly two engines")]
    NotTwoEngines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// Reads and checks `ELO0,ELO1[,ALPHA,BETA]`, for a match between `engine_count` engines.
    pub fn parse(text: &str, model: EloModel, engine_count: usize) -> Result<Self, SprtError> {
        let numbers: Result<Vec<f64>, _> =
            text.split(',').map(|word| word.trim().parse()).collect();
        let sprt = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => {
                Self { elo0, elo1, alpha: DEFAULT_ERROR_RATE, beta: DEFAULT_ERROR_RATE, model }
            }
            Ok(&[elo0, elo1, alpha, beta]) => Self { elo0, elo1, alpha, beta, model },
            _ => return Err(SprtError::BadNumbers),
        };
        if !sprt.has_usable_numbers() {
            return Err(SprtError::BadNumbers);
        }
        if engine_count != 2 {
            return Err(SprtError::NotTwoEngines);
        }
        Ok(sprt)
    }

    fn has_usable_numbers(&self) -> bool {
        let max_elo = self.model.max_elo();
        let is_error_rate = |rate: f64| 0.0 < rate && rate < 0.5;
        -max_elo <= self.elo0
            && self.elo0 < self.elo1
            && self.elo1 <= max_elo
            && is_error_rate(self.alpha)
            && is_error_rate(self.beta)
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted: ln(β / (1 − α)) and ln((1 − β) / α).
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio, Σ count × ln(chance under H1 / chance under H0), over the five outcomes.
    pub(crate) fn llr(&self, rounds: Pentanomial, games_per_round: u64) -> f64 {
        let counts = rounds.map(|count| (count as f64).max(UNSEEN_COUNT));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let under_h0 = self.fit(observed, self.elo0, games_per_round);
        let under_h1 = self.fit(observed, self.elo1, games_per_round);
        let log_ratios =
            std::array::from_fn(|outcome| (under_h1[outcome] / under_h0[outcome]).ln());
        weighted_sum(counts, log_ratios)
    }

    /// The hypothesis that these rounds accept, if they are enough to decide.
    pub(crate) fn verdict(&self, rounds: Pentanomial, games_per_round: u64) -> Option<Hypothesis> {
        let llr = self.llr(rounds, games_per_round);
        let [lower, upper] = self.bounds();
        if llr >= upper {
            Some(Hypothesis::H1)
        } else if llr <= lower {
            Some(Hypothesis::H0)
        } else {
            None
        }
    }

    /// The distribution with this Elo under which the `observed` frequencies are likeliest.
    fn fit(&self, observed: PerOutcome, elo: f64, games_per_round: u64) -> PerOutcome {
        match self.model {
            EloModel::Logistic => fit_logistic(observed, elo),
            EloModel::Normalized => fit_normalized(observed, elo, games_per_round),
        }
    }
}

/// The constraint is that the mean score is 1 / (1 + 10^(−elo / 400)).
fn fit_logistic(observed: PerOutcome, elo: f64) -> PerOutcome {
    let expected_score = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    fit_with_zero_mean(observed, SCORES.map(|score| score - expected_score))
}

/// The constraint is that (mean − ½) / σ = t, where t = elo × √(games per round) × ln 10 / 800. The deviation σ
/// depends on the distribution that is sought, so each step makes the constraint linear around the last answer.
fn fit_normalized(observed: PerOutcome, elo: f64, games_per_round: u64) -> PerOutcome {
    let t_value = elo * (games_per_round as f64).sqrt() * LN_10 / 800.0;
    let mut fitted = [0.2; 5];
    for _ in 0..FITTING_STEPS {
        let (mean, variance) = mean_and_variance(fitted);
        // Near the last step's σ₀, σ ≈ σ₀ × (1 + mean of z²) / 2. So these terms average zero when mean − ½ = t × σ.
        let terms = SCORES.map(|score| {
            let squared_z_score = (score - mean).powi(2) / variance;
            score - 0.5 - t_value * variance.sqrt() * (1.0 + squared_z_score) / 2.0
        });
        fitted = fit_with_zero_mean(observed, terms);
    }
    fitted
}

/// The likeliest distribution, given the `observed` one, under which `terms` average zero.
///
/// Each chance is observed / (1 + λ × term), for a Lagrange multiplier λ. The average falls as λ grows, so
/// bisection finds λ, among the values that keep every chance positive.
fn fit_with_zero_mean(observed: PerOutcome, terms: PerOutcome) -> PerOutcome {
    let chances_for = |multiplier: f64| -> PerOutcome {
        std::array::from_fn(|outcome| observed[outcome] / (1.0 + multiplier * terms[outcome]))
    };
    // The tiny starting values keep both ends finite when all the terms have one sign.
    let largest_term = terms.into_iter().fold(1e-9, f64::max);
    let smallest_term = terms.into_iter().fold(-1e-9, f64::min);
    let mut low = -1.0 / largest_term;
    let mut high = -1.0 / smallest_term;
    for _ in 0..BISECTION_STEPS {
        let middle = f64::midpoint(low, high);
        if weighted_sum(chances_for(middle), terms) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    chances_for(f64::midpoint(low, high))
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
            |elo0, elo1, model, pairs| format!("{:.2}", test_of(elo0, elo1, model).llr(pairs, 2));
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
        // A single game has three outcomes. Moving weight from a loss to a win raises the mean by all that weight.
        let even_games = [0.3, 0.0, 0.4, 0.0, 0.3];
        let stronger_games = [0.3 - shift / 2.0, 0.0, 0.4, 0.0, 0.3 + shift / 2.0];
        for (chances, games_per_round, truth) in [
            (even, 2, Hypothesis::H0),
            (stronger, 2, Hypothesis::H1),
            (even_games, 1, Hypothesis::H0),
            (stronger_games, 1, Hypothesis::H1),
        ] {
            let verdicts = (0..RUNS).map(|_| simulate(&sprt, chances, games_per_round, &mut rng));
            let errors = verdicts.filter(|&verdict| verdict != truth).count();
            println!("{truth:?}: {errors} errors in {RUNS}");
            assert!((25..=65).contains(&errors), "{errors} errors");
        }
    }

    #[test]
    fn independent_games_are_the_same_evidence_singly_as_in_pairs() {
        // Games are lost, drawn and won with the chances 0.29, 0.4 and 0.31. These are 10,000 pairs of such games.
        let games = [5800, 0, 8000, 0, 6200];
        let pairs = [841, 2320, 3398, 2480, 961];
        for model in [EloModel::Logistic, EloModel::Normalized] {
            let sprt = test_of(0.0, 5.0, model);
            let ratio = sprt.llr(games, 1) / sprt.llr(pairs, 2);
            assert!((ratio - 1.0).abs() < 0.01, "{model:?}: {ratio}");
        }
    }

    /// Draws rounds with these chances until the test is decided.
    fn simulate(
        sprt: &Sprt,
        chances: PerOutcome,
        games_per_round: u64,
        rng: &mut fastrand::Rng,
    ) -> Hypothesis {
        let mut rounds = [0; 5];
        loop {
            let mut luck = rng.f64();
            let mut outcome = 0;
            while outcome < 4 && luck > chances[outcome] {
                luck -= chances[outcome];
                outcome += 1;
            }
            rounds[outcome] += 1;
            if let Some(verdict) = sprt.verdict(rounds, games_per_round) {
                return verdict;
            }
        }
    }

    #[test]
    fn settings_that_make_no_test_are_refused() {
        let logistic = |text| Sprt::parse(text, EloModel::Logistic, 2);
        assert_eq!(logistic("-5, 300"), Ok(test_of(-5.0, 300.0, EloModel::Logistic)));
        for text in
            ["", "5", "5,0", "0,0", "0,1001", "0,NaN", "0,5,0.1", "0,5,0,0.1", "0,5,0.1,0.5"]
        {
            assert_eq!(logistic(text), Err(SprtError::BadNumbers), "{text}");
        }
        assert_eq!(Sprt::parse("0,300", EloModel::Normalized, 2), Err(SprtError::BadNumbers));
        assert_eq!(Sprt::parse("0,5", EloModel::Logistic, 3), Err(SprtError::NotTwoEngines));
    }
}
