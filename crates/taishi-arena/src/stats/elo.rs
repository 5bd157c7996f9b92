use serde::Serialize;

use super::{Pentanomial, moments};

/// 95% of a normal distribution lies within this many standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// A rating difference with its 95% interval. A value that is infinite is null in JSON.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Rating {
    pub(crate) elo: f64,
    /// Half the width of the interval.
    pub(crate) elo_error: f64,
    pub(crate) elo_interval: [f64; 2],
}

impl Rating {
    pub(crate) fn of(pairs: Pentanomial) -> Self {
        let (mean, variance) = moments(pairs.map(|count| count as f64));
        let spread = Z_95 * (variance / pairs.iter().sum::<u64>() as f64).sqrt();
        let elo =
            |score: f64| 400.0 * (score.clamp(0.0, 1.0) / (1.0 - score.clamp(0.0, 1.0))).log10();
        let (low, high) = (elo(mean - spread), elo(mean + spread));
        Self { elo: elo(mean), elo_error: (high - low) / 2.0, elo_interval: [low, high] }
    }
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [low, high] = self.elo_interval;
        match (self.elo.is_finite(), self.elo_error.is_finite()) {
            (true, true) => write!(f, "{:+.1} ± {:.1}", self.elo, self.elo_error),
            (true, false) => write!(f, "{:+.1} ({low:+.0} to {high:+.0})", self.elo),
            _ if self.elo.is_nan() => f.write_str("unknown"),
            _ => write!(f, "{:+}", self.elo),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Output of fastchess, as posted in Disservin/fastchess#807, lynx-chess/Lynx#1899 and
    /// brunocodutra/cinder#727.
    #[test]
    fn published_results_are_reproduced() {
        for (pairs, expected) in [
            ([30, 6, 18, 0, 6], "-168.40 73.37"),
            ([235, 1384, 2521, 1341, 239], "-1.06 4.05"),
            ([50, 287, 610, 387, 73], "18.04 8.23"),
        ] {
            let Rating { elo, elo_error, .. } = Rating::of(pairs);
            assert_eq!(format!("{elo:.2} {elo_error:.2}"), expected);
        }
    }
}
