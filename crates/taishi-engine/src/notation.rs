//! Scores and lines of play, formatted in the same way for every interface.

use serde::Serializer;
use taishi_core::{Color, Move};
use taishi_search::{Score, Wdl};

/// Turns the mover's score into Black's, or Black's into the mover's.
pub fn for_black(score: Score, mover: Color) -> Score {
    if mover == Color::Black { score } else { -score }
}

/// Converts the mover's chances into Black's expected result, out of 100.
pub fn chance_for_black(wdl: Wdl, mover: Color) -> f64 {
    let chance = 100.0 * wdl.expectation();
    if mover == Color::Black { chance } else { 100.0 - chance }
}

/// Formats a score for people: `+35`, `#5` for a mate in five plies, or `won` or `lost`.
pub fn score_text(score: Score) -> String {
    match score {
        Score::Won => "won".into(),
        Score::Lost => "lost".into(),
        Score::Cp(value) => format!("{value:+}"),
        Score::Mate(plies) => format!("#{plies}"),
    }
}

/// Writes the moves in USI notation, with spaces between them.
pub fn usi_line(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

pub(crate) fn rounded_to_tenths(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

/// Serialises a number with one decimal place. A winning chance is not known more precisely than that.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
pub(crate) fn in_tenths<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(rounded_to_tenths(*number))
}
