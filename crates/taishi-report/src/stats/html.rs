//! The statistics as a page with charts.

use askama::Template;

use super::Statistics;
use super::histogram::Bin;
use super::outline::Section;
use super::tally::Row;

/// The height of a chart's tallest column, in the units of the template's `viewBox`.
const TALLEST_COLUMN: u64 = 170;

#[derive(Template)]
#[template(path = "statistics.html")]
struct Page<'a> {
    sections: Vec<Section<'a>>,
}

impl Statistics {
    /// The statistics as a whole page of HTML, with the commonest `most_rows` of each table.
    pub fn to_html(&self, most_rows: usize) -> String {
        format!("{}\n", Page { sections: self.outline(most_rows) })
    }
}

/// A column's height in its chart. It is rounded up, so that even one game shows.
fn column_height(section: &Section<'_>, bin: &Bin) -> u64 {
    let tallest = section.bins.iter().map(|bin| bin.games).max().unwrap_or(0);
    (TALLEST_COLUMN * bin.games).div_ceil(tallest.max(1))
}

/// The CSS class and the width, out of 100, of the three bars that show a row's results. All start at
/// the left and each is drawn over the one before, so what shows is won, drawn and lost in that order.
fn result_bars(row: &Row<'_>) -> [(&'static str, f64); 3] {
    let tally = row.tally;
    let share = |games: u64| 100.0 * games as f64 / tally.finished().max(1) as f64;
    [
        ("lost", share(tally.finished())),
        ("drawn", share(tally.wins + tally.draws)),
        ("won", share(tally.wins)),
    ]
}
