//! The statistics for a terminal.

use std::fmt::Write;

use super::Statistics;
use super::histogram::Bin;
use super::outline::Section;

const LONGEST_BAR: u64 = 40;

impl Statistics {
    /// Plain text, with the commonest `most_rows` of each table.
    pub fn to_text(&self, most_rows: usize) -> String {
        self.outline(most_rows).iter().map(section).collect::<Vec<_>>().join("\n")
    }
}

fn section(section: &Section<'_>) -> String {
    let mut lines = section.remarks.clone();
    let tallest = section.bins.iter().map(|bin| bin.games).max().unwrap_or(1);
    for Bin { from, to, games } in &section.bins {
        let bar = "#".repeat((LONGEST_BAR * games).div_ceil(tallest) as usize);
        lines.push(format!("{from:>5} to {to:<5} {games:>7}  {bar}"));
    }
    // Names come last, where no width of theirs can spoil the columns.
    if !section.rows.is_empty() {
        lines.push(format!("  games     won   drawn    lost  score for {}", section.side));
    }
    for (name, tally) in &section.rows {
        let counts = [tally.games(), tally.wins, tally.draws, tally.losses];
        let counts = counts.map(|count| format!("{count:>7}")).join(" ");
        lines.push(format!("{counts}  {:<24} {name}", tally.score_text()));
    }
    if section.left_out > 0 {
        lines.push(format!("and {} more", section.left_out));
    }
    lines.iter().fold(format!("{}\n", section.title), |mut text, line| {
        let _ = writeln!(text, "  {}", line.trim_end());
        text
    })
}
