//! One side's results, and how sure they make us of its score.

use std::cmp::Reverse;
use std::ops::AddAssign;

use taishi_core::Color;
use taishi_record::Ending;

/// 95% of a normal distribution lies within this many standard deviations.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;
/// The chance that a 95% interval leaves on each side of itself.
const TAIL_95: f64 = 0.025;

/// The 95% interval of the mean of `count` independent scores, each from 0 to 1, as `[low, high]`.
///
/// It is the usual mean ± 1.96 √(variance / count), but wider where a few games that went alike would
/// make that too narrow. Three wins have no variance, yet they do not show a certain win.
pub fn score_interval(mean: f64, variance: f64, count: u64) -> [f64; 2] {
    let margin = Z_95 * (variance / count as f64).sqrt();
    // A result with chance p stays unseen in n games with chance (1 − p)^n. Setting that to the tail's
    // 2.5% gives the greatest p that we cannot rule out: p = 1 − 0.025^(1/n).
    let unseen_chance = 1.0 - TAIL_95.powf(1.0 / count as f64);
    // That share of the games could be losses, or could be wins.
    let low = mean - margin.max(unseen_chance * mean);
    let high = mean + margin.max(unseen_chance * (1.0 - mean));
    [low.clamp(0.0, 1.0), high.clamp(0.0, 1.0)]
}

/// The share that `part` is of `whole` games, with its 95% interval. Only the `distinct` games narrow the interval.
///
/// The interval is Wilson's, which stays true for the shares near 0 that rare events have. Its ends are the two
/// chances p that solve (share − p)² = z² p (1 − p) / n.
pub(super) fn share_of(part: u64, whole: u64, distinct: u64) -> Option<(f64, [f64; 2])> {
    if whole == 0 {
        return None;
    }
    let share = part as f64 / whole as f64;
    let slack = Z_95 * Z_95 / distinct.max(1) as f64;
    let centre = (share + slack / 2.0) / (1.0 + slack);
    let margin = (slack * share * (1.0 - share) + slack * slack / 4.0).sqrt() / (1.0 + slack);
    Some((share, [(centre - margin).clamp(0.0, share), (centre + margin).clamp(share, 1.0)]))
}

/// The rating difference that a score from 0 to 1 stands for: 400 log10(score / (1 − score)).
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// A named line of a table of results.
pub(super) struct Row<'a> {
    pub(super) name: &'a str,
    pub(super) tally: Tally,
}

/// The rows of a table, those with the most games first, and then by name.
pub(super) fn commonest_first<'a>(
    tallies: impl IntoIterator<Item = (&'a String, &'a Tally)>,
) -> Vec<Row<'a>> {
    let mut rows: Vec<_> = tallies.into_iter().map(|(name, &tally)| Row { name, tally }).collect();
    rows.sort_by_key(|row| (Reverse(row.tally.games()), row.name));
    rows
}

/// The results of some games, as one side sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
    pub(super) unfinished: u64,
    /// Those of the finished games that repeat an earlier one, and so add no evidence.
    pub(super) repeats: u64,
}

impl Tally {
    /// One game, as a side sees it.
    pub(super) fn of(ending: Option<&Ending>, side: Color, is_repeat: bool) -> Self {
        let Some(ending) = ending else { return Self { unfinished: 1, ..Self::default() } };
        let mut tally = Self { repeats: is_repeat.into(), ..Self::default() };
        match ending.winner {
            Some(winner) if winner == side => tally.wins = 1,
            Some(_) => tally.losses = 1,
            None => tally.draws = 1,
        }
        tally
    }

    pub(super) const fn finished(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(super) const fn games(self) -> u64 {
        self.finished() + self.unfinished
    }

    /// The share of the points, and its interval, if any game was finished.
    pub(super) fn score(self) -> Option<(f64, [f64; 2])> {
        let (mean, variance) = self.mean_and_variance()?;
        Some((mean, score_interval(mean, variance, self.distinct())))
    }

    /// The mean and the variance of one game's score, if any game was finished.
    pub(super) fn mean_and_variance(self) -> Option<(f64, f64)> {
        if self.finished() == 0 {
            return None;
        }
        let share = |games: u64| games as f64 / self.finished() as f64;
        let mean = share(self.wins) + share(self.draws) / 2.0;
        // The variance is E[x²] − mean², where x² is 1 for a win and ¼ for a draw.
        let variance = (share(self.wins) + share(self.draws) / 4.0 - mean * mean).max(0.0);
        Some((mean, variance))
    }

    /// The share that so many `games` are of the finished ones, and its interval, if any game was finished.
    pub(super) fn share(self, games: u64) -> Option<(f64, [f64; 2])> {
        share_of(games, self.finished(), self.distinct())
    }

    /// How many of the finished games count as evidence. One does even if all repeat games of other rows.
    pub(super) fn distinct(self) -> u64 {
        (self.finished() - self.repeats).max(1)
    }
}

/// A share and its interval as text, such as `55.0% (48.1 to 61.9)`.
pub(super) fn percent_within(mean: f64, [low, high]: [f64; 2]) -> String {
    format!("{:.1}% ({:.1} to {:.1})", 100.0 * mean, 100.0 * low, 100.0 * high)
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.unfinished += other.unfinished;
        self.repeats += other.repeats;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_covers_the_true_score_about_nineteen_times_in_twenty() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Four wins and three draws in ten games.
        let true_score = 0.55;
        let mut covered = 0;
        for _ in 0..2_000 {
            let mut tally = Tally::default();
            for _ in 0..200 {
                match rng.u8(..10) {
                    ..4 => tally.wins += 1,
                    4..7 => tally.draws += 1,
                    _ => tally.losses += 1,
                }
            }
            let (_, [low, high]) = tally.score().unwrap();
            if (low..high).contains(&true_score) {
                covered += 1;
            }
        }
        assert!((1_860..1_940).contains(&covered), "{covered}");
    }

    #[test]
    fn a_few_wins_do_not_make_a_certainty() {
        let (score, interval) = Tally { wins: 3, ..Tally::default() }.score().unwrap();
        assert_eq!(percent_within(score, interval), "100.0% (29.2 to 100.0)");
        assert_eq!(Tally { unfinished: 3, ..Tally::default() }.score(), None);
    }

    #[test]
    fn a_shares_interval_covers_common_and_rare_chances_about_nineteen_times_in_twenty() {
        let mut rng = fastrand::Rng::with_seed(1);
        for chance in [0.02, 0.1, 0.5, 0.97] {
            let is_covered = |_: &u32| {
                let part = (0..200).filter(|_| rng.f64() < chance).count() as u64;
                let (_, [low, high]) = share_of(part, 200, 200).unwrap();
                (low..high).contains(&chance)
            };
            let covered = (0..2_000).filter(is_covered).count();
            assert!((1_840..1_950).contains(&covered), "{chance}: {covered}");
        }
    }
}
