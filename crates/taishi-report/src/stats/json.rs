//! The statistics for scripts.

use serde_json::{Value, json};

use super::histogram::Histogram;
use super::tally::{Tally, elo};
use super::{Row, Statistics, commonest_first};

impl Statistics {
    /// One object, with the commonest `most_rows` of each table. What is unknown or infinite is null.
    pub fn to_json(&self, most_rows: usize) -> Value {
        let [players, reasons, endings] =
            [&self.players, &self.reasons, &self.endings].map(commonest_first);
        let openings = self.opening_rows();
        let rows = |rows: &[Row<'_>]| rows.iter().take(most_rows).map(row).collect::<Value>();
        let left_out = |rows: &[Row<'_>]| rows.len().saturating_sub(most_rows);
        let (results, princes) = (self.results, &self.princes);
        let (score, interval) = results.score().unzip();
        json!({
            "version": 1,
            "games": results.games(),
            "repeated_games": self.repeated_games,
            "black_wins": results.wins,
            "white_wins": results.losses,
            "draws": results.draws,
            "unfinished": results.unfinished,
            "black_score": score,
            "black_score_interval": interval,
            "black_elo": score.map(elo),
            "black_elo_interval": interval.map(|interval| interval.map(elo)),
            "games_with_prince": princes.plies.count(),
            "players": rows(&players),
            "reasons": rows(&reasons),
            "openings": rows(&openings),
            "lengths": histogram(&self.lengths),
            "princes": {
                "plies": histogram(&princes.plies),
                "first": tally(princes.first()),
                "black_alone": tally(princes.alone[0]),
                "white_alone": tally(princes.alone[1]),
                "first_of_two": tally(princes.first_of_two),
            },
            "endings": rows(&endings),
            "rows_left_out": {
                "players": left_out(&players),
                "reasons": left_out(&reasons),
                "openings": left_out(&openings),
                "endings": left_out(&endings),
            },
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

fn row(&(name, results): &Row<'_>) -> Value {
    let mut row = tally(results);
    row["name"] = name.into();
    row
}

fn histogram(histogram: &Histogram) -> Option<Value> {
    let mut summary = json!(histogram.spread()?);
    summary["bins"] = json!(histogram.bins());
    Some(summary)
}
