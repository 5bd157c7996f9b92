//! The comments that programs write: `{+0.07/13 0.2}`, `{[%emt 0:00:12]}` and XBoard's diagram.

use std::time::Duration;

use taishi_core::Score;

use crate::{Evaluation, Ply};

#[derive(Default)]
pub(super) struct Annotation<'a> {
    pub(super) score: Option<Evaluation>,
    pub(super) time: Option<Duration>,
    /// What a person wrote.
    pub(super) text: &'a str,
}

/// Reads `12.5`, `12.5s`, `1:02` or `0:01:02`.
fn duration(text: &str) -> Option<Duration> {
    let part = |total: f64, part: &str| {
        part.starts_with(|digit: char| digit.is_ascii_digit())
            .then_some(60.0 * total + part.parse::<f64>().ok()?)
    };
    let seconds = text
        .trim_end_matches('s')
        .split(':')
        .try_fold(0.0, part)
        .filter(|&seconds| seconds < 1e9)?;
    Some(Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// Reads `+0.07/13`, or `-M4/18` for a mate in so many plies.
fn score(word: &str) -> Option<Evaluation> {
    let (pawns, depth) = word.split_once('/')?;
    let centipawns = if let Some(plies) = pawns.trim_start_matches(['+', '-']).strip_prefix('M') {
        Score::mate(!pawns.starts_with('-'), plies.parse::<u16>().ok()?.into()).to_xboard()
    } else {
        (pawns.contains('.').then(|| pawns.parse::<f64>().ok())?? * 100.0).round() as i32
    };
    Some(Evaluation { centipawns, depth: depth.parse().ok()? })
}

/// The first word without a comma after it, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.trim_end_matches(','), rest.trim_start())
}

/// A comment before the first move, unless it is XBoard's diagram of the start position.
pub(super) fn introduction(comment: &str) -> &str {
    let text = comment.trim();
    let is_diagram = text.starts_with("--------------\n") && text.ends_with("\n--------------");
    if is_diagram { "" } else { text }
}

impl<'a> Annotation<'a> {
    pub(super) fn parse(comment: &'a str) -> Self {
        let text = introduction(comment);
        let (first, rest) = split_word(text);
        if let Some(score) = score(first) {
            let (second, after) = split_word(rest);
            let time = duration(second);
            Self { score: Some(score), time, text: if time.is_some() { after } else { rest } }
        } else if let ("[%emt", Some((time, after))) = (first, rest.split_once(']'))
            && let Some(time) = duration(time)
        {
            Self { score: None, time: Some(time), text: after.trim_start() }
        } else {
            Self { text, ..Self::default() }
        }
    }
}

/// Whether a text is how a program says why a game ended.
pub(super) fn states_a_reason(text: &str) -> bool {
    const WHOLE: [&str; 8] =
        ["draw", "mate", "crash", "hang", "refusal", "default", "time", "timeout"];
    const PARTS: [&str; 25] = [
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
    let lower = text.to_lowercase();
    let is_short =
        text.len() <= 120 && !text.contains(['\n', '{', '}', '[']) && text == text.trim();
    is_short && (WHOLE.contains(&lower.as_str()) || PARTS.iter().any(|part| lower.contains(part)))
}

/// The comment that holds a move's score and time, if it has either.
pub(super) fn of(ply: &Ply) -> Option<String> {
    let fraction = |time: Duration| {
        format!(".{:03}", time.subsec_millis())
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    match (ply.score, ply.time) {
        (Some(Evaluation { centipawns, depth }), time) => {
            let time = time
                .map(|time| format!(" {}{}", time.as_secs(), fraction(time)))
                .unwrap_or_default();
            Some(format!("{{{:+.2}/{depth}{time}}}", f64::from(centipawns) / 100.0))
        }
        (None, Some(time)) => {
            let seconds = time.as_secs();
            Some(format!(
                "{{[%emt {}:{:02}:{:02}{}]}}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60,
                fraction(time)
            ))
        }
        (None, None) => None,
    }
}
