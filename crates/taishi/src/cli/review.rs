use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use taishi_record::pgn;
use taishi_search::{Limits, Searcher};

use super::arguments::{Common, PieceStyle, SearchLimits, all_cores, thread_count};
use super::progress;
use crate::files::{Failures, Sink, Source, extension};
use crate::kif_output::KifOutput;
use crate::record_stream;
use crate::review::{Review, html, plain};

const DEFAULT_NODES: u64 = 300_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// One object a line for each game
    #[value(alias = "jsonl")]
    Json,
    #[value(alias = "kifu")]
    Kif,
    Pgn,
    Html,
}

/// Score each move of a game, mark the errors, and rate each player's accuracy
///
/// With no limit given, each position gets 300,000 nodes.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files or folders of games: KIF, PGN, USI or match output [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    limits: SearchLimits,
    /// The positions to search at once
    #[arg(long, short, default_value_t = all_cores(), value_parser = thread_count())]
    jobs: usize,
    /// The format to write [default: by the ending of --out, or text]
    #[arg(long, value_enum, alias = "to", ignore_case = true)]
    format: Option<Format>,
    /// Review only the Nth game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    pieces: PieceStyle,
    #[command(flatten)]
    common: Common,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (out, rules) = (arguments.common.out.as_deref(), arguments.common.preset.rules);
    let format = arguments
        .format
        .or_else(|| Format::from_str(&extension(out?), true).ok())
        .unwrap_or(Format::Text);
    let limits = arguments.limits.or(Limits::nodes(DEFAULT_NODES));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.jobs)
        .stack_size(Searcher::STACK_SIZE)
        .build()?;
    let (mut kif, mut sink) =
        (KifOutput::new(out), Sink::new(out.filter(|_| format != Format::Kif))?);
    let (mut failures, mut games) = (Failures::default(), 0);
    record_stream::for_each(
        &Source::expand(&arguments.files)?,
        rules,
        arguments.game,
        &mut failures,
        |record| {
            let bar = progress::bar(record.plies.len() as u64 + 1);
            let review = pool.install(|| {
                Review::of(record, rules, &limits, &|| {
                    bar.inc(1);
                    true
                })
            });
            bar.finish_and_clear();
            let Some(review) = review? else { return Ok(()) };
            games += 1;
            match format {
                Format::Text => sink.write(plain::text(&review)),
                Format::Json => sink.write(format!("{}\n", plain::json(&review))),
                Format::Kif => kif.add(review.annotated()),
                Format::Pgn => sink.write(pgn::write(&review.annotated())),
                Format::Html => sink.write(
                    [
                        if games == 1 { html::HEAD } else { "" },
                        &html::section(&review, games, arguments.pieces.style()),
                    ]
                    .concat(),
                ),
            }
        },
    )?;
    if format == Format::Html && games > 0 {
        sink.write(html::FOOT)?;
    }
    kif.finish(&failures).and_then(|()| sink.finish(&failures)).and(failures.verdict())
}
