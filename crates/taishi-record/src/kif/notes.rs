//! Our notes in KIF's comments.
//!
//! KIF has no syntax for a score, a depth, a mark or the reason for a result. So each is a comment
//! line of its own, such as `*#評価値=35`, which other programs show as text.

use std::fmt::Write;

use taishi_core::Color;

use crate::{Evaluation, Mark, Ply};

/// "Evaluation". The score is for Black, whoever has moved.
const SCORE: &str = "#評価値=";
/// "Depth". It follows the score that it belongs to.
const DEPTH: &str = "#深さ=";
/// "Symbol", such as `!?`.
const MARK: &str = "#記号=";
/// "Reason for the end of the game".
pub(super) const REASON: &str = "#終局理由=";

/// Turns the mover's score into Black's, or Black's into the mover's.
fn flipped_for_white(centipawns: i32, mover: Color) -> i32 {
    if mover == Color::Black { centipawns } else { centipawns.saturating_neg() }
}

/// If a line of a comment is a note on this move, puts what it says into the move and returns true.
pub(super) fn read_into(ply: &mut Ply, mover: Color, line: &str) -> bool {
    if let Some(Ok(for_black)) = line.strip_prefix(SCORE).map(str::parse) {
        ply.score = Some(Evaluation { centipawns: flipped_for_white(for_black, mover), depth: 0 });
    } else if let Some(Ok(depth)) = line.strip_prefix(DEPTH).map(str::parse)
        && let Some(score) = &mut ply.score
    {
        score.depth = depth;
    } else if let Some(mark) = line.strip_prefix(MARK).and_then(Mark::from_symbol) {
        ply.mark = Some(mark);
    } else {
        return false;
    }
    true
}

/// Writes the notes for a move's score and its mark, if it has them.
pub(super) fn write(text: &mut String, ply: &Ply, mover: Color) {
    if let Some(Evaluation { centipawns, depth }) = ply.score {
        let _ = writeln!(text, "*{SCORE}{}", flipped_for_white(centipawns, mover));
        let _ = writeln!(text, "*{DEPTH}{depth}");
    }
    if let Some(mark) = ply.mark {
        let _ = writeln!(text, "*{MARK}{}", mark.symbol());
    }
}

fn resembles_a_note(line: &str) -> bool {
    [SCORE, DEPTH, MARK, REASON].iter().any(|note| line.trim_start_matches(' ').starts_with(note))
}

/// Puts a space before a line of a person's comment if it could be taken for a note.
pub(super) fn escape(line: String) -> String {
    if resembles_a_note(&line) { format!(" {line}") } else { line }
}

/// Takes off the space that [`escape`] has added.
pub(super) fn unescape(line: &str) -> &str {
    match line.strip_prefix(' ') {
        Some(rest) if resembles_a_note(rest) => rest,
        _ => line,
    }
}
