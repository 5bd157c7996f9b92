use std::time::Duration;

use anyhow::Result;
use taishi_core::{Game, Rules};
use taishi_search::{Control, Limits, MAX_DEPTH, Searcher};

use super::arguments::thread_count;
use crate::network_file;
use crate::output::say;

const POSITIONS: &str = include_str!("bench-positions.txt");

/// Search a fixed set of positions. On one thread the node count identifies this version's play
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The depth of each search
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// The threads to search on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// A network file to use, or `handwritten`
    #[arg(long, value_name = "FILE", default_value = network_file::BUILT_IN)]
    network: String,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut searcher = Searcher::new(16)?;
    searcher.set_threads(arguments.threads)?;
    searcher.set_evaluator(network_file::evaluator(&arguments.network)?);
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for sfen in POSITIONS.lines() {
        searcher.clear();
        let game = Game::from_usi(sfen, Rules::Standard)?;
        let report =
            searcher.search(&game, &Limits::depth(arguments.depth), &Control::new(), |_| ());
        say!("{:>10}  {sfen}", report.nodes);
        nodes += report.nodes;
        time += report.time;
    }
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64());
    Ok(())
}
