//! The page of a review: a [`Head`], and then a [`Game`] for each game. Each displays as its HTML.

use askama::Template;
use taishi_core::{Move, Position};

use crate::diagram::{Diagram, Style};

const TURNING_POINTS: usize = 6;

#[derive(Template)]
#[template(path = "review-head.html")]
pub struct Head;

#[derive(Template)]
#[template(path = "review-game.html")]
pub struct Game<'a> {
    /// It keeps the game's anchors apart from those of the page's other games.
    pub number: usize,
    pub style: Style,
    /// Black's and White's names.
    pub titles: [String; 2],
    /// A line about each player's accuracy.
    pub summaries: [String; 2],
    pub result: String,
    pub comment: &'a str,
    /// The level of the players whose chances are shown.
    pub level: u8,
    pub first_chance: f64,
    pub moves: Vec<Row<'a>>,
}

/// What ends the page of many games.
#[derive(Template)]
#[template(path = "review-totals.html")]
pub struct TotalsTable {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

/// A move, and what was found about it.
pub struct Row<'a> {
    /// From 1.
    pub ply: usize,
    /// Before the move.
    pub position: &'a Position,
    pub mv: Move,
    /// Black's score after it, as text.
    pub score: String,
    /// Black's chance after it, out of 100.
    pub chance: f64,
    /// How bad it is, for finding the worst.
    pub severity: f64,
    /// What it loses, in words.
    pub loss: String,
    /// Its refutation, and what that shows.
    pub why: Option<String>,
    /// `inaccuracy`, `mistake` or `blunder`.
    pub verdict: Option<&'static str>,
    pub better: &'a [Move],
    pub comment: &'a str,
}

impl Game<'_> {
    fn x(&self, row: &Row<'_>) -> f64 {
        1000.0 * row.ply as f64 / self.moves.len() as f64
    }

    fn y(chance: impl std::borrow::Borrow<f64>) -> f64 {
        210.0 - 2.0 * chance.borrow()
    }

    /// The worst mistakes, in the order of play.
    fn turning_points(&self) -> Vec<&Row<'_>> {
        let mut worst: Vec<_> = self.moves.iter().filter(|row| row.verdict.is_some()).collect();
        worst.sort_by(|one, other| other.severity.total_cmp(&one.severity));
        worst.truncate(TURNING_POINTS);
        worst.sort_by_key(|row| row.ply);
        worst
    }

    fn diagram(&self, row: &Row<'_>) -> String {
        let arrows = row.better.first().copied().into_iter().chain([row.mv]).collect();
        Diagram { style: self.style, arrows, ..Diagram::default() }.to_svg(row.position)
    }
}
