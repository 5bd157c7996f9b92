//! One side's results, and how sure they make us of its score.

use std::ops::AddAssign;

use taishi_core::Color;

use taishi_record::Ending;

/// 95% of a normal distribution lies within this many standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// The 95% interval of a mean of so many independent scores, each from 0 to 1.
pub fn score_interval(mean: f64, variance: f64, count: u64) -> [f64; 2] {
    let spread = Z_95 * (variance / count as f64).sqrt();
    // A result that has not been seen may still be this likely, however alike the others were.
    let unseen = 1.0 - 0.025_f64.powf(1.0 / count as f64);
    [mean - spread.max(unseen * mean), mean + spread.max(unseen * (1.0 - mean))]
        .map(|score| score.clamp(0.0, 1.0))
}

/// The rating difference that a score from 0 to 1 stands for.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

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
        let is = |winner| u64::from(ending.is_some_and(|ending| ending.winner == winner));
        Self {
            wins: is(Some(side)),
            draws: is(None),
            losses: is(Some(!side)),
            unfinished: ending.is_none().into(),
            repeats: (is_repeat && ending.is_some()).into(),
        }
    }

    pub(super) const fn finished(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(super) const fn games(self) -> u64 {
        self.finished() + self.unfinished
    }

    /// The share of the points, and its interval, if any game was finished.
    pub(super) fn score(self) -> Option<(f64, [f64; 2])> {
        let share = |games: u64| games as f64 / self.finished() as f64;
        let mean = share(self.wins) + share(self.draws) / 2.0;
        let variance = (share(self.wins) + share(self.draws) / 4.0 - mean * mean).max(0.0);
        let distinct = (self.finished() - self.repeats).max(1);
        (self.finished() > 0).then(|| (mean, score_interval(mean, variance, distinct)))
    }

    pub(super) fn score_text(self) -> String {
        self.score().map_or("-".into(), |(mean, interval)| percent_within(mean, interval))
    }
}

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
        let covers = |_: &u32| {
            let mut tally = Tally::default();
            for _ in 0..200 {
                *match rng.u8(..10) {
                    ..4 => &mut tally.wins,
                    4..7 => &mut tally.draws,
                    _ => &mut tally.losses,
                } += 1;
            }
            tally.score().is_some_and(|(_, [low, high])| (low..high).contains(&0.55))
        };
        let covered = (0..2_000).filter(covers).count();
        assert!((1_860..1_940).contains(&covered), "{covered}");
    }

    #[test]
    fn a_few_wins_do_not_make_a_certainty() {
        assert_eq!(Tally { wins: 3, ..Tally::default() }.score_text(), "100.0% (29.2 to 100.0)");
        assert_eq!(Tally { unfinished: 3, ..Tally::default() }.score_text(), "-");
    }
}
