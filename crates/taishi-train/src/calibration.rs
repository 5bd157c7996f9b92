//! What the scores in a set of games are worth, as one curve for every phase.

use std::collections::BTreeMap;

use crate::sample::{GameResult, Sample};

/// For each score, to the nearest ten: how often its side did not win, and how often it did.
#[derive(Default)]
pub(crate) struct Calibration(BTreeMap<i32, [f64; 2]>);

impl Calibration {
    pub(crate) fn add(&mut self, samples: &[Sample]) {
        for sample in
            samples.iter().filter(|sample| sample.result.is_some() && sample.score.abs() <= 1_000)
        {
            let score = 10 * (f32::from(sample.score) / 10.0).round() as i32;
            self.0.entry(score).or_default()
                [usize::from(sample.result == Some(GameResult::Win))] += 1.0;
            self.0.entry(-score).or_default()
                [usize::from(sample.result == Some(GameResult::Loss))] += 1.0;
        }
    }

    /// The midpoint and the spread of the logistic curve that best gives the chance of a win from a
    /// score, by maximum likelihood.
    pub(crate) fn win_curve(&self) -> Option<(i32, i32)> {
        self.0.first_key_value()?;
        let surprise = |(midpoint, spread): (i32, i32)| -> f64 {
            let term = |(score, [misses, wins]): (&i32, &[f64; 2])| {
                let x = f64::from(score - midpoint) / f64::from(spread);
                wins * (-x).exp().ln_1p() + misses * x.exp().ln_1p()
            };
            self.0.iter().map(term).sum()
        };
        let grid =
            (0..160).flat_map(|midpoint| (4..100).map(move |spread| (5 * midpoint, 5 * spread)));
        let best = grid
            .map(|curve| (surprise(curve), curve))
            .min_by(|one, other| one.0.total_cmp(&other.0));
        best.map(|(_, curve)| curve)
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position};

    use super::*;

    #[test]
    fn a_known_curve_is_recovered() {
        let (mut rng, position) = (fastrand::Rng::with_seed(1), Position::start());
        let samples: Vec<_> = (0..200_000)
            .map(|_| {
                let (score, luck) = (rng.i16(-700..=700), rng.f32());
                let chance = |score: i16| 1.0 / (1.0 + (f32::from(90 - score) / 140.0).exp());
                let winner = if luck < chance(score) {
                    Some(Color::Black)
                } else {
                    (luck > 1.0 - chance(-score)).then_some(Color::White)
                };
                Sample::new(&position, score, winner)
            })
            .collect();
        let mut calibration = Calibration::default();
        calibration.add(&samples);
        assert_eq!(calibration.win_curve(), Some((90, 140)));
    }
}
