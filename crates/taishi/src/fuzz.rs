//! Doors to the parsers for `tests/fuzz`. They exist only in a build for fuzzing.
#![allow(missing_docs)]

use taishi_core::{Game, Rules};
use taishi_record::{ReadError, Record, text};

use crate::engine::{Options, options};
use crate::lines::Lines;
use crate::protocol::usi::{Command, Dialect};
use crate::protocol::xboard;

fn commands(bytes: &[u8], dialect: Dialect) {
    for line in Lines::new(bytes).flatten() {
        match Command::parse(&line, dialect) {
            Ok(Command::Position(text)) => {
                drop(dialect.read_game(&text).map(|game| game.outcome()))
            }
            Ok(Command::Go(go)) => drop(go.job(&Game::default(), dialect)),
            Ok(Command::SetOption { name, value }) => {
                drop(
                    options::find(&name)
                        .and_then(|option| Options::new(Rules::Standard).set(option, &value)),
                );
            }
            _ => {}
        }
    }
}

pub fn usi(bytes: &[u8]) {
    commands(bytes, Dialect::Usi);
}

pub fn uci(bytes: &[u8]) {
    commands(bytes, Dialect::Uci);
}

pub fn xboard(bytes: &[u8]) {
    Lines::new(bytes).flatten().for_each(|line| drop(xboard::Command::parse(&line)));
}

pub fn records(bytes: &[u8]) -> Vec<Result<Record, ReadError>> {
    crate::record_stream::parse(&text::decode(bytes).unwrap_or_default(), Rules::Standard).collect()
}
