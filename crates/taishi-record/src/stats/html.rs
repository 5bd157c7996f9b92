//! The statistics as one page that needs no other file and runs no script.

use std::fmt::Write;

use super::histogram::Bin;
use super::outline::Section;
use super::tally::Tally;
use super::{Row, Statistics};
use crate::text::escape_markup;

impl Statistics {
    /// A whole page with charts, and the commonest `most_rows` of each table.
    pub fn to_html(&self, most_rows: usize) -> String {
        let mut html = String::from(include_str!("page.html"));
        for section in self.outline(most_rows) {
            let _ = writeln!(html, "<h2>{}</h2>", section.title);
            if !section.remarks.is_empty() {
                let _ = writeln!(html, "<p>{}</p>", escape_markup(&section.remarks.join(" ")));
            }
            html += &(columns(&section) + &table(&section));
        }
        html + "</html>\n"
    }
}

fn columns(Section { title, bins, .. }: &Section<'_>) -> String {
    let Some(tallest) = bins.iter().map(|bin| bin.games).max() else { return String::new() };
    let mut svg = format!(
        r#"<svg class="columns" viewBox="0 0 1000 240" role="img" aria-label="{title}: games by plies">"#
    );
    for (index, Bin { from, to, games }) in bins.iter().enumerate() {
        let (x, height) = (24 + 60 * index, 170.0 * *games as f64 / tallest as f64);
        let (middle, top) = (x + 28, 194.0 - height);
        let _ = write!(
            svg,
            r#"<rect x="{x}" y="{top:.1}" width="56" height="{height:.1}"><title>{from} to {to} plies: {games}</title></rect><text x="{middle}" y="{:.1}">{games}</text><text x="{}" y="214">{from}</text>"#,
            top - 6.0,
            x - 2,
        );
    }
    let _ = writeln!(svg, r#"<text x="{}" y="236">plies</text></svg>"#, 22 + 30 * bins.len());
    svg
}

fn table(section: &Section<'_>) -> String {
    if section.rows.is_empty() {
        return String::new();
    }
    let rows: String = section.rows.iter().map(row).collect();
    let more = match section.left_out {
        0 => String::new(),
        count => format!("<p>And {count} more.</p>\n"),
    };
    format!(
        "<div class=\"wide\"><table>\n<tr><th>For {}<th>Games<th class=\"won\">Won<th class=\"drawn\">Drawn<th class=\"lost\">Lost<th>Score<th></tr>\n{rows}</table></div>\n{more}",
        escape_markup(section.side)
    )
}

fn row(&(name, tally): &Row<'_>) -> String {
    let Tally { wins, draws, losses, .. } = tally;
    let share = |games: u64| 100.0 * games as f64 / tally.finished().max(1) as f64;
    let (mut bar, mut x) = (String::new(), 0.0);
    for (class, width) in [("won", share(wins)), ("drawn", share(draws)), ("lost", share(losses))] {
        let _ = write!(bar, r#"<rect class="{class}" x="{x:.1}" width="{width:.1}" height="8"/>"#);
        x += width;
    }
    format!(
        "<tr><td>{}<td>{}<td>{wins}<td>{draws}<td>{losses}<td>{}<td><svg viewBox=\"0 0 100 8\" aria-hidden=\"true\">{bar}</svg></tr>\n",
        escape_markup(name),
        tally.games(),
        tally.score_text()
    )
}
