//! `taishi bench`.

use std::time::Duration;

use anyhow::Result;
use taishi_engine::bench;
use taishi_search::MAX_DEPTH;

use crate::cli::arguments::{KnowledgeArguments, thread_count};
use crate::io::terminal::say;

/// Search a fixed set of positions. On one thread the node count identifies this version's play
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The depth of each search
    #[arg(long, default_value_t = bench::USUAL_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// The threads to search on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    #[command(flatten)]
    knowledge: KnowledgeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let knowledge = arguments.knowledge.load()?;
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    for (sfen, report) in bench::searches(arguments.depth, arguments.threads, knowledge)? {
        say!("{:>10}  {sfen}", report.nodes);
        nodes += report.nodes;
        time += report.time;
    }
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64());
    Ok(())
}
