//! The statistics for a terminal.

use std::fmt::{Display, Write};

use super::Statistics;
use super::histogram::Bin;
use super::outline::{Figure, Section};

/// How many `#` signs stand for a chart's commonest length.
const LONGEST_BAR: u64 = 40;

impl Statistics {
    /// The statistics as plain text, with the commonest `most_rows` of each table.
    pub fn to_text(&self, most_rows: usize) -> String {
        self.outline(most_rows).iter().map(section_text).collect::<Vec<_>>().join("\n")
    }
}

/// The cells of one line, each padded to the width of a figure with its interval.
fn columns(cells: impl Iterator<Item = impl Display>) -> String {
    cells.map(|cell| format!("{cell:<24}")).collect::<Vec<_>>().join(" ")
}

/// A section's title, and below it the indented lines of its remarks, its chart and its table.
fn section_text(section: &Section<'_>) -> String {
    let mut lines = section.remarks.clone();
    let tallest = section.bins.iter().map(|bin| bin.games).max().unwrap_or(1);
    for Bin { from, to, games } in &section.bins {
        let bar = "#".repeat((LONGEST_BAR * games).div_ceil(tallest) as usize);
        lines.push(format!("{from:>5} to {to:<5} {games:>7}  {bar}"));
    }
    // Names come last, where no width of theirs can spoil the columns.
    if !section.rows.is_empty() {
        let headings = columns(section.figures.iter().map(Figure::heading));
        let side = section.point_of_view;
        lines.push(format!("  Games     Won   Drawn    Lost  {headings} For {side}"));
    }
    for row in &section.rows {
        let tally = row.tally;
        let counts = [tally.games(), tally.wins, tally.draws, tally.losses];
        let counts = counts.map(|count| format!("{count:>7}")).join(" ");
        let figures = columns(section.figures.iter().map(|figure| figure.text(row)));
        lines.push(format!("{counts}  {figures} {}", row.name));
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
