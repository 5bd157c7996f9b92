//! The comments that programs write: `{+0.07/13 0.2}`, `{[%emt 0:00:12]}` and XBoard's diagram.

use std::time::Duration;

use crate::{Ply, Score};

#[derive(Default)]
pub(super) struct Annotation<'a> {
    pub(super) score: Option<Score>,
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

fn score(word: &str) -> Option<Score> {
    let (pawns, depth) = word.split_once('/').filter(|(pawns, _)| pawns.contains('.'))?;
    Some(Score {
        centipawns: (pawns.parse::<f64>().ok()? * 100.0).round() as i32,
        depth: depth.parse().ok()?,
    })
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl<'a> Annotation<'a> {
    pub(super) fn parse(comment: &'a str) -> Self {
        let text = comment.trim();
        let (first, rest) = split_word(text);
        if text.starts_with("--------------\n") && text.ends_with("\n--------------") {
            Self::default()
        } else if let Some(score) = score(first) {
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

/// The comment that holds a move's score and time, if it has either.
pub(super) fn of(ply: &Ply) -> Option<String> {
    let fraction = |time: Duration| {
        format!(".{:03}", time.subsec_millis())
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    match (ply.score, ply.time) {
        (Some(Score { centipawns, depth }), time) => {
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
