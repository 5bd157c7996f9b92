//! A review as one page that needs no other file and runs no script.

use std::fmt::Write;

use taishi_core::Color;
use taishi_record::diagram::{Diagram, Style};
use taishi_record::text::escape_markup;

use super::judgement::{Judged, Review};
use super::plain;
use crate::notation::{score_text, usi_moves};

/// What stands before the [sections](Review::to_html) of a page.
pub const HTML_HEAD: &str = include_str!("page.html");
/// What stands after them.
pub const HTML_FOOT: &str = "</html>\n";

const TURNING_POINTS: usize = 6;

impl Review {
    /// One game's part of a page. `game` keeps its anchors apart from other games'.
    pub fn to_html(&self, game: usize, style: Style) -> String {
        let [black, white] = Color::ALL.map(|color| escape_markup(&self.title(color)));
        let result = escape_markup(&plain::result_line(self));
        let mut html = format!("<h1>{black} – {white}</h1>\n<p>{result}</p>\n");
        for color in Color::ALL {
            let _ = writeln!(html, "<div>{}</div>", escape_markup(&self.player_line(color)));
        }
        let _ = writeln!(html, "<p class=\"comment\">{}</p>", escape_markup(&self.record.comment));
        html + &graph(self, game) + &turning_points(self, style) + &table(self, game)
    }
}

fn graph(review: &Review, game: usize) -> String {
    let x = |ply: usize| 1000.0 * ply as f64 / review.moves.len().max(1) as f64;
    let y = |chance: f64| 210.0 - 2.0 * chance;
    let (mut outline, mut dots) = (format!("M0 220V{:.1}", y(review.first_chance)), String::new());
    for (judged, ply) in review.moves.iter().zip(1..) {
        let (x, y) = (x(ply), y(judged.chance));
        let _ = write!(outline, "L{x:.1} {y:.1}");
        if let Some((_, name)) = judged.verdict() {
            let title = format!("<title>{ply}. {}: {name}</title>", judged.mv);
            let _ = write!(
                dots,
                r##"<a href="#g{game}p{ply}"><circle class="{name}" cx="{x:.1}" cy="{y:.1}" r="6">{title}</circle></a>"##
            );
        }
    }
    let level = review.level.level();
    format!(
        r##"<h2>Black's winning chance, between players of level {level}</h2><svg class="graph" viewBox="0 0 1000 220" role="img" aria-label="Score graph"><rect width="1000" height="220" fill="#e9e2d3"/><path d="{outline}V220Z" fill="#4a443b"/><path d="M0 110H1000" stroke="#a39a88" stroke-dasharray="5"/>{dots}</svg>"##
    )
}

fn turning_points(review: &Review, style: Style) -> String {
    let mut worst: Vec<(&Judged, usize)> =
        review.moves.iter().zip(1..).filter(|(judged, _)| judged.verdict().is_some()).collect();
    worst.sort_by(|one, other| other.0.loss.total_cmp(&one.0.loss));
    worst.truncate(TURNING_POINTS);
    worst.sort_by_key(|&(_, ply)| ply);
    let mut html = String::from("\n<h2>Turning points</h2>\n");
    html += if worst.is_empty() {
        "<p>No move lost much.</p>"
    } else {
        "<p>The green arrow is the better move, and the blue one was played.</p>"
    };
    html += "<div class=\"turns\">";
    for (judged, ply) in worst {
        let arrows = judged.better.first().copied().into_iter().chain([judged.mv]).collect();
        let svg = Diagram { style, arrows, ..Diagram::default() }.to_svg(&judged.position);
        let _ = write!(
            html,
            "<figure>{svg}<figcaption>{ply}. {} {}</figcaption></figure>",
            judged.mv,
            remark(judged)
        );
    }
    html + "</div>"
}

fn remark(judged: &Judged) -> String {
    let better = usi_moves(&judged.better).join(" ");
    let describe = |(_, name)| {
        format!("<b class=\"{name}\">{name}</b> (−{:.0}%). Better: {better}", judged.loss)
    };
    judged.verdict().map(describe).unwrap_or_default()
}

fn table(review: &Review, game: usize) -> String {
    let mut html = String::from(
        "\n<h2>Moves</h2>\n<table><tr><th>Ply<th>Side<th>Move<th>Score for Black<th>Remarks</tr>\n",
    );
    for ((judged, played), ply) in review.moves.iter().zip(&review.record.plies).zip(1..) {
        let _ = writeln!(
            html,
            "<tr id=\"g{game}p{ply}\"><td>{ply}<td>{}<td>{}<td>{}<td>{}<div class=\"comment\">{}</div></tr>",
            judged.mover(),
            judged.mv,
            score_text(judged.score),
            remark(judged),
            escape_markup(&played.comment),
        );
    }
    html + "</table>\n"
}
