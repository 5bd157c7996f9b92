//! Keeping finished analyses, so that a long job that is interrupted need not do them again.

use taishi_core::{Game, Position};
use taishi_search::{Limits, Line, Report, Score, Searcher};

use crate::notation::usi_line;

/// Somewhere to keep lines of text.
pub trait Memo: Send + Sync {
    /// What was noted under a key.
    fn recall(&self, key: u128) -> Option<String>;
    /// Keeps a line.
    fn note(&self, key: u128, line: &str);
}

/// A line's score as a number, depth, furthest ply, whether it is solved, and its moves.
type KeptLine = (i32, u32, u32, bool, String);

/// It stands for the question, and for all else that decides its answer.
pub(crate) fn key(game: &Game, limits: &Limits, searcher: &Searcher) -> u128 {
    let number = |limit: Option<u128>| limit.map_or(String::new(), |limit| limit.to_string());
    let bounds = [
        limits.depth.map(u128::from),
        limits.nodes.map(u128::from),
        limits.movetime.map(|time| time.as_millis()),
    ]
    .map(number);
    let settings = format!(
        "{} {} {} {} {}",
        bounds.join(","),
        limits.lines.max(1),
        usi_line(&limits.moves),
        game.rules(),
        searcher.fingerprint(game.rules())
    );
    let [settings, past] =
        [settings, game.to_string()].map(|text| u128::from(crc32fast::hash(text.as_bytes())));
    settings << 96 | past << 64 | u128::from(game.position().hash())
}

pub(crate) fn write(report: &Report) -> String {
    let kept = |line: &Line| {
        (line.score.value(), line.depth, line.seldepth, line.is_solved, usi_line(&line.moves))
    };
    serde_json::json!([report.nodes, report.lines.iter().map(kept).collect::<Vec<KeptLine>>()])
        .to_string()
}

/// None if the text is damaged, and the position is then searched again.
pub(crate) fn read(text: &str, game: &Game) -> Option<Report> {
    let (nodes, kept): (u64, Vec<KeptLine>) = serde_json::from_str(text).ok()?;
    let line = |(value, depth, seldepth, is_solved, moves): KeptLine| {
        let mut position: Position = *game.position();
        let legal = |word: &str| {
            let mv = word.parse().ok().filter(|&mv| position.is_legal(mv, game.rules()))?;
            position.play_unchecked(mv);
            Some(mv)
        };
        let moves = moves.split(' ').map(legal).collect::<Option<_>>()?;
        let mut line = Line::exact(game.position(), moves, Score::from_value(value), depth);
        (line.seldepth, line.is_solved) = (seldepth, is_solved);
        Some(line)
    };
    let lines: Vec<_> = kept.into_iter().map(line).collect::<Option<_>>()?;
    (!lines.is_empty()).then(|| Report { lines, nodes, ..Report::default() })
}
