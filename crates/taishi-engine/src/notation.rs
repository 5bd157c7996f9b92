//! Scores and lines as every front shows them.

use serde_json::{Value, json};
use taishi_core::{Color, Move};
use taishi_search::{Proof, Score, Wdl};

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

/// A proof as the same few fields, whatever its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofFields<'a> {
    /// `mate`, `nomate` or `timeout`; or `mated`, if the side to move is the one that loses.
    pub result: &'static str,
    /// The length of the win, if there is one.
    pub plies: Option<usize>,
    /// The win's line, or no moves.
    pub line: &'a [Move],
    /// The other first moves that win as fast.
    pub alternatives: &'a [Move],
    /// How far the search has looked.
    pub searched_plies: u32,
}

impl<'a> ProofFields<'a> {
    /// `horizon` is the longest win that was looked for.
    pub fn of(proof: &'a Proof, horizon: u32) -> Self {
        let (result, searched_plies, line, alternatives): (_, _, &[_], &[_]) = match proof {
            Proof::Win { line, alternatives } => ("mate", line.len() as u32, line, alternatives),
            Proof::Loss { line } => ("mated", line.len() as u32, line, &[]),
            Proof::NoWin => ("nomate", horizon, &[], &[]),
            Proof::Unknown { searched_plies } => ("timeout", *searched_plies, &[], &[]),
        };
        let plies = matches!(proof, Proof::Win { .. } | Proof::Loss { .. }).then_some(line.len());
        Self { result, plies, line, alternatives, searched_plies }
    }
}
