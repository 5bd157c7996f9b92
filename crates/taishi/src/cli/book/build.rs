//! `taishi book build`.

use anyhow::Result;
use taishi_engine::Knowledge;
use taishi_output::{BookSink, Sink};

use crate::cli::arguments::Games;
use crate::cli::progress;
use crate::io::games;
use crate::io::terminal::print_to_stderr;

/// Make a book from games, with a count for each move. Transpositions are merged
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Take this many plies of each game
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=1_000))]
    plies: u16,
    /// Keep only the moves that at least this many games played [default: all moves, including those of variations]
    #[arg(long, value_name = "N")]
    min_games: Option<u64>,
    #[command(flatten)]
    games: Games,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (selection, out) = arguments.games.select(None)?;
    let mut sink = Sink::new(out, &selection.inputs())?;
    let mut book = BookSink::default();
    let mut games = 0_u64;
    let bar = progress::counter(|| None);
    let mut diagnostics = games::for_each(selection, |record| {
        games += 1;
        bar.inc(1);
        Ok(book.add(&record, arguments.plies.into())?)
    })?;
    bar.finish_and_clear();
    let positions = book.write_to(&mut sink, arguments.min_games.unwrap_or(0))?;
    diagnostics.had_no_input |= positions == 0;
    sink.finish(diagnostics.shortfall())?;
    print_to_stderr!("Games: {games}. Positions in the book: {positions}.");
    let size = out.and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    if size > Knowledge::MAX_BOOK_SIZE as u64 {
        print_to_stderr!(
            "note: it is too large for Taishi to load. Lower --plies, or raise --min-games"
        );
    }
    diagnostics.exit_result()
}
