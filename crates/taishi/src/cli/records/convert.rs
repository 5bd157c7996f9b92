use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use taishi_output::RecordSink;
use taishi_record::{Format, Record, extension};

use crate::cli::arguments::Common;
use crate::cli::progress;
use crate::cli::records::filter::FilterArguments;
use crate::io::games::{self, Wanted};
use crate::io::{Problems, sources};

fn writable() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.is_writable())
}

/// Of a format's file endings, those that say what is written. KIF has one for each encoding.
fn names(format: Format) -> impl Iterator<Item = &'static str> {
    format.extensions().iter().copied().filter(move |ending| ending.starts_with(format.name()))
}

fn written_as(name: &str) -> Option<Format> {
    writable().find(|&format| names(format).any(|known| known.eq_ignore_ascii_case(name)))
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let values =
        writable().map(|format| PossibleValue::new(format.name()).aliases(names(format).skip(1)));
    PossibleValuesParser::new(values).try_map(|name| written_as(&name).ok_or("no such format"))
}

/// Convert games between KIF, PGN, USI and SFEN. KI2, match output and self-play are read too
///
/// USI is one `position` line a game, and SFEN is each game's last position. KIF is in Shift_JIS if
/// --out ends in .kif, and otherwise in UTF-8.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files or folders of games, in any of the formats [default: standard input]
    files: Vec<PathBuf>,
    /// The format to write [default: by the ending of --out]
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
    /// Convert only the Nth game, of those that are chosen
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    filter: FilterArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Common { out, rules } = &arguments.common;
    let format = arguments.to.or_else(|| written_as(&extension(out.as_ref()?)));
    let format =
        format.context("the ending of --out names no format: add --to usi, sfen, kif or pgn")?;
    let sources = sources::expand(&arguments.files)?;
    let inputs = sources::inputs(&sources);
    let wanted =
        Wanted { rules: *rules, filter: arguments.filter.to_filter(), only: arguments.game };
    let mut sink = RecordSink::new(out.as_deref(), format, &inputs, wanted.is_every_game())?;
    let (mut problems, bar) = (Problems::default(), progress::counter(|| None));
    games::for_each(&sources, wanted, &mut problems, |record| {
        bar.inc(1);
        bar.suspend(|| {
            if format == Format::SFEN && arguments.every_ply {
                record.positions().try_for_each(|position| {
                    sink.add(&Record { tags: record.tags.clone(), ..Record::new(position) })
                })
            } else {
                sink.add(&record)
            }
        })
    })?;
    bar.finish_and_clear();
    problems.finish(sink).and(problems.verdict())
}
