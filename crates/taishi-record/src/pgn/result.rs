//! Results and their reasons.
//!
//! A game ends in `1-0`, `0-1` or `1/2-1/2`, or in `*` if it is unfinished. Programs put the reason
//! in a comment just before that: `{White mates} 1-0`. PGN gives a variation no result, so Taishi
//! ends a variation that has a result with a comment that holds a command: `{[%result 1-0
//! checkmate]}`.

use taishi_core::Color;

use crate::{Ending, one_line};

pub(super) const UNFINISHED: &str = "*";
const VARIATION_COMMAND: &str = "[%result ";

/// A longer comment is a person's prose, whichever words it has.
const MAX_REASON_BYTES: usize = 120;
/// Words that are a reason only when they are the whole comment.
const WHOLE_REASONS: [&str; 8] =
    ["draw", "mate", "crash", "hang", "refusal", "default", "time", "timeout"];
/// Words that make a reason of any short comment that has them.
const PARTS_OF_REASONS: [&str; 25] = [
    "checkmate",
    "stalemate",
    "white mates",
    "black mates",
    "resigns",
    "resignation",
    "on time",
    "forfeit",
    "repetition",
    "adjudicat",
    "bare king",
    "royal captured",
    "perpetual check",
    "move limit",
    "illegal move",
    "false ",
    "output flood",
    "entering king",
    "disconnect",
    "white wins",
    "black wins",
    "draw by",
    "draw agreed",
    "draw:",
    "move rule",
];

/// The result that a word such as `1-0` gives, with no reason yet.
pub(super) fn from_word(word: &str) -> Option<Ending> {
    let winner = match word {
        "1-0" => Some(Color::Black),
        "0-1" => Some(Color::White),
        "1/2-1/2" | "½-½" | "1/2" => None,
        _ => return None,
    };
    Some(Ending { winner, reason: String::new() })
}

/// The word for a result, or for the lack of one.
pub(super) fn to_word(ending: Option<&Ending>) -> &'static str {
    let Some(ending) = ending else { return UNFINISHED };
    match ending.winner {
        Some(Color::Black) => "1-0",
        Some(Color::White) => "0-1",
        None => "1/2-1/2",
    }
}

/// Whether a comment's text is how a program says why a game ended.
pub(super) fn states_a_reason(text: &str) -> bool {
    let is_short_phrase = text.len() <= MAX_REASON_BYTES
        && !text.contains(['\n', '{', '}', '['])
        && text == text.trim();
    let lower_case = text.to_lowercase();
    is_short_phrase
        && (WHOLE_REASONS.contains(&lower_case.as_str())
            || PARTS_OF_REASONS.iter().any(|part| lower_case.contains(part)))
}

/// The result of a variation, if a comment's text is our command for one.
pub(super) fn from_variation_command(comment: &str) -> Option<Ending> {
    let arguments = comment.trim().strip_prefix(VARIATION_COMMAND)?.strip_suffix(']')?;
    let (word, reason) = arguments.split_once(' ').unwrap_or((arguments, ""));
    Some(Ending { reason: reason.into(), ..from_word(word)? })
}

/// The comment, with its braces, that gives a variation this result.
pub(super) fn to_variation_command(ending: &Ending) -> String {
    // No comment can hold a closing brace.
    let reason = one_line(&ending.reason).replace('}', ")");
    let arguments = format!("{} {reason}", to_word(Some(ending)));
    format!("{{{VARIATION_COMMAND}{}]}}", arguments.trim_end())
}
