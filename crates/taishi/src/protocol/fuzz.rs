//! Entry points to the parsers for `tests/fuzz`. They exist only in a build for fuzzing.
#![allow(missing_docs)]

use taishi_core::Game;
use taishi_engine::options;

use super::lines::Lines;
use super::usi::{Command, Dialect};
use super::xboard;

/// Parses every line, and throws the results away: the fuzzer looks only for a panic.
fn commands(bytes: &[u8], dialect: Dialect) {
    for line in Lines::new(bytes).flatten() {
        match Command::parse(&line, dialect) {
            Ok(Command::Position(text)) => {
                drop(dialect.read_game(&text).map(|game| game.outcome()));
            }
            Ok(Command::Go(go)) => drop(go.job(&Game::default(), dialect)),
            Ok(Command::SetOption { name, .. }) => drop(options::find(&name)),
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
