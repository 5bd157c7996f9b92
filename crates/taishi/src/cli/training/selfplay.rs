use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use taishi_output::{Inputs, replaceable};
use taishi_train::SelfPlay;

use crate::cli::arguments::{
    KnowledgeArguments, RulesArgument, Shard, all_cores, thread_count, useful,
};
use crate::cli::progress;
use crate::io::starts;
use crate::io::terminal::tell;

/// Play seeded games for a network to learn from
///
/// Run again after a crash, the same command plays only the games that the file lacks. Use a new
/// seed to add games with other settings.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The file to append the games to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of games, over all shards
    #[arg(long, default_value_t = 1000)]
    games: u32,
    /// The nodes after which a move starts no new depth
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Start from these positions, files of them, or handicaps such as `bishop`. From a file of self-play
    /// games, branch off at any position
    #[arg(long, value_name = "FILE", num_args = 1..)]
    starts: Vec<PathBuf>,
    /// Search a sample of the positions with this many nodes instead
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u64).range(1..))]
    deep_nodes: Option<u64>,
    /// That sample is one position in so many
    #[arg(long, value_name = "N", default_value = "8", requires = "deep_nodes")]
    deep_one_in: NonZeroU32,
    /// Spend the time on close positions, which teach a grown network most
    #[arg(long)]
    contested: bool,
    /// Decides the random openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The games to play at once
    #[arg(long, default_value_t = all_cores(), value_parser = thread_count())]
    threads: usize,
    /// Play only the Ith of N disjoint parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    knowledge: KnowledgeArguments,
    #[command(flatten)]
    preset: RulesArgument,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { out, games, nodes, seed, threads, shard, knowledge, preset, .. } = arguments;
    // Games are appended, so the file keeps what it holds. But a run must not draw starts from itself.
    let inputs = arguments.starts.iter().fold(knowledge.add_to(Inputs::default()), Inputs::with);
    replaceable(&out, &inputs)?;
    let knowledge = knowledge.load()?;
    let (branch_from, others): (Vec<_>, Vec<_>) =
        arguments.starts.into_iter().partition(|name| taishi_record::is_self_play(name));
    let bar = progress::bar(games.saturating_sub(shard.index).div_ceil(shard.count).into());
    let started = Instant::now();
    let rate = |positions: u64| positions as f64 / started.elapsed().as_secs_f64();
    let shard = (shard.index, shard.count);
    let run = SelfPlay {
        output: out,
        games,
        seed,
        nodes,
        threads: useful(threads),
        shard,
        rules: preset.rules,
        evaluator: knowledge.evaluator().clone(),
        branch_from,
        starts: starts::read(&others, preset.rules)?,
        deeper: arguments.deep_nodes.map(|nodes| (arguments.deep_one_in, nodes)),
        tables: knowledge.tables().clone(),
        contested: arguments.contested,
    };
    let tally = run.run(|tally| {
        bar.set_position(tally.games);
        bar.set_message(format!("{:.0} positions/s", rate(tally.new_positions)));
    })?;
    bar.finish_and_clear();
    let [black, white, drawn] = tally.results;
    tell!("{} games: Black won {black}, White {white}, {drawn} drawn", tally.games);
    tell!("{} new positions, {:.0} a second", tally.new_positions, rate(tally.new_positions));
    Ok(())
}
