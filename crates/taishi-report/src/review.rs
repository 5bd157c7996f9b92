//! The page of a review: a [`Head`], and then a [`Game`] for each game. Each displays as its HTML.

use askama::Template;
use taishi_core::{Move, Position};

use crate::diagram::{Diagram, Style};

/// The most mistakes of a game that get a diagram.
const TURNING_POINTS: usize = 6;

/// The width of the graph of Black's chances, as the template's `viewBox` has it.
const GRAPH_WIDTH: f64 = 1000.0;
/// The graph is 220 high, and leaves 10 free at each end. So a chance of 0 is at y = 210.
const GRAPH_ZERO_Y: f64 = 210.0;
const GRAPH_UNITS_PER_PERCENT: f64 = 2.0;

/// The start of the page, with its style sheet. It comes once, however many games follow.
#[derive(Template)]
#[template(path = "review-head.html")]
pub struct Head;

/// One game's part of the page: a graph of Black's chances, the worst mistakes, and every move.
#[derive(Template)]
#[template(path = "review-game.html")]
pub struct Game<'a> {
    /// The game's number on the page. It keeps the game's anchors apart from those of the others.
    pub number: usize,
    /// What is drawn on the pieces in the diagrams.
    pub style: Style,
    /// Black's and White's names.
    pub titles: [String; 2],
    /// A line about each player's accuracy, with Black's first.
    pub summaries: [String; 2],
    /// How the game ended, in words.
    pub result: String,
    /// The record's comment before the first move.
    pub comment: &'a str,
    /// The level of the players whose chances are shown.
    pub level: u8,
    /// Black's chance before the first move, out of 100.
    pub first_chance: f64,
    /// The moves of the main line, in the order of play.
    pub moves: Vec<Row<'a>>,
}

/// The table that ends a page of many games, and sums them up.
#[derive(Template)]
#[template(path = "review-totals.html")]
pub struct TotalsTable {
    /// The heading above the table.
    pub title: &'static str,
    /// The heading of each column.
    pub columns: Vec<&'static str>,
    /// The text of each cell, row by row.
    pub rows: Vec<Vec<String>>,
}

/// A move, and what the review found about it.
pub struct Row<'a> {
    /// The move's number in the game, counted in plies from 1.
    pub ply: usize,
    /// The position before the move.
    pub position: &'a Position,
    /// The move that was played.
    pub mv: Move,
    /// Black's score after the move, as text.
    pub score: String,
    /// Black's chance after the move, out of 100.
    pub chance: f64,
    /// How bad the move is. It is not shown, and only ranks the mistakes: the greatest is the worst.
    pub severity: f64,
    /// What the move loses, in words.
    pub loss: String,
    /// The move's refutation, and what that shows.
    pub why: Option<String>,
    /// Whether the move only repeats an earlier mistake, and so is no turning point.
    pub is_a_repeat: bool,
    /// `inaccuracy`, `mistake` or `blunder`, or `None` for a move that is good enough. The word is
    /// also the class that colours it.
    pub verdict: Option<&'static str>,
    /// The line that the engine would have played instead.
    pub better: &'a [Move],
    /// The record's own comment on the move.
    pub comment: &'a str,
}

impl Game<'_> {
    /// Where a move lies along the graph. The last move is at the right edge.
    fn graph_x(&self, row: &Row<'_>) -> f64 {
        GRAPH_WIDTH * row.ply as f64 / self.moves.len() as f64
    }

    /// How far down the graph a chance lies. A template passes some numbers by reference, so this
    /// takes either kind.
    fn graph_y(chance: impl std::borrow::Borrow<f64>) -> f64 {
        GRAPH_ZERO_Y - GRAPH_UNITS_PER_PERCENT * chance.borrow()
    }

    /// The worst mistakes, in the order of play.
    fn turning_points(&self) -> Vec<&Row<'_>> {
        let is_a_new_mistake = |row: &&Row<'_>| row.verdict.is_some() && !row.is_a_repeat;
        let mut worst: Vec<_> = self.moves.iter().filter(is_a_new_mistake).collect();
        worst.sort_by(|one, other| other.severity.total_cmp(&one.severity));
        worst.truncate(TURNING_POINTS);
        worst.sort_by_key(|row| row.ply);
        worst
    }

    /// The position before a mistake, with arrows for the better move and for the one that was played.
    fn diagram(&self, row: &Row<'_>) -> String {
        let arrows = match row.better.first() {
            Some(&better) => vec![better, row.mv],
            None => vec![row.mv],
        };
        Diagram { style: self.style, arrows, ..Diagram::default() }.to_svg(row.position)
    }
}
