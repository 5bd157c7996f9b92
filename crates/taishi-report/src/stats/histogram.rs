//! How often each number of plies came up.

use std::collections::BTreeMap;

const MAX_BINS: usize = 16;

#[derive(Default)]
pub(super) struct Histogram(BTreeMap<usize, u64>);

/// The least and the greatest, and the usual middles.
#[derive(serde::Serialize)]
pub(super) struct Spread {
    pub(super) min: usize,
    pub(super) median: usize,
    pub(super) mean: f64,
    pub(super) max: usize,
}

/// The games from one number of plies to another, both included.
#[derive(serde::Serialize)]
pub(super) struct Bin {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) games: u64,
}

impl Histogram {
    pub(super) fn add(&mut self, plies: usize) {
        *self.0.entry(plies).or_default() += 1;
    }

    pub(super) fn count(&self) -> u64 {
        self.0.values().sum()
    }

    pub(super) fn spread(&self) -> Option<Spread> {
        let (count, mut so_far) = (self.count(), 0);
        let (&median, _) = self.0.iter().find(|&(_, games)| {
            so_far += games;
            2 * so_far >= count
        })?;
        let sum: f64 = self.0.iter().map(|(&plies, &games)| plies as f64 * games as f64).sum();
        let (&min, &max) = self.0.keys().next().zip(self.0.keys().next_back())?;
        Some(Spread { min, median, mean: sum / count as f64, max })
    }

    /// Bins of one round width.
    pub(super) fn bins(&self) -> Vec<Bin> {
        let Some(Spread { min, max, .. }) = self.spread() else { return Vec::new() };
        let mut widths = (0..).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_usize.pow(power)));
        let width = widths.find(|width| max / width - min / width < MAX_BINS).unwrap_or(1);
        let bin = |index: usize| {
            let (from, to) = (index * width, (index + 1) * width - 1);
            Bin { from, to, games: self.0.range(from..=to).map(|(_, games)| games).sum() }
        };
        (min / width..=max / width).map(bin).collect()
    }
}
