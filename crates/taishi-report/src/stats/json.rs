//! The statistics for scripts.

use serde_json::{Value, json};
use taishi_core::Color;

use super::Statistics;
use super::histogram::Histogram;
use super::rating::{Rating, Unrated};
use super::tally::{Row, Tally, commonest_first, elo};

impl Statistics {
    /// The statistics as one object, with the commonest `most_rows` of each table. What is unknown or infinite is null.
    pub fn to_json(&self, most_rows: usize) -> Value {
        let players = self.players.rows();
        let ratings = self.players.ratings();
        let reasons = commonest_first(&self.reasons);
        let endings = commonest_first(&self.endings);
        let openings = self.opening_rows();
        let rows = |rows: &[Row<'_>]| rows.iter().take(most_rows).map(row_json).collect::<Value>();
        let left_out = |rows: &[Row<'_>]| rows.len().saturating_sub(most_rows);
        let results = self.results;
        let princes = &self.princes;
        let (score, interval) = results.score().unzip();
        let (draw_share, draw_share_interval) = results.share(results.draws).unzip();
        let reason_rows = reasons.iter().take(most_rows).map(|row| reason_json(row, results));
        let player_row = |row| player_json(row, ratings.rating(self.players.index(row)));
        json!({
            "version": 1,
            "games": results.games(),
            "repeated_games": self.repeated_games,
            "handicap_games": self.handicap_games,
            "black_wins": results.wins,
            "white_wins": results.losses,
            "draws": results.draws,
            "unfinished": results.unfinished,
            "black_score": score,
            "black_score_interval": interval,
            "black_elo": score.map(elo),
            "black_elo_interval": interval.map(|interval| interval.map(elo)),
            "draw_share": draw_share,
            "draw_share_interval": draw_share_interval,
            "games_with_prince": princes.plies.count(),
            "players": players.iter().take(most_rows).map(player_row).collect::<Value>(),
            "reasons": reason_rows.collect::<Value>(),
            "openings": rows(&openings),
            "lengths": histogram_json(&self.lengths),
            "princes": {
                "plies": histogram_json(&princes.plies),
                "first": tally_json(princes.first()),
                "black_alone": tally_json(princes.alone[Color::Black.index()]),
                "white_alone": tally_json(princes.alone[Color::White.index()]),
                "first_of_two": tally_json(princes.first_of_two),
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

fn tally_json(tally: Tally) -> Value {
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

fn row_json(row: &Row<'_>) -> Value {
    let mut object = tally_json(row.tally);
    object["name"] = row.name.into();
    object
}

fn player_json(row: &Row<'_>, rating: Result<Rating, Unrated>) -> Value {
    let mut object = row_json(row);
    object["elo"] = json!(rating.ok().map(|rating| rating.elo));
    object["elo_interval"] = json!(rating.ok().and_then(|rating| rating.interval));
    object["elo_group"] = json!(rating.ok().map(|rating| rating.group));
    object["unrated"] = json!(rating.err().map(|reason| reason.to_string()));
    object
}

/// A reason's row, with its share of `all` the finished games.
fn reason_json(row: &Row<'_>, all: Tally) -> Value {
    let (share, interval) = all.share(row.tally.finished()).unzip();
    let mut object = row_json(row);
    object["share"] = json!(share);
    object["share_interval"] = json!(interval);
    object
}

fn histogram_json(histogram: &Histogram) -> Option<Value> {
    let mut summary = json!(histogram.spread()?);
    summary["bins"] = json!(histogram.bins());
    Some(summary)
}
