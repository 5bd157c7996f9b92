//! Keeping finished searches, so that a long job that is interrupted need not do them again.

use serde::{Deserialize, Serialize};
use serde_json::json;
use taishi_core::{Game, Move};
use taishi_search::{Equipment, Limits, Line, Report, Score};

use crate::notation::usi_line;

/// Somewhere to keep lines of text.
pub trait Memo: Send + Sync {
    /// What was noted under a key.
    fn recall(&self, key: u128) -> Option<String>;
    /// Whether some of its lines may be from version 1 of the journal, whose keys were made in another way.
    fn has_version_1_keys(&self) -> bool;
    /// Keeps a line.
    fn note(&self, key: u128, line: &str);
}

/// All that decides a search's answer.
pub(crate) struct Question<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    pub(crate) equipment: Equipment,
}

impl Question<'_> {
    /// The answer to this very question, if it has been noted.
    pub(crate) fn recall(&self, memo: &dyn Memo) -> Option<Report> {
        let mut text = memo.recall(self.key());
        if text.is_none() && memo.has_version_1_keys() {
            text = memo.recall(self.version_1_key()?);
        }
        read_report(&text?, self.game)
    }

    pub(crate) fn note(&self, memo: &dyn Memo, report: &Report) {
        let lines: Vec<_> = report.lines.iter().map(KeptLine::from).collect();
        memo.note(self.key(), &json!([report.nodes, lines]).to_string());
    }

    /// The settings go in by their own serialised form, so that a new one cannot be left out.
    fn key(&self) -> u128 {
        let Self { game, limits, equipment } = self;
        let settings =
            json!([equipment, limits, game.rules(), game.max_plies(), game.position().ply()]);
        u128::from(crc32fast::hash(settings.to_string().as_bytes())) << 64
            | u128::from(game.route_hash())
    }

    /// The key under which version 1 of the journal kept an answer. That version told one folder of tables from
    /// another only by their number, so its answers are not trusted for an analysis with tables.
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

/// A line as the journal has it: its score as a number, its depth, its furthest ply, whether the tables
/// have solved it, and its moves.
#[derive(Serialize, Deserialize)]
struct KeptLine(i32, u32, u32, bool, String);

impl From<&Line> for KeptLine {
    fn from(line: &Line) -> Self {
        Self(line.score.value(), line.depth, line.seldepth, line.is_solved, usi_line(&line.moves))
    }
}

impl KeptLine {
    /// There is none unless its moves are legal in the game.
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

/// There is none if the text is damaged, and the position is then searched again.
fn read_report(text: &str, game: &Game) -> Option<Report> {
    let (nodes, kept): (u64, Vec<KeptLine>) = serde_json::from_str(text).ok()?;
    let lines: Vec<_> = kept.iter().map(|line| line.to_line(game)).collect::<Option<_>>()?;
    (!lines.is_empty()).then(|| Report { lines, nodes, ..Report::default() })
}
