//! `taishi selfplay`: playing the games that a network learns from.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use taishi_output::{Inputs, check_replaceable};
use taishi_pool::Shard;
use taishi_train::{SelfPlay, Tally};

use crate::cli::arguments::{KnowledgeArguments, RulesArgument, all_cores, cap_jobs, thread_count};
use crate::cli::progress;
use crate::io::starts;
use crate::io::terminal::print_status;

/// Play seeded games for a network to learn from
///
/// After a crash, the same command plays only the games that the file lacks. Use a new seed to add games with other
/// settings.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The file to append the games to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of games, over all shards
    #[arg(long, default_value_t = 1000)]
    games: u32,
    /// The soft node limit for each move: the search starts no new depth after this many nodes
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Start from these positions, files of positions, or handicaps such as `bishop`. For a file of self-play games,
    /// branch off from any position of those games
    #[arg(long, value_name = "FILE", num_args = 1..)]
    starts: Vec<PathBuf>,
    /// Spend the time on balanced positions, from which a well-trained network learns most
    #[arg(long)]
    contested: bool,
    /// The seed for the random openings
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
    let self_play = arguments.into_self_play()?;
    let shard = self_play.shard;
    let games_in_shard = self_play.games.saturating_sub(shard.index).div_ceil(shard.count);
    let bar = progress::bar(games_in_shard.into());
    let started = Instant::now();
    let per_second = |positions: u64| positions as f64 / started.elapsed().as_secs_f64();
    let Tally { games, black_wins, white_wins, draws, new_positions } = self_play.run(|tally| {
        bar.set_position(tally.games);
        bar.set_message(format!("{:.0} positions/s", per_second(tally.new_positions)));
    })?;
    bar.finish_and_clear();
    print_status!("{games} games: Black won {black_wins}, White {white_wins}, {draws} drawn");
    print_status!("{new_positions} new positions, {:.0} a second", per_second(new_positions));
    Ok(())
}

impl Arguments {
    /// Checks the output, and loads the network, the tables and the starts.
    fn into_self_play(self) -> Result<SelfPlay> {
        // Games are appended, so nothing in the output file is lost. The check is still needed, because a run must
        // not read its starts from the file that it is writing.
        let knowledge_files = self.knowledge.add_to(Inputs::default());
        let inputs = self.starts.iter().fold(knowledge_files, Inputs::with);
        check_replaceable(&self.out, &inputs)?;

        let knowledge = self.knowledge.load()?;
        let rules = self.preset.rules;
        let (files_of_games, other_starts): (Vec<_>, Vec<_>) =
            self.starts.into_iter().partition(|name| taishi_record::is_self_play(name));
        Ok(SelfPlay {
            output: self.out,
            games: self.games,
            seed: self.seed,
            nodes: self.nodes,
            threads: cap_jobs(self.threads),
            shard: self.shard,
            rules,
            evaluator: knowledge.evaluator().clone(),
            branch_from: files_of_games,
            starts: starts::read(&other_starts, rules)?,
            tables: knowledge.tables().clone(),
            contested: self.contested,
        })
    }
}
