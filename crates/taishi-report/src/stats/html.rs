//! The statistics as a page with charts.

use askama::Template;

use super::Statistics;
use super::histogram::Bin;
use super::outline::Section;
use super::tally::Tally;

#[derive(Template)]
#[template(path = "statistics.html")]
struct Page<'a> {
    sections: Vec<Section<'a>>,
}

impl Statistics {
    /// A whole page, with the commonest `most_rows` of each table.
    pub fn to_html(&self, most_rows: usize) -> String {
        format!("{}\n", Page { sections: self.outline(most_rows) })
    }
}

/// A column's height in its chart, where the tallest has 170.
fn height(section: &Section<'_>, bin: &Bin) -> u64 {
    let tallest = section.bins.iter().map(|bin| bin.games).max().unwrap_or(0);
    (170 * bin.games).div_ceil(tallest.max(1))
}

/// The class and the width, out of 100, of three bars. Each is drawn over the one before.
fn bars(tally: &Tally) -> [(&'static str, f64); 3] {
    let share = |games: u64| 100.0 * games as f64 / tally.finished().max(1) as f64;
    [
        ("lost", share(tally.finished())),
        ("drawn", share(tally.wins + tally.draws)),
        ("won", share(tally.wins)),
    ]
}
