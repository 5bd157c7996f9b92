use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use taishi_record::pgn;

use super::arguments::Common;
use super::progress;
use crate::files::{Failures, Sink, Source, extension};
use crate::kif_output::KifOutput;
use crate::record_stream;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One `position …` line a game
    Usi,
    /// Each game's last position
    Sfen,
    /// Kakinoki's KIF: in Shift_JIS if --out ends in .kif, and otherwise in UTF-8
    #[value(alias = "kifu")]
    Kif,
    /// XBoard's PGN
    Pgn,
}

/// Convert games between KIF, PGN, USI and SFEN. Match output is read too
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files or folders of games, in any of the formats [default: standard input]
    files: Vec<PathBuf>,
    /// The format to write [default: by the ending of --out]
    #[arg(
        long,
        value_enum,
        value_name = "FORMAT",
        ignore_case = true,
        required_unless_present = "out"
    )]
    to: Option<Format>,
    /// With --to sfen, write every position of each game
    #[arg(long)]
    every_ply: bool,
    /// Convert only the Nth game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    common: Common,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (out, rules) = (arguments.common.out.as_deref(), arguments.common.preset.rules);
    let format = arguments.to.or_else(|| Format::from_str(&extension(out?), true).ok());
    let format =
        format.context("the ending of --out names no format: add --to usi, sfen, kif or pgn")?;
    let (mut kif, mut sink) =
        (KifOutput::new(out), Sink::new(out.filter(|_| format != Format::Kif))?);
    let (mut failures, bar) = (Failures::default(), progress::counter(|| None));
    record_stream::for_each(
        &Source::expand(&arguments.files)?,
        rules,
        arguments.game,
        &mut failures,
        |record| {
            bar.inc(1);
            bar.suspend(|| match format {
                Format::Usi => sink.write(format!("position {}\n", record.game(rules))),
                Format::Sfen if arguments.every_ply => record
                    .game(rules)
                    .positions()
                    .try_for_each(|position| sink.write(format!("{position}\n"))),
                Format::Sfen => sink.write(format!("{}\n", record.game(rules).position())),
                Format::Kif => kif.add(record),
                Format::Pgn => sink.write(pgn::write(&record)),
            })
        },
    )?;
    bar.finish_and_clear();
    kif.finish(&failures).and_then(|()| sink.finish(&failures)).and(failures.verdict())
}
