//! What the text and the page both say, and in which order.

use super::histogram::{Bin, Histogram, Spread};
use super::tally::{Tally, elo, percent_within, score_interval};
use super::{Row, Statistics, commonest_first};

/// A part of the report. It may lack any of its remarks, chart and table.
#[derive(Default)]
pub(super) struct Section<'a> {
    pub(super) title: &'static str,
    pub(super) remarks: Vec<String>,
    pub(super) bins: Vec<Bin>,
    /// Whose results the rows give.
    pub(super) side: &'static str,
    pub(super) rows: Vec<Row<'a>>,
    /// How many more rows there are.
    pub(super) left_out: usize,
}

impl<'a> Section<'a> {
    fn table(title: &'static str, side: &'static str, mut rows: Vec<Row<'a>>, most: usize) -> Self {
        let left_out = rows.len().saturating_sub(most);
        rows.truncate(most);
        Self { title, side, rows, left_out, ..Self::default() }
    }
}

fn spread(subject: &str, histogram: &Histogram) -> Option<String> {
    let Spread { min, median, mean, max } = histogram.spread()?;
    Some(format!(
        "{subject} {min} to {max} plies: {median} at the median, and {mean:.1} on average."
    ))
}

impl Statistics {
    /// No table has more than `most_rows`.
    pub(super) fn outline(&self, most_rows: usize) -> Vec<Section<'_>> {
        let table = |title, side, rows| Section::table(title, side, rows, most_rows);
        let mut sections = vec![
            self.overview(),
            table("Players", "each player", commonest_first(&self.players)),
            table("Reasons", "Black", commonest_first(&self.reasons)),
            table("Openings", "Black", self.opening_rows()),
            Section {
                title: "Lengths",
                remarks: Vec::from_iter(spread("Games last", &self.lengths)),
                bins: self.lengths.bins(),
                ..Section::default()
            },
            self.prince_section(),
            table("Endings reached", "the side named first", commonest_first(&self.endings)),
        ];
        sections.retain(|section| !section.remarks.is_empty() || !section.rows.is_empty());
        sections
    }

    fn overview(&self) -> Section<'_> {
        let results @ Tally { wins, draws, losses, unfinished, .. } = self.results;
        let mut remarks = vec![format!(
            "Games: {}. Black won {wins}, White won {losses}, {draws} drawn, {unfinished} unfinished.",
            results.games()
        )];
        if let Some((mean, interval)) = results.score() {
            let [low, high] = interval.map(elo);
            remarks.push(format!(
                "Black scores {}, which is {:+.0} Elo ({low:+.0} to {high:+.0}).",
                percent_within(mean, interval),
                elo(mean)
            ));
            remarks.push("Each interval is 95%.".into());
        }
        if self.repeated_games > 0 {
            remarks.push(format!(
                "Games that repeat an earlier one exactly: {}. They do not narrow an interval.",
                self.repeated_games
            ));
        }
        let rows = Vec::from_iter((results.games() > 0).then_some(("all games", results)));
        Section { title: "Results", remarks, side: "Black", rows, ..Section::default() }
    }

    fn prince_section(&self) -> Section<'_> {
        let (with, all) = (self.princes.plies.count(), self.results.games());
        let share = with as f64 / all as f64;
        let how_often = (all > 0).then(|| {
            let interval = score_interval(share, share * (1.0 - share), all - self.repeated_games);
            format!("Games with a prince: {with}, or {}.", percent_within(share, interval))
        });
        Section {
            title: "Princes",
            remarks: how_often
                .into_iter()
                .chain(spread("The first appears after", &self.princes.plies))
                .collect(),
            bins: self.princes.plies.bins(),
            side: "the first prince's side",
            rows: self.princes.rows(),
            left_out: 0,
        }
    }
}
