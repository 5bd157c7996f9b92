//! The statistics for a terminal.

use std::fmt::Write;
use std::iter::once;

use super::Statistics;
use super::histogram::Bin;
use super::outline::Section;
use super::tally::Row;

/// How many `#` signs stand for a chart's commonest length.
const LONGEST_BAR: u64 = 40;

impl Statistics {
    /// The statistics as plain text, with the commonest `most_rows` of each table.
    pub fn to_text(&self, most_rows: usize) -> String {
        self.outline(most_rows).iter().map(section_text).collect::<Vec<_>>().join("\n")
    }
}

/// A section's title, and below it the indented lines of its remarks, its chart and its table.
fn section_text(section: &Section<'_>) -> String {
    let mut lines = section.remarks.clone();
    let tallest = section.bins.iter().map(|bin| bin.games).max().unwrap_or(1);
    for Bin { from, to, games } in &section.bins {
        let bar = "#".repeat((LONGEST_BAR * games).div_ceil(tallest) as usize);
        lines.push(format!("{from:>5} to {to:<5} {games:>7}  {bar}"));
    }
    if !section.rows.is_empty() {
        lines.extend(table_lines(section));
    }
    if section.rows_left_out > 0 {
        lines.push(format!("and {} more", section.rows_left_out));
    }
    let mut text = format!("{}\n", section.title);
    for line in lines {
        let _ = writeln!(text, "  {}", line.trim_end());
    }
    text
}

/// A table's headings, and then its rows.
fn table_lines(section: &Section<'_>) -> Vec<String> {
    let counts = |row: &Row<'_>| {
        let counts = [row.tally.games(), row.tally.wins, row.tally.draws, row.tally.losses];
        counts.map(|count| format!("{count:>7}")).join(" ")
    };
    let headings = "  Games     Won   Drawn    Lost".to_owned();
    let mut lines: Vec<_> = once(headings).chain(section.rows.iter().map(counts)).collect();
    let mut add_column = |cells: Vec<String>, width: usize| {
        for (line, cell) in lines.iter_mut().zip(cells) {
            let _ = write!(line, "  {cell:<width$}");
        }
    };
    for figure in &section.figures {
        let texts = section.rows.iter().map(|row| figure.text(row));
        let cells: Vec<_> = once(figure.heading().to_owned()).chain(texts).collect();
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        add_column(cells, width);
    }
    // Names come last, where no width of theirs can spoil the columns.
    let names = section.rows.iter().map(|row| row.name.to_owned());
    add_column(once(format!("For {}", section.point_of_view)).chain(names).collect(), 0);
    lines
}
