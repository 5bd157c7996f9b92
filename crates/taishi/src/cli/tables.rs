//! `taishi tables`: making, checking and counting solved endings.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use indicatif::ProgressBar;
use serde_json::json;
use taishi_core::Rules;
use taishi_tablebase::{Build, Error, Material, Name, Progress, Stats, Tables};

use crate::cli::arguments::{Format, all_cores, cap_jobs, thread_count};
use crate::cli::progress;
use crate::io::Diagnostics;
use crate::io::terminal::{print_status, print_to_stderr, say};

/// If the user names no ending, every ending with up to this many pieces is built.
const DEFAULT_PIECES: usize = 4;
/// A progress bar counts in whole steps. Each table gets this many steps, so that a fraction of a table can be
/// shown.
const STEPS_PER_TABLE: u64 = 1_000_000_000;

/// Make, check and count the tables of solved endings
///
/// Endings are named in SFEN's letters, as in `KGvK` or `K+RvKGG`. A promoted minor piece counts as G.
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The threads to work on
    #[arg(long, global = true, default_value_t = all_cores(), value_parser = thread_count())]
    threads: usize,
}

#[derive(Subcommand)]
enum Command {
    /// Solve endings, and every ending that they lead to. A second run makes only the tables that are missing or
    /// damaged
    Build {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Endings of up to five pieces [default: all of up to four]
        #[arg(value_name = "MATERIAL")]
        endings: Vec<Material>,
        /// Only for this preset: standard, bare-king or fairy-stockfish [default: standard and fairy-stockfish]
        #[arg(long, value_name = "PRESET")]
        rules: Option<Rules>,
    },
    /// Check each position against its successors, with the ordinary move generator
    Verify {
        #[command(flatten)]
        choice: Choice,
    },
    /// Count the won, drawn and lost positions, and give the longest win
    Stats {
        #[command(flatten)]
        choice: Choice,
        /// How to print the results
        #[arg(long, value_enum, default_value_t = Format::Table)]
        format: Format,
    },
}

// The tables of a folder that a command works on.
#[derive(clap::Args)]
struct Choice {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only these endings [default: all in the folder]
    #[arg(value_name = "MATERIAL")]
    endings: Vec<Material>,
    /// Only the tables of this preset: standard, bare-king or fairy-stockfish
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cap_jobs(arguments.threads)).build();
    let pool = pool.context("cannot start the threads")?;
    pool.install(|| match &arguments.command {
        Command::Build { folder, endings, rules } => build(folder, endings, *rules),
        Command::Verify { choice } => verify(choice),
        Command::Stats { choice, format } => stats(choice, *format),
    })
}

fn build(folder: &Path, endings: &[Material], rules: Option<Rules>) -> Result<()> {
    let endings = if endings.is_empty() { &Material::all(DEFAULT_PIECES) } else { endings };
    let plan = Build::plan(folder, endings, rules).map_err(with_cost_of_too_many_pieces)?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    for fault in plan.faults() {
        print_to_stderr!("note: {fault}");
    }
    if plan.names().is_empty() {
        print_status!("Nothing to build: {} has {}", folder.display(), Tables::open(folder)?);
        return Ok(());
    }

    // The tables are made one at a time, so the largest decides the memory.
    let materials = || plan.names().iter().map(|name| name.material);
    let memory = materials().map(Build::memory).fold(0.0, f64::max);
    let disk = materials().map(Build::size_on_disk).sum();
    print_status!(
        "{} to build, which needs about {} of memory and {} of disk",
        plan.names().len(),
        readable_size(memory),
        readable_size(disk)
    );
    ensure_room(folder, memory, disk)?;

    run_with_progress(&plan)?;
    print_status!("{} has {}", folder.display(), Tables::open(folder)?);
    Ok(())
}

/// If the error says that an ending has too many pieces, adds the memory and disk space that the ending would need.
fn with_cost_of_too_many_pieces(error: Error) -> anyhow::Error {
    let Error::TooManyPieces(material) = error else { return error.into() };
    let memory = readable_size(Build::memory(material));
    let disk = readable_size(Build::size_on_disk(material));
    anyhow!("{error}: it would need about {memory} of memory and {disk} of disk")
}

/// Fails unless the given numbers of bytes of memory and of disk are free.
fn ensure_room(folder: &Path, memory: f64, disk: f64) -> Result<()> {
    let free_memory = crate::io::memory::free() as f64;
    ensure!(
        memory <= free_memory,
        "only {} of memory is free. Choose a smaller ending",
        readable_size(free_memory)
    );
    let free_disk = fs4::available_space(folder)
        .with_context(|| format!("cannot find the free space at {}", folder.display()))?
        as f64;
    ensure!(
        disk <= free_disk,
        "only {} of disk is free at {}",
        readable_size(free_disk),
        folder.display()
    );
    Ok(())
}

fn readable_size(bytes: f64) -> String {
    if bytes < 1e9 {
        format!("{:.0} MB", (bytes / 1e6).ceil())
    } else {
        format!("{:.1} GB", bytes / 1e9)
    }
}

/// Builds the tables. Shows a progress bar, and prints a line for each finished table.
fn run_with_progress(plan: &Build) -> Result<()> {
    // A table takes time roughly in proportion to its size.
    let share_of = |name: &Name| Build::size_on_disk(name.material) as u64;
    let bar = progress::share(plan.names().iter().map(share_of).sum());
    let count = plan.names().len();
    let mut done = 0;
    let mut table_started = Instant::now();
    plan.run(|progress| match progress {
        Progress::Solving(name, plies) => {
            bar.set_message(format!("{}, ply {plies}", name.material));
        }
        Progress::Written(name) => {
            done += 1;
            bar.inc(share_of(&name));
            let seconds = table_started.elapsed().as_secs_f64();
            table_started = Instant::now();
            bar.suspend(|| print_status!("{done}/{count}  {name}  {seconds:.1} s"));
        }
    })?;
    bar.finish_and_clear();
    Ok(())
}

impl Choice {
    /// Runs the `work` for each chosen table, and prints the text that it returns. A failure is reported, and the
    /// remaining tables are still processed.
    fn for_each(
        &self,
        mut work: impl FnMut(&Tables, Name, &ProgressBar) -> Result<String, Error>,
    ) -> Result<()> {
        let tables = Tables::open(&self.folder)?;
        let mut diagnostics = Diagnostics::default();
        report_faults(&tables, &mut diagnostics);
        let names: Vec<Name> =
            tables.names().iter().copied().filter(|&name| self.includes(name)).collect();
        self.report_missing(&names, &mut diagnostics);

        let bar = progress::share(names.len() as u64 * STEPS_PER_TABLE);
        for (name, done) in names.into_iter().zip(1..) {
            bar.set_message(name.to_string());
            let result = work(&tables, name, &bar);
            bar.set_position(done * STEPS_PER_TABLE);
            bar.suspend(|| {
                report_faults(&tables, &mut diagnostics);
                match result {
                    Ok(text) => say!("{text}"),
                    Err(error) => diagnostics.report(error),
                }
            });
        }
        diagnostics.exit_result()
    }

    fn includes(&self, name: Name) -> bool {
        (self.endings.is_empty() || self.endings.contains(&name.material))
            && self.rules.is_none_or(|rules| rules == name.rules)
    }

    /// Reports each ending that was asked for but is not among the tables `found`.
    fn report_missing(&self, found: &[Name], diagnostics: &mut Diagnostics) {
        let folder = self.folder.display();
        let preset = self.rules.map(|rules| format!(" under {rules}")).unwrap_or_default();
        for &ending in &self.endings {
            if !found.iter().any(|name| name.material == ending) {
                diagnostics.report(format!("{folder} has no table for {ending}{preset}"));
            }
        }
        if found.is_empty() && self.endings.is_empty() {
            diagnostics.report(format!(
                "{folder} has no tables{preset}. Make them with `taishi tables build`"
            ));
        }
    }
}

fn report_faults(tables: &Tables, diagnostics: &mut Diagnostics) {
    for fault in tables.take_faults() {
        diagnostics.report(&fault);
    }
}

fn verify(choice: &Choice) -> Result<()> {
    choice.for_each(|tables, name, bar| {
        tables.verify(name, |part| bar.inc((part * STEPS_PER_TABLE as f64) as u64))?;
        Ok(format!("{name} is right"))
    })
}

fn stats(choice: &Choice, format: Format) -> Result<()> {
    const HEADER: &str =
        "ending     rules                    won       drawn        lost  longest  position";
    // The header is printed with the first rows, so that it never stands alone.
    let mut needs_header = format == Format::Table;
    choice.for_each(|tables, name, _| {
        let all_stats = tables.stats(name)?;
        let mut lines = Vec::new();
        if needs_header {
            lines.push(HEADER.to_owned());
            needs_header = false;
        }
        let row = if format == Format::Jsonl { json_row } else { table_row };
        lines.extend(all_stats.iter().map(|stats| row(stats, name.rules)));
        Ok(lines.join("\n"))
    })
}

fn json_row(stats: &Stats, rules: Rules) -> String {
    let row = json!({
        "material": stats.ending,
        "rules": rules.name(),
        "won": stats.won,
        "drawn": stats.drawn,
        "lost": stats.lost,
        "perpetual": stats.perpetual,
        "longest": stats.longest_win.map(|(plies, _)| plies),
        "sfen": stats.longest_win.map(|(_, position)| position.to_string()),
    });
    row.to_string()
}

fn table_row(stats: &Stats, rules: Rules) -> String {
    let Stats { ending, won, drawn, lost, longest_win, .. } = stats;
    let counts = format!("{ending:<11}{rules:<16}{won:>12}{drawn:>12}{lost:>12}");
    match longest_win {
        Some((plies, position)) => format!("{counts}{plies:>9}  {position}"),
        None => counts,
    }
}
