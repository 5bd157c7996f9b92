//! The result of a match, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use taishi_report::stats::{Rating, RatingList, Unrated};

use crate::Sprt;
use crate::openings::SWAPPED_HANDICAPS;
use crate::stats::{Difference, Hypothesis, Pentanomial};

/// An engine's results against one opponent, or against all.
#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) opponent: Option<String>,
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    pub(crate) score: f64,
    /// The pairs of games by their points, if the games are played in pairs.
    pub(crate) pentanomial: Option<Pentanomial>,
    #[serde(flatten)]
    pub(crate) difference: Difference,
}

/// An engine's results against all its opponents, and its place on the scale that all the engines share.
#[derive(Serialize)]
pub(crate) struct EngineRow {
    #[serde(flatten)]
    results: Row,
    rating: Option<f64>,
    rating_interval: Option<[f64; 2]>,
    rating_group: Option<usize>,
    /// Why the engine has no rating.
    unrated: Option<String>,
}

impl EngineRow {
    pub(crate) fn new(results: Row, rating: Result<Rating, Unrated>) -> Self {
        Self {
            results,
            rating: rating.ok().map(|rating| rating.elo),
            rating_interval: rating.ok().and_then(|rating| rating.interval),
            rating_group: rating.ok().map(|rating| rating.group),
            unrated: rating.err().map(|reason| reason.to_string()),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct SprtState {
    #[serde(flatten)]
    pub(crate) test: Sprt,
    pub(crate) llr: f64,
    pub(crate) bounds: [f64; 2],
    pub(crate) accepted: Option<Hypothesis>,
}

/// The result of a match. It displays as text, and serialises as the output of `--json`.
#[derive(Serialize)]
pub struct Summary {
    pub(crate) version: u32,
    pub(crate) total_games: u64,
    pub(crate) planned_games: u64,
    /// The games whose moves are exactly an earlier game's.
    pub(crate) repeated_games: u64,
    /// The games that start from a handicap.
    pub(crate) handicap_games: u64,
    pub(crate) no_swap: bool,
    /// The first engine against all the others.
    #[serde(flatten)]
    pub(crate) first: Row,
    pub(crate) sprt: Option<SprtState>,
    pub(crate) engines: Vec<EngineRow>,
    pub(crate) pairings: Vec<Row>,
    pub(crate) reasons: BTreeMap<String, u64>,
    pub(crate) faults: BTreeMap<String, BTreeMap<String, u64>>,
    #[serde(skip)]
    pub(crate) ratings: RatingList,
}

impl Row {
    /// The wins, draws, losses and score, as in `+3 =0 -1, 75.0%`.
    fn record(&self) -> String {
        // Before the first game the score is NaN, which `max` turns into 0.
        let percent = 100.0 * self.score.max(0.0);
        format!("+{} ={} -{}, {percent:.1}%", self.wins, self.draws, self.losses)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opponent =
            self.opponent.as_ref().map(|opponent| format!(" vs {opponent}")).unwrap_or_default();
        write!(f, "{}{opponent}: {}, Elo {}", self.name, self.record(), self.difference)
    }
}

impl Summary {
    fn write_rating_list(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Ratings:")?;
        let mut ranking: Vec<_> = (0..self.engines.len()).collect();
        ranking.sort_by_key(|&engine| self.ratings.rank(engine));
        for (engine, place) in ranking.into_iter().zip(1..) {
            let results = &self.engines[engine].results;
            let rating = self.ratings.text(engine);
            writeln!(f, "{place}. {}: {rating}, from {}", results.name, results.record())?;
        }
        self.ratings.remarks().iter().try_for_each(|remark| writeln!(f, "{remark}"))
    }
}

fn list_counts(counts: &BTreeMap<String, u64>) -> String {
    counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let round = if self.no_swap { "game" } else { "pair" };
        let evidence = if self.no_swap { "single games" } else { "game pairs" };
        writeln!(
            f,
            "{} of {} games. Elo is given with its 95% interval, from {evidence}.",
            self.total_games, self.planned_games
        )?;
        if self.no_swap {
            writeln!(
                f,
                "The engine named first always had Black, so its Elo includes what that side is worth."
            )?;
        } else if self.handicap_games > 0 {
            writeln!(f, "Games with a handicap: {}. {SWAPPED_HANDICAPS}.", self.handicap_games)?;
        }
        for row in &self.pairings {
            writeln!(f, "{row}")?;
            if let Some(pairs) = row.pentanomial {
                writeln!(f, "  pairs by points (0, ½, 1, 1½, 2): {pairs:?}")?;
            }
        }
        if self.engines.len() > 2 {
            self.write_rating_list(f)?;
        }
        if let Some(SprtState { test, llr, bounds: [lower, upper], accepted }) = &self.sprt {
            let verdict = accepted.map_or("undecided".into(), |name| format!("{name:?} accepted"));
            writeln!(
                f,
                "SPRT [{}, {}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
                test.elo0, test.elo1
            )?;
        }
        if self.repeated_games > 0 {
            let count = self.repeated_games;
            let or_the_test = if self.sprt.is_some() { " or count in the SPRT" } else { "" };
            writeln!(
                f,
                "Games that repeat an earlier one exactly: {count}. A repeated {round} does not narrow the interval{or_the_test}."
            )?;
        }
        write!(f, "Endings: {}", list_counts(&self.reasons))?;
        for (name, faults) in &self.faults {
            write!(f, "\nFaults of {name}: {}", list_counts(faults))?;
        }
        Ok(())
    }
}
