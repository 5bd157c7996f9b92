//! `taishi perft`.

use std::time::Instant;

use anyhow::Result;
use taishi_core::{Game, plain_perft};
use taishi_engine::{Engine, Knowledge, Options, Stop};

use crate::cli::arguments::{RulesArgument, thread_count};
use crate::io::terminal::{print_to_stderr, say};

/// Count the move sequences of a given length, to test and time move generation
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The length, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(Engine::MAX_PERFT_DEPTH)))]
    depth: u32,
    /// The position to count from
    #[arg(long, default_value = "startpos")]
    sfen: String,
    /// The threads to count on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Make every move above the last ply, and not only those that can change the replies
    #[arg(long, conflicts_with = "threads")]
    plain: bool,
    #[command(flatten)]
    preset: RulesArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let game = Game::from_usi(&arguments.sfen, arguments.preset.rules)?;
    let engine = Engine::new(
        Options { hash_megabytes: 1, threads: arguments.threads, ..Options::default() },
        Knowledge::default(),
    )?;
    let started = Instant::now();
    let counts = if let Some(below) = arguments.depth.checked_sub(1).filter(|_| arguments.plain) {
        let position = game.position();
        let rules = game.rules();
        let count = |&mv| (mv, plain_perft(&position.after_unchecked(mv), rules, below));
        position.legal_moves(rules).iter().map(count).collect()
    } else {
        engine.perft(&game, arguments.depth, &Stop::default())?
    };
    let seconds = started.elapsed().as_secs_f64();
    // At depth 0 there are no moves to list, and the count is 1 for the position itself.
    let mut total = u64::from(arguments.depth == 0);
    for (mv, count) in counts {
        say!("{mv}: {count}");
        total += count;
    }
    say!("\nNodes searched: {total}");
    print_to_stderr!("{seconds:.3} s, {:.0} million nodes/s", total as f64 / seconds / 1e6);
    Ok(())
}
