//! `taishi openings`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use taishi_engine::{Game, Limits, Openings, hash_size};
use taishi_output::{Inputs, Sink};
use taishi_record::{Format, Record};

use crate::cli::arguments::{PoolArguments, RulesArgument, SearchLimits};
use crate::cli::progress;
use crate::io::starts;

const USUAL_NODES: u64 = 20_000;

/// Write distinct random openings for `taishi match --openings`, with scores in a range
///
/// With no limit given, each opening gets its score from a search of 20,000 nodes.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// How many openings to write
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: u32,
    /// The seed for the random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Start from these positions, files of positions, or handicaps such as `bishop`, in turn. Scores are then
    /// relative to the score of each start
    #[arg(long, value_name = "FILE", num_args = 1..)]
    starts: Vec<PathBuf>,
    /// The length of each opening [default: 8, or 16 if the scores favour one side]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    plies: Option<u8>,
    /// The lowest score, for Black [default: -40]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    min_score: Option<i32>,
    /// The highest score, for Black [default: 40]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    max_score: Option<i32>,
    /// Openings that lean to Black, and so end in fewer draws: scores from 70 to 130
    #[arg(long)]
    leaning: bool,
    /// Write to this file, and not to standard output
    #[arg(long, short, visible_alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: SearchLimits,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    preset: RulesArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let usual = if arguments.leaning { Openings::LEANING } else { Openings::EVEN };
    let low = arguments.min_score.unwrap_or(*usual.start());
    let high = arguments.max_score.unwrap_or(*usual.end());
    ensure!(low <= high, "no score is from {low} to {high}. Set both --min-score and --max-score");
    let inputs =
        arguments.starts.iter().fold(arguments.pool.add_to(Inputs::default()), Inputs::with);
    let mut sink = Sink::new(arguments.out.as_deref(), &inputs)?;
    let limits = arguments.limits.or(Limits::nodes(USUAL_NODES));
    let pool = arguments.pool.start(hash_size(&limits))?;
    let mut openings = Openings::new(arguments.seed, low..=high, limits);
    openings.plies = arguments.plies.map_or(openings.plies, usize::from);
    openings.rules = arguments.preset.rules;
    openings.starts = starts::read(&arguments.starts, openings.rules)?.into();

    let bar = progress::bar(arguments.count.into());
    let mut found = 0;
    for game in openings.find(&pool).take(arguments.count as usize) {
        found += 1;
        bar.inc(1);
        let line = usi_line(&game?)?;
        bar.suspend(|| sink.write(line))?;
    }
    bar.finish_and_clear();
    ensure!(
        found == arguments.count,
        "found only {found} openings with scores from {low} to {high}. Widen the range, or raise --plies"
    );
    Ok(sink.finish(None)?)
}

/// Writes an opening as a line of USI. The line goes through the record writer, which adds a note if the start has
/// no elephant. Without that note the line would be read as standard shogi.
fn usi_line(game: &Game) -> Result<String> {
    let record = Record { tags: Vec::new(), ..Record::from_game(game) };
    Ok(Format::USI.write(&record)?)
}
