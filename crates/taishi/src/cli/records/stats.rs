//! `taishi stats`.

use anyhow::Result;
use clap::ValueEnum;
use taishi_output::Sink;
use taishi_record::extension;
use taishi_report::stats::Statistics;

use crate::cli::arguments::Games;
use crate::cli::progress;
use crate::io::games;

const ROWS_FOR_PEOPLE: usize = 15;
/// Even JSON has a limit on rows, because with long openings nearly every game would have a row of its own.
const ROWS_FOR_SCRIPTS: usize = 10_000;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    /// One object
    #[value(alias = "jsonl")]
    Json,
    /// One page, with charts
    #[value(alias = "htm")]
    Html,
}

/// Add up games: results by colour, player, reason and opening, lengths, princes and endings
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The format to write [default: by the extension of --out, or text]
    #[arg(long, value_enum, alias = "to", ignore_case = true)]
    format: Option<Format>,
    /// An opening is the position after this many plies
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=100))]
    opening_plies: u8,
    /// Show only the commonest rows of each table [default: 15, or 10000 in JSON]
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    #[command(flatten)]
    games: Games,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (selection, out) = arguments.games.select(None)?;
    let format = arguments.format.or_else(|| Format::from_str(&extension(out?), true).ok());
    let mut sink = Sink::new(out, &selection.inputs())?;
    selection.tell_of_namesakes();
    let mut statistics = Statistics::new(arguments.opening_plies.into());
    let bar = progress::counter(|| None);
    let diagnostics = games::for_each(selection, |record| {
        bar.inc(1);
        statistics.add(&record);
        Ok(())
    })?;
    bar.finish_and_clear();
    sink.write(match format.unwrap_or(Format::Text) {
        Format::Text => statistics.to_text(arguments.rows.unwrap_or(ROWS_FOR_PEOPLE)),
        Format::Json => {
            format!("{}\n", statistics.to_json(arguments.rows.unwrap_or(ROWS_FOR_SCRIPTS)))
        }
        Format::Html => statistics.to_html(arguments.rows.unwrap_or(ROWS_FOR_PEOPLE)),
    })?;
    sink.finish(diagnostics.shortfall())?;
    diagnostics.exit_result()
}
