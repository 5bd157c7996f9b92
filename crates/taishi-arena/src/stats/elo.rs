//! The rating difference that a match shows, with its interval.

use serde::Serialize;
use taishi_report::stats::{elo, score_interval};

use super::{Pentanomial, mean_and_variance};

/// A rating difference with its 95% interval. A value that is infinite is null in JSON.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Difference {
    pub(crate) elo: f64,
    /// Half the width of the interval.
    pub(crate) elo_error: f64,
    pub(crate) elo_interval: [f64; 2],
}

impl Difference {
    /// The difference that a `score` stands for. The score counts every game, even one whose twin is still to come,
    /// but the interval comes from whole `rounds`. A round that exactly repeats another adds no evidence, so
    /// the width of the interval depends only on the number of `distinct` rounds.
    pub(crate) fn of(score: f64, rounds: Pentanomial, distinct: u64) -> Self {
        if distinct == 0 {
            return Self { elo: f64::NAN, elo_error: f64::NAN, elo_interval: [f64::NAN; 2] };
        }
        let (_, variance) = mean_and_variance(rounds.map(|count| count as f64));
        let [low, high] = score_interval(score, variance, distinct).map(elo);
        Self { elo: elo(score), elo_error: (high - low) / 2.0, elo_interval: [low, high] }
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [low, high] = self.elo_interval;
        if self.elo.is_nan() {
            f.write_str("unknown")
        } else if self.elo.is_finite() && self.elo_error.is_finite() {
            write!(f, "{:+.1} ± {:.1}", self.elo, self.elo_error)
        } else {
            write!(f, "{:+.1} ({low:+.0} to {high:+.0})", self.elo)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_pairs(pairs: Pentanomial, distinct: u64) -> Difference {
        let (score, _) = mean_and_variance(pairs.map(|count| count as f64));
        Difference::of(score, pairs, distinct)
    }

    /// Output of fastchess, as posted in Disservin/fastchess#807, lynx-chess/Lynx#1899 and
    /// brunocodutra/cinder#727.
    #[test]
    fn published_results_are_reproduced() {
        for (pairs, expected) in [
            ([30, 6, 18, 0, 6], "-168.40 73.37"),
            ([235, 1384, 2521, 1341, 239], "-1.06 4.05"),
            ([50, 287, 610, 387, 73], "18.04 8.23"),
        ] {
            let Difference { elo, elo_error, .. } = of_pairs(pairs, pairs.iter().sum());
            assert_eq!(format!("{elo:.2} {elo_error:.2}"), expected);
        }
    }

    #[test]
    fn pairs_that_are_all_alike_leave_a_wide_interval() {
        assert_eq!(of_pairs([0, 0, 2, 0, 0], 2).to_string(), "+0.0 ± 426.5");
        assert_eq!(of_pairs([0, 0, 0, 0, 50], 50).to_string(), "+inf (+446 to +inf)");
        let error_with = |distinct| of_pairs([0, 30, 40, 30, 0], distinct).elo_error;
        assert!(error_with(3) > 5.0 * error_with(100));
    }
}
