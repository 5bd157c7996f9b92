//! `taishi book deepen`.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use taishi_core::Rules;
use taishi_engine::book::Book;
use taishi_engine::{Deepening, Disk, Limits, hash_size};
use taishi_output::{Claim, Inputs};
use taishi_record::positions::{noted_rules, parse_line};

use crate::cli::arguments::{PoolArguments, SearchLimits};
use crate::cli::progress;
use crate::io::Diagnostics;
use crate::io::terminal::print_status;

const USUAL_NODES: u64 = 300_000;
const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The wait between saves is at least this many times as long as the last save took. So saving a large book takes
/// only a small share of the time.
const SAVING_SHARE: u32 = 20;

/// Grow a book by search, where it matters most, and back its scores up
///
/// The file is saved as the work goes on, so after an interruption the same command resumes. With no limit given,
/// each search gets 300,000 nodes.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book's file, which is created if it does not exist
    #[arg(value_name = "FILE")]
    book: String,
    /// Stop when the book has this many positions with scores
    #[arg(long, value_name = "N", default_value_t = 1_000)]
    positions: usize,
    /// Grow the book from this position: an SFEN, or 'startpos moves …'
    #[arg(long, value_name = "POSITION", default_value = "startpos")]
    from: String,
    /// The most plies that a line may have, counted from --from
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=1_000))]
    plies: u16,
    /// The moves that a search adds to a position
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    moves: u8,
    #[command(flatten)]
    limits: SearchLimits,
    #[command(flatten)]
    pool: PoolArguments,
    /// The rule preset: standard, bare-king or fairy-stockfish [default: the book's, or standard]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
}

/// Loads the book, or starts an empty book. A file with an unreadable line is refused, because saving the book would
/// lose that line.
fn load(name: &str) -> Result<Book> {
    if Path::new(name).metadata().map_or(true, |file| file.len() == 0) {
        return Ok(Book::default());
    }
    let (book, faults) = Deepening::load(name, &Disk)?;
    let is_sound = Diagnostics::of_book(&faults).exit_result().is_ok();
    ensure!(is_sound, "{name} is left as it was. Mend or delete those lines");
    Ok(book)
}

fn save(book: &Book, file: &mut Claim) -> Result<()> {
    file.save(|file| write!(file, "{book}").context("cannot write the book"))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { book: name, positions, .. } = arguments;
    ensure!(name != "-", "a book that is deepened must be a file");
    let mut file = Claim::new(Path::new(name), &arguments.pool.add_to(Inputs::default()))?;
    let limits = arguments.limits.or(Limits::nodes(USUAL_NODES));
    let pool = arguments.pool.start(hash_size(&limits))?;
    let mut book = load(name)?;
    let rules = arguments.rules.or(noted_rules(&arguments.from)).or(book.rules);
    let root =
        parse_line(&arguments.from, rules).map_err(|error| anyhow::anyhow!("--from: {error}"))?;
    let deepening =
        Deepening { root, plies: arguments.plies.into(), moves: arguments.moves.into(), limits };

    // A new book is saved at once, so that no other process creates the same file.
    if book.is_empty() {
        save(&book, &mut file)?;
    }
    let before = Deepening::scored(&book);
    let bar = progress::bar(*positions as u64);
    bar.set_position(before as u64);
    bar.reset_eta();
    let mut next_save = Instant::now();
    let mut saved = Ok(());
    deepening.run(&mut book, *positions, &pool, |book, scored| {
        bar.set_position(scored as u64);
        let started = Instant::now();
        if started >= next_save {
            saved = save(book, &mut file);
            next_save = Instant::now() + BETWEEN_SAVES.max(SAVING_SHARE * started.elapsed());
        }
        if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    bar.finish_and_clear();
    saved.and_then(|()| save(&book, &mut file))?;

    let after = Deepening::scored(&book);
    let advice = if after < *positions {
        " No line can grow further within --plies."
    } else if after == before {
        " Raise --positions for more."
    } else {
        ""
    };
    print_status!(
        "Positions with scores in {name}: {after}, of which {} are new.{advice}",
        after - before
    );
    Ok(())
}
