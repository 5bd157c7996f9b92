//! How often each number of plies came up.

use std::collections::BTreeMap;

/// The most columns that a chart has.
const MAX_BINS: usize = 16;

#[derive(Default)]
pub(super) struct Histogram {
    games_by_plies: BTreeMap<usize, u64>,
}

/// A summary of a histogram, in plies.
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
        *self.games_by_plies.entry(plies).or_default() += 1;
    }

    /// How many games have been added.
    pub(super) fn count(&self) -> u64 {
        self.games_by_plies.values().sum()
    }

    /// The summary, or `None` if there are no games.
    pub(super) fn spread(&self) -> Option<Spread> {
        let (&min, _) = self.games_by_plies.first_key_value()?;
        let (&max, _) = self.games_by_plies.last_key_value()?;
        let total_plies: f64 =
            self.games_by_plies.iter().map(|(&plies, &games)| plies as f64 * games as f64).sum();
        Some(Spread { min, median: self.median()?, mean: total_plies / self.count() as f64, max })
    }

    /// The fewest plies that at least half of the games do not exceed.
    fn median(&self) -> Option<usize> {
        let count = self.count();
        let mut games_so_far = 0;
        for (&plies, games) in &self.games_by_plies {
            games_so_far += games;
            if 2 * games_so_far >= count {
                return Some(plies);
            }
        }
        None
    }

    /// The columns of a chart. Their width is the least of 1, 2, 5, 10, 20, 50 and so on that needs
    /// no more than [`MAX_BINS`] of them.
    pub(super) fn bins(&self) -> Vec<Bin> {
        let Some(Spread { min, max, .. }) = self.spread() else { return Vec::new() };
        let mut widths = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let width = widths.find(|width| max / width - min / width < MAX_BINS).unwrap_or(1);
        let bin = |index: usize| {
            let from = index * width;
            let to = from + width - 1;
            Bin {
                from,
                to,
                games: self.games_by_plies.range(from..=to).map(|(_, games)| games).sum(),
            }
        };
        (min / width..=max / width).map(bin).collect()
    }
}
