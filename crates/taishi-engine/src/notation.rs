//! Scores and lines as every front shows them.

use serde_json::{Value, json};
use taishi_core::{Color, Move};
use taishi_search::{Score, Wdl};

/// Turns the mover's score into Black's, or Black's into the mover's.
pub fn for_black(score: Score, mover: Color) -> Score {
    if mover == Color::Black { score } else { -score }
}

/// Black's expected result, out of 100, from the mover's chances.
pub fn chance_for_black(wdl: Wdl, mover: Color) -> f64 {
    let chance = 100.0 * wdl.expectation();
    if mover == Color::Black { chance } else { 100.0 - chance }
}

/// A score for people: `+35`, `#5` for a mate in five plies, or `won` or `lost`.
pub fn score_text(score: Score) -> String {
    match score {
        Score::Won => "won".into(),
        Score::Lost => "lost".into(),
        Score::Cp(value) => format!("{value:+}"),
        Score::Mate(plies) => format!("#{plies}"),
    }
}

/// `{"cp": N}` or `{"mate": PLIES}`.
pub fn score_json(score: Score) -> Value {
    let (kind, number) = score.cp_or_mate();
    json!({ kind: number })
}

/// Each move as in USI.
pub fn usi_moves(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// The same, with spaces between them.
pub fn usi_line(moves: &[Move]) -> String {
    usi_moves(moves).join(" ")
}
