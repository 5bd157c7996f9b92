use std::time::Duration;

use anyhow::Result;
use taishi_engine::{Engine, Limits, Options, Watch};
use taishi_search::MAX_DEPTH;

use crate::cli::arguments::{KnowledgeArguments, thread_count};
use crate::io::terminal::say;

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
    #[command(flatten)]
    knowledge: KnowledgeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let options = Options { hash_megabytes: 16, threads: arguments.threads, ..Options::default() };
    let mut engine = Engine::new(options, arguments.knowledge.load()?)?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for sfen in POSITIONS.lines() {
        let limits = Limits::depth(arguments.depth);
        let report = engine.analyse(&sfen.parse()?, &limits, Watch::default()).report;
        say!("{:>10}  {sfen}", report.nodes);
        nodes += report.nodes;
        time += report.time;
    }
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64());
    Ok(())
}
