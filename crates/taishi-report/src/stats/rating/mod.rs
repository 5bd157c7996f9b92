//! One scale of ratings for many players, fitted to all their games by maximum likelihood, as Ordo does it.
//!
//! A player who is d Elo above another is expected to score 1 / (1 + 10^(−d / 400)), with a draw as half a win. The
//! likeliest ratings are those under which every player is expected to score just what it did score. The model has
//! no term for the first move or for a handicap, so two players alone differ by the [Elo](super::elo) of their score.
//!
//! ```
//! use taishi_report::stats::{Pairing, RatingList};
//!
//! // Player 0 beat each of the others in three games of four.
//! let against = |other| Pairing { players: [0, other], games: 4, score: 0.75, variance: 0.1875, samples: 4 };
//! let list = RatingList::fit(3, &[against(1), against(2)]);
//! assert_eq!([0, 1, 2].map(|player| list.rating(player).unwrap().elo.round()), [127.0, -64.0, -64.0]);
//! ```

mod fit;
mod groups;
#[cfg(test)]
mod tests;
mod uncertainty;

use std::collections::BTreeSet;
use std::f64::consts::LN_10;
use std::fmt;

use super::tally::{Tally, Z_95};

/// The fit works in *strengths*, whose differences are natural logarithms of the odds.
const ELO_PER_STRENGTH: f64 = 400.0 / LN_10;
/// Intervals take the square of a group's size in memory, and its cube in time. Ratings alone need far less.
const MOST_PLAYERS_WITH_INTERVALS: usize = 3_000;
/// With more one-sided meetings of groups than this, one remark covers them all.
const MOST_SWEEPS_NAMED: usize = 5;

/// The finished games between two players.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// The indices of the two players, which differ.
    pub players: [usize; 2],
    /// The number of games, which is at least 1.
    pub games: u64,
    /// The first player's share of the points.
    pub score: f64,
    /// The variance of that share from one sample to the next.
    pub variance: f64,
    /// The number of independent samples, which is at least 1. A sample is a game, or a pair of games from one
    /// opening. A copy of a sample is not another sample.
    pub samples: u64,
}

impl Pairing {
    /// The pairing of two players from the first one's tally, if any of its games was finished.
    pub(super) fn of(players: [usize; 2], tally: Tally) -> Option<Self> {
        let (score, variance) = tally.mean_and_variance()?;
        Some(Self { players, games: tally.finished(), score, variance, samples: tally.distinct() })
    }
}

/// A player's place on the scale of its group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// How far the player is above the average of its group.
    pub elo: f64,
    /// The 95% interval of `elo`, unless the group is too large for intervals.
    pub interval: Option<[f64; 2]>,
    /// The group's number, from 1. Only the ratings of one group can be compared.
    pub group: usize,
}

/// Why no finite rating fits a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unrated {
    /// The player has finished no game against another.
    #[error("no opponent")]
    NoOpponent,
    /// A higher rating would always fit better.
    #[error("won every game")]
    WonAll,
    /// A lower rating would always fit better.
    #[error("lost every game")]
    LostAll,
    /// The player lost every game against some players and won every game against the rest, and no other games say
    /// how far apart those two sets are.
    #[error("only one-sided results")]
    OneSided,
}

/// The ratings of players who are numbered from 0.
pub struct RatingList {
    ratings: Vec<Result<Rating, Unrated>>,
    /// Each player's place in the list, from 0.
    ranks: Vec<usize>,
    group_count: usize,
    /// The numbers of each two groups that have met. The first of them won all their games.
    sweeps: BTreeSet<[usize; 2]>,
}

impl RatingList {
    /// Fits a scale to each group of players that the games tie together.
    pub fn fit(player_count: usize, pairings: &[Pairing]) -> Self {
        let mut ratings: Vec<_> = reasons_if_unrated(player_count, pairings).map(Err).collect();
        let mut best_first = Vec::new();
        let mut group_count = 0;
        for mut group in groups::split(player_count, pairings) {
            if group.players.len() > 1 {
                group_count += 1;
                for (&player, rating) in group.players.iter().zip(rate(&group, group_count)) {
                    ratings[player] = Ok(rating);
                }
                let elo = |player: usize| ratings[player].map_or(0.0, |rating| rating.elo);
                group.players.sort_by(|&one, &other| elo(other).total_cmp(&elo(one)));
            }
            best_first.extend(group.players);
        }
        best_first.sort_by_key(|&player| ratings[player] == Err(Unrated::NoOpponent));
        let mut ranks = vec![0; player_count];
        for (rank, player) in best_first.into_iter().enumerate() {
            ranks[player] = rank;
        }
        let sweeps = pairings.iter().filter_map(|pairing| sweep(pairing, &ratings)).collect();
        Self { ratings, ranks, group_count, sweeps }
    }

    /// A player's rating, or the reason why it has none.
    pub fn rating(&self, player: usize) -> Result<Rating, Unrated> {
        self.ratings[player]
    }

    /// A player's place in the list, from 0. Each group is listed whole, and above any group that it beat.
    pub fn rank(&self, player: usize) -> usize {
        self.ranks[player]
    }

    /// A player's rating for people, such as `+120 (+80 to +160)`, or the reason why it has none.
    pub fn text(&self, player: usize) -> String {
        match self.rating(player) {
            Ok(rating) if self.group_count > 1 => format!("{rating}, group {}", rating.group),
            Ok(rating) => rating.to_string(),
            Err(reason) => reason.to_string(),
        }
    }

    /// Whole sentences that say how to read the list.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.group_count > 0 {
            remarks.push("The ratings are fitted to all the games at once, and average 0.".into());
        }
        if self.group_count > 1 {
            let except = if self.sweeps.is_empty() { "" } else { ", except by one-sided ones" };
            remarks.push(format!(
                "The players form {} groups that are not connected by games{except}. \
                 Ratings from different groups cannot be compared.",
                self.group_count
            ));
        }
        if self.sweeps.len() > MOST_SWEEPS_NAMED {
            remarks.push(
                "Wherever two groups met, the one with the lower number won every game.".into(),
            );
        } else {
            for [winner, loser] in &self.sweeps {
                remarks.push(format!("Group {winner} won every game against group {loser}."));
            }
        }
        let unrated = self.ratings.iter().filter(|rating| rating.is_err()).count();
        if unrated > 0 {
            remarks.push(format!(
                "Players without a rating: {unrated}. A rating needs points both won and lost against one group."
            ));
        }
        if self.ratings.iter().flatten().any(|rating| rating.interval.is_none()) {
            remarks.push(format!(
                "A group of over {MOST_PLAYERS_WITH_INTERVALS} players has no intervals, as they would take too long."
            ));
        }
        remarks
    }
}

/// The winner's group and the loser's, if a pairing is between two groups. Any shared point would have joined them.
fn sweep(pairing: &Pairing, ratings: &[Result<Rating, Unrated>]) -> Option<[usize; 2]> {
    let [winner, loser] = groups::arrows(pairing).next()?;
    let groups = [ratings[winner].ok()?.group, ratings[loser].ok()?.group];
    (groups[0] != groups[1]).then_some(groups)
}

/// For each player, what to say if it is alone in its group.
fn reasons_if_unrated(player_count: usize, pairings: &[Pairing]) -> impl Iterator<Item = Unrated> {
    let mut has_won_points = vec![false; player_count];
    let mut has_lost_points = vec![false; player_count];
    for [taker, giver] in pairings.iter().flat_map(groups::arrows) {
        has_won_points[taker] = true;
        has_lost_points[giver] = true;
    }
    has_won_points.into_iter().zip(has_lost_points).map(|won_and_lost| match won_and_lost {
        (false, false) => Unrated::NoOpponent,
        (true, false) => Unrated::WonAll,
        (false, true) => Unrated::LostAll,
        (true, true) => Unrated::OneSided,
    })
}

/// The ratings of a group's players, in the group's order.
fn rate(group: &groups::Group, number: usize) -> Vec<Rating> {
    let strengths = fit::likeliest_strengths(group.players.len(), &group.pairings);
    let variances = (strengths.len() <= MOST_PLAYERS_WITH_INTERVALS)
        .then(|| uncertainty::variances(&strengths, &group.pairings));
    let rating = |player: usize| {
        let elo = ELO_PER_STRENGTH * strengths[player];
        let interval = variances.as_ref().map(|variances| {
            let margin = ELO_PER_STRENGTH * Z_95 * variances[player].sqrt();
            [elo - margin, elo + margin]
        });
        Rating { elo, interval, group: number }
    };
    (0..strengths.len()).map(rating).collect()
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An integer has no negative zero, which an even player might otherwise show.
        let whole = |elo: f64| elo.round() as i64;
        write!(f, "{:+}", whole(self.elo))?;
        match self.interval {
            Some([low, high]) => write!(f, " ({:+} to {:+})", whole(low), whole(high)),
            None => Ok(()),
        }
    }
}
