//! The statistics for scripts.

use serde_json::{Value, json};

use super::histogram::Histogram;
use super::tally::{Tally, elo};
use super::{Row, Statistics, commonest_first};

impl Statistics {
    /// One object, with every row. What is unknown or infinite is null.
    pub fn to_json(&self) -> Value {
        let (results, princes) = (self.results, &self.princes);
        let (score, interval) = results.score().unzip();
        json!({
            "version": 1,
            "games": results.games(),
            "black_wins": results.wins,
            "white_wins": results.losses,
            "draws": results.draws,
            "unfinished": results.unfinished,
            "black_score": score,
            "black_score_interval": interval,
            "black_elo": score.map(elo),
            "black_elo_interval": interval.map(|interval| interval.map(elo)),
            "games_with_prince": princes.plies.count(),
            "players": rows(commonest_first(&self.players)),
            "reasons": rows(commonest_first(&self.reasons)),
            "openings": rows(self.opening_rows()),
            "lengths": histogram(&self.lengths),
            "princes": {
                "plies": histogram(&princes.plies),
                "first": tally(princes.first()),
                "black_alone": tally(princes.alone[0]),
                "white_alone": tally(princes.alone[1]),
                "first_of_two": tally(princes.first_of_two),
            },
            "endings": rows(commonest_first(&self.endings)),
        })
    }
}

fn tally(tally: Tally) -> Value {
    let (score, interval) = tally.score().unzip();
    json!({
        "games": tally.games(),
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "score": score,
        "interval": interval,
    })
}

fn rows(rows: Vec<Row<'_>>) -> Value {
    let named = |(name, results): Row<'_>| {
        let mut row = tally(results);
        row["name"] = name.into();
        row
    };
    rows.into_iter().map(named).collect()
}

fn histogram(histogram: &Histogram) -> Option<Value> {
    let mut summary = json!(histogram.spread()?);
    summary["bins"] = json!(histogram.bins());
    Some(summary)
}
