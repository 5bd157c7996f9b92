//! The comments that programs write after a move.
//!
//! `{+0.07/13 0.2}` is a score in pawns for the mover, a depth, and the seconds that the move took.
//! `{[%emt 0:00:12]}` is only the "elapsed move time". A person's words may follow either.

use std::time::Duration;

use taishi_core::Score;

use crate::{Evaluation, Ply};

/// A number of seconds from here up is taken for something other than a time.
const SECONDS_LIMIT: f64 = 1e9;

/// A comment, split into what a program wrote and what a person did.
#[derive(Default)]
pub(super) struct Annotation<'a> {
    pub(super) score: Option<Evaluation>,
    pub(super) time: Option<Duration>,
    /// The rest of the comment.
    pub(super) text: &'a str,
}

impl<'a> Annotation<'a> {
    /// Reads a comment's text, without its braces.
    pub(super) fn parse(comment: &'a str) -> Self {
        let text = unless_a_diagram(comment);
        let (first_word, rest) = split_word(text);
        if let Some(score) = parse_score(first_word) {
            let (second_word, after) = split_word(rest);
            let time = parse_duration(second_word);
            Self { score: Some(score), time, text: if time.is_some() { after } else { rest } }
        } else if first_word == "[%emt"
            && let Some((time, after)) = rest.split_once(']')
            && let Some(time) = parse_duration(time)
        {
            Self { score: None, time: Some(time), text: after.trim_start() }
        } else {
            Self { text, ..Self::default() }
        }
    }
}

/// A comment's text, trimmed, or nothing if it is a diagram. XBoard draws the start position in a
/// comment, between two rows of dashes, though the tag `FEN` says the same.
pub(super) fn unless_a_diagram(comment: &str) -> &str {
    let text = comment.trim();
    let is_diagram = text.starts_with("--------------\n") && text.ends_with("\n--------------");
    if is_diagram { "" } else { text }
}

/// Splits a text into its first word, without any comma after it, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.trim_end_matches(','), rest.trim_start())
}

/// Reads `12.5`, `12.5s`, `1:02` or `0:01:02`.
fn parse_duration(text: &str) -> Option<Duration> {
    let mut seconds = 0.0;
    for part in text.trim_end_matches('s').split(':') {
        // Parsing alone would let in a sign, and words such as `inf`.
        if !part.starts_with(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        seconds = 60.0 * seconds + part.parse::<f64>().ok()?;
    }
    (seconds < SECONDS_LIMIT).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// Reads `+0.07/13`, or `-M4/18` for a mate in so many plies.
fn parse_score(word: &str) -> Option<Evaluation> {
    let (score, depth) = word.split_once('/')?;
    let centipawns = if let Some(plies) = score.trim_start_matches(['+', '-']).strip_prefix('M') {
        let mover_wins = !score.starts_with('-');
        Score::mate(mover_wins, plies.parse::<u16>().ok()?.into()).to_xboard()
    } else if score.contains('.') {
        (score.parse::<f64>().ok()? * 100.0).round() as i32
    } else {
        // With no decimal point it is something else, such as `1/2`.
        return None;
    };
    Some(Evaluation { centipawns, depth: depth.parse().ok()? })
}

/// The comment, with its braces, that holds a move's score and time, if it has either.
pub(super) fn write(ply: &Ply) -> Option<String> {
    let Some(Evaluation { centipawns, depth }) = ply.score else {
        return ply.time.map(elapsed_time_comment);
    };
    let pawns = f64::from(centipawns) / 100.0;
    Some(match ply.time {
        Some(time) => format!("{{{pawns:+.2}/{depth} {}{}}}", time.as_secs(), fraction(time)),
        None => format!("{{{pawns:+.2}/{depth}}}"),
    })
}

fn elapsed_time_comment(time: Duration) -> String {
    let seconds = time.as_secs();
    let clock = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("{{[%emt {clock}{}]}}", fraction(time))
}

/// The decimals of a time's seconds, such as `.25`, or nothing for a whole number of seconds.
fn fraction(time: Duration) -> String {
    let decimals = format!(".{:03}", time.subsec_millis());
    decimals.trim_end_matches('0').trim_end_matches('.').to_owned()
}
