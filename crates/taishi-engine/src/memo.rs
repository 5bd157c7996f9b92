//! Keeping finished analyses, so that a long job that is interrupted need not do them again.

use serde_json::json;
use taishi_core::{Game, Position};
use taishi_search::{Clock, Equipment, Limits, Line, Report, Score};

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

/// A line's score as a number, depth, furthest ply, whether it is solved, and its moves.
type KeptLine = (i32, u32, u32, bool, String);

/// It stands for the question, and for all else that decides its answer. The settings are taken apart in full, so
/// that a new one cannot be left out.
pub(crate) fn key(game: &Game, limits: &Limits, equipment: Equipment) -> u128 {
    let Equipment { network, tables, hash_megabytes, threads } = equipment;
    let Limits {
        depth,
        nodes,
        soft_nodes,
        mate,
        movetime,
        clock,
        moves,
        lines,
        contempt,
        whole_depths,
        ignores_tables,
    } = limits;
    let clock = clock.map(|Clock { remaining, increment, byoyomi, moves_to_go, overhead }| {
        (remaining, increment, byoyomi, moves_to_go, overhead)
    });
    let settings = json!([
        [network, tables, hash_megabytes, threads],
        [depth, nodes, soft_nodes, mate, movetime, clock],
        [usi_line(moves), lines.max(&1), contempt, whole_depths, ignores_tables],
        [game.rules().name(), game.max_plies(), game.position().ply()],
    ]);
    u128::from(crc32fast::hash(settings.to_string().as_bytes())) << 64
        | u128::from(game.route_hash())
}

/// The key under which version 1 of the journal kept an answer. That told one folder of tables from another only by
/// their number, so there is none for an analysis with tables.
fn version_1_key(game: &Game, limits: &Limits, equipment: Equipment) -> Option<u128> {
    let number = |limit: Option<u128>| limit.map_or(String::new(), |limit| limit.to_string());
    let movetime = limits.movetime.map(|time| time.as_millis());
    let bounds = [limits.depth.map(u128::from), limits.nodes.map(u128::from), movetime].map(number);
    let settings = format!(
        "{} {} {} {} {:08x} 0 {}",
        bounds.join(","),
        limits.lines.max(1),
        usi_line(&limits.moves),
        game.rules(),
        equipment.network.unwrap_or(0),
        equipment.hash_megabytes
    );
    let [settings, past] =
        [settings, game.to_string()].map(|text| u128::from(crc32fast::hash(text.as_bytes())));
    let key = settings << 96 | past << 64 | u128::from(game.position().hash());
    equipment.tables.is_none().then_some(key)
}

/// The answer to this very question, if it has been noted.
pub(crate) fn recall(
    memo: &dyn Memo,
    game: &Game,
    limits: &Limits,
    equipment: Equipment,
) -> Option<Report> {
    let text = memo.recall(key(game, limits, equipment)).or_else(|| {
        memo.recall(memo.has_version_1_keys().then(|| version_1_key(game, limits, equipment))??)
    })?;
    read(&text, game)
}

pub(crate) fn write(report: &Report) -> String {
    let kept = |line: &Line| {
        (line.score.value(), line.depth, line.seldepth, line.is_solved, usi_line(&line.moves))
    };
    json!([report.nodes, report.lines.iter().map(kept).collect::<Vec<KeptLine>>()]).to_string()
}

/// None if the text is damaged, and the position is then searched again.
fn read(text: &str, game: &Game) -> Option<Report> {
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
