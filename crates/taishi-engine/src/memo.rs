//! Caches finished searches, so that a long job can resume after an interruption without repeating them.

use serde::{Deserialize, Serialize};
use serde_json::json;
use taishi_core::{Game, Move};
use taishi_search::{Equipment, Limits, Line, Report, Score};

use crate::notation::usi_line;

/// A cache of finished searches, each stored as one line of text. The commands implement it with a journal file.
pub trait Memo: Send + Sync {
    /// Returns the text that was stored under a key.
    fn recall(&self, key: u128) -> Option<String>;
    /// Whether some entries may come from version 1 of the journal, which computed its keys differently.
    fn has_version_1_keys(&self) -> bool;
    /// Stores a line of text under a key.
    fn note(&self, key: u128, line: &str);
}

/// All the inputs that determine a search's result.
pub(crate) struct Question<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    pub(crate) equipment: Equipment,
}

impl Question<'_> {
    /// Returns the cached report for exactly these inputs, if there is one.
    pub(crate) fn recall(&self, memo: &dyn Memo) -> Option<Report> {
        let mut text = memo.recall(self.key());
        if text.is_none() && memo.has_version_1_keys() {
            text = memo.recall(self.version_1_key()?);
        }
        read_report(&text?, self.game)
    }

    pub(crate) fn note(&self, memo: &dyn Memo, report: &Report) {
        let lines: Vec<_> = report.lines.iter().map(CachedLine::from).collect();
        memo.note(self.key(), &json!([report.nodes, lines]).to_string());
    }

    /// The cache key: a checksum of the settings in the high 64 bits, and a hash of the game's history in the low
    /// bits. The settings are hashed in their serialised form, so that a new field is included automatically.
    fn key(&self) -> u128 {
        let Self { game, limits, equipment } = self;
        let settings =
            json!([equipment, limits, game.rules(), game.max_plies(), game.position().ply()]);
        u128::from(crc32fast::hash(settings.to_string().as_bytes())) << 64
            | u128::from(game.history_hash())
    }

    /// The key under which version 1 of the journal stored a result. That key recorded only the number of tablebase
    /// files, and so could confuse two folders. So an analysis that uses such a folder gets no version 1 key.
    fn version_1_key(&self) -> Option<u128> {
        let Self { game, limits, equipment } = self;
        if equipment.tables.is_some() {
            return None;
        }
        let number = |limit: Option<u128>| limit.map_or(String::new(), |limit| limit.to_string());
        let movetime = limits.movetime.map(|time| time.as_millis());
        let bounds = [limits.depth.map(u128::from), limits.nodes.map(u128::from), movetime];
        let settings = format!(
            "{} {} {} {} {:08x} 0 {}",
            bounds.map(number).join(","),
            limits.lines.max(1),
            usi_line(&limits.moves),
            game.rules(),
            equipment.network.unwrap_or(0),
            equipment.hash_megabytes
        );
        let checksum = |text: &str| u128::from(crc32fast::hash(text.as_bytes()));
        let position = u128::from(game.position().hash());
        Some(checksum(&settings) << 96 | checksum(&game.to_string()) << 64 | position)
    }
}

/// A line of play as the journal stores it. The fields are the score, the depth, the selective depth, whether the
/// tablebase has solved the line, and the moves.
#[derive(Serialize, Deserialize)]
struct CachedLine(i32, u32, u32, bool, String);

impl From<&Line> for CachedLine {
    fn from(line: &Line) -> Self {
        Self(line.score.value(), line.depth, line.seldepth, line.is_solved, usi_line(&line.moves))
    }
}

impl CachedLine {
    /// Restores the line of play. Returns `None` if any of its moves is illegal in the game.
    fn to_line(&self, game: &Game) -> Option<Line> {
        let &Self(value, depth, seldepth, is_solved, ref words) = self;
        let mut position = *game.position();
        let mut moves = Vec::new();
        for word in words.split(' ') {
            let mv: Move = word.parse().ok().filter(|&mv| position.is_legal(mv, game.rules()))?;
            position.play_unchecked(mv);
            moves.push(mv);
        }
        let mut line = Line::exact(game.position(), moves, Score::from_value(value), depth);
        line.seldepth = seldepth;
        line.is_solved = is_solved;
        Some(line)
    }
}

/// Parses a cached report. Returns `None` if the text is damaged, and the position is then searched again.
fn read_report(text: &str, game: &Game) -> Option<Report> {
    let (nodes, kept): (u64, Vec<CachedLine>) = serde_json::from_str(text).ok()?;
    let lines: Vec<_> = kept.iter().map(|line| line.to_line(game)).collect::<Option<_>>()?;
    (!lines.is_empty()).then(|| Report { lines, nodes, ..Report::default() })
}
