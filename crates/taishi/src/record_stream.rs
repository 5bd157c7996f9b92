//! The games in the user's files, whatever their format.

use anyhow::{Result, ensure};
use taishi_arena::GameLine;
use taishi_core::Rules;
use taishi_record::{Ending, ReadError, Record, positions};

use crate::files::{Failures, Source};

/// The games of a text. One that gives no result gets that of the rules, if they have one.
pub(crate) fn parse(
    text: &str,
    rules: Rules,
) -> impl Iterator<Item = Result<Record, ReadError>> + '_ {
    let mut lines =
        text.lines().zip(1..).filter(|(line, _)| !positions::is_comment(line)).peekable();
    let games = if lines.peek().is_some_and(|(line, _)| line.trim_start().starts_with("{\"")) {
        Box::new(lines.map(|(line, number)| {
            GameLine::parse(line)
                .and_then(|game| game.to_record())
                .map_err(|error| ReadError::new(number, error))
        }))
    } else {
        taishi_record::read(text)
    };
    games.map(move |game| {
        let mut record = game?;
        let by_the_rules = record.game(rules).outcome().map(Ending::from);
        record.ending = match (record.ending.take(), by_the_rules) {
            (Some(given), Some(found))
                if given.reason.is_empty() && given.winner == found.winner =>
            {
                Some(found)
            }
            (given, found) => given.or(found),
        };
        Ok(record)
    })
}

/// Visits every game, or only the one with this number. Bad ones are reported and passed over.
pub(crate) fn for_each(
    sources: &[Source],
    rules: Rules,
    only: Option<u64>,
    failures: &mut Failures,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    for source in sources {
        let Ok(text) = source.read_text().map_err(|error| failures.report(error)) else { continue };
        for game in parse(&text, rules) {
            number += 1;
            if only.is_none_or(|only| only == number) {
                match game {
                    Ok(record) => visit(record)?,
                    Err(error) => failures.report(format!("{source}, {error}")),
                }
            }
            if only == Some(number) {
                return Ok(());
            }
        }
    }
    failures.verdict().or_else(|error| if number == 0 { Err(error) } else { Ok(()) })?;
    ensure!(only.is_none(), "there is no game {}: the input has {number}", only.unwrap_or(0));
    Ok(())
}
