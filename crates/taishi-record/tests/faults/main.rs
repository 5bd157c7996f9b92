//! Records as other programs and people write them. Each file in `tests/data` stands for a kind of
//! mistake that readers make. The documentation of `kif` and `pgn` explains their syntax.

mod kif_records;
mod pgn_records;
mod results;
mod streams;

use taishi_core::Color;
use taishi_record::{Ending, ReadError, Reader, Record, kif, text};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn file_text(name: &str) -> String {
    text::decode(&file(name)).unwrap()
}

/// All that a reader makes of a text.
struct Reading {
    games: Vec<Result<Record, ReadError>>,
    notes: Vec<String>,
}

fn read(bytes: impl AsRef<[u8]>) -> Reading {
    let mut reader = Reader::new(bytes.as_ref());
    let games = reader.by_ref().map(|entry| entry.record).collect();
    Reading { games, notes: reader.take_notes().iter().map(ToString::to_string).collect() }
}

/// The game of a text that must have exactly one, and must give no notes.
#[track_caller]
fn only(bytes: impl AsRef<[u8]>) -> Record {
    let Reading { mut games, notes } = read(bytes);
    assert_eq!(games.len(), 1, "{games:?}");
    assert!(notes.is_empty(), "{notes:?}");
    games.remove(0).unwrap()
}

/// The error for the first game of a text, which must be bad.
#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).games.remove(0).unwrap_err().to_string()
}

/// A record's main line in USI's notation.
fn moves(record: &Record) -> String {
    record.plies.iter().map(|ply| ply.mv.to_string()).collect::<Vec<_>>().join(" ")
}

fn as_kif(record: &Record) -> String {
    kif::write(record, kif::Charset::Utf8)
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with a record's field")]
fn ending(winner: Option<Color>, reason: &str) -> Option<Ending> {
    Some(Ending { winner, reason: reason.into() })
}
