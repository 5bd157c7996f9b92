//! `taishi convert`.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use taishi_output::RecordSink;
use taishi_record::{Format, Record, extension};

use crate::cli::arguments::Games;
use crate::cli::progress;
use crate::io::games;

/// Lists the file extensions that select a format for writing. KIF has two, one for each encoding.
fn names(format: Format) -> impl Iterator<Item = &'static str> {
    format.extensions().iter().copied().filter(move |ending| ending.starts_with(format.name()))
}

fn written_as(name: &str) -> Option<Format> {
    Format::writable().find(|&format| names(format).any(|known| known.eq_ignore_ascii_case(name)))
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let values = Format::writable()
        .map(|format| PossibleValue::new(format.name()).aliases(names(format).skip(1)));
    PossibleValuesParser::new(values).try_map(|name| written_as(&name).ok_or("no such format"))
}

/// Convert games between KIF, PGN, USI and SFEN. KI2, match output and self-play are read too
///
/// USI is one `position` line a game, and SFEN is each game's last position. KIF is in Shift_JIS if
/// --out ends in .kif, and otherwise in UTF-8.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The format to write [default: by the extension of --out]
    #[arg(
        long,
        value_parser = format_parser(),
        value_name = "FORMAT",
        ignore_case = true,
        required_unless_present = "out"
    )]
    to: Option<Format>,
    /// With --to sfen, write every position of each game
    #[arg(long)]
    every_ply: bool,
    /// Convert only the Nth of the games that pass the filters
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    games: Games,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (selection, out) = arguments.games.select(arguments.game)?;
    let format = arguments.to.or_else(|| written_as(&extension(out?))).with_context(|| {
        format!(
            "the extension of --out names no format: add --to with {}",
            Format::writable_names()
        )
    })?;
    let inputs = selection.inputs();
    let bar = progress::counter(|| None);
    let mut sink = RecordSink::new(out, format, &inputs, selection.is_every_game())?;
    let diagnostics = games::for_each(selection, |record| {
        bar.inc(1);
        bar.suspend(|| {
            if format == Format::SFEN && arguments.every_ply {
                record.positions().try_for_each(|position| {
                    sink.add(&Record { tags: record.tags.clone(), ..Record::new(position) })
                })
            } else {
                sink.add(&record)
            }
        })?;
        Ok(())
    })?;
    bar.finish_and_clear();
    diagnostics.finish(sink).and(diagnostics.exit_result())
}
