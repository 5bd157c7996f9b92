//! `taishi tables`: making, checking and counting solved endings.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Subcommand;
use serde_json::json;
use taishi_core::Rules;
use taishi_tablebase::{Build, Error, Material, Name, Progress, Stats, Tables};

use crate::cli::arguments::{Format, all_cores, thread_count, useful};
use crate::cli::progress;
use crate::io::Problems;
use crate::io::terminal::{say, tell, warn_user};

const DEFAULT_PIECES: usize = 4;
/// The steps of a table's share of a progress bar.
const STEPS: f64 = 1e9;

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
    /// Solve endings, and all that they lead to. Run again, it makes only what is missing or damaged
    Build {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Endings of up to five pieces [default: all of up to four]
        #[arg(value_name = "MATERIAL")]
        endings: Vec<Material>,
        /// Only for this preset: standard, bare-king or fairy-stockfish [default: the first and the last]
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
    let pool = rayon::ThreadPoolBuilder::new().num_threads(useful(arguments.threads)).build();
    pool.context("cannot start the threads")?.install(|| match &arguments.command {
        Command::Build { folder, endings, rules } => build(folder, endings, *rules),
        Command::Verify { choice } => verify(choice),
        Command::Stats { choice, format } => stats(choice, *format),
    })
}

fn build(folder: &Path, endings: &[Material], rules: Option<Rules>) -> Result<()> {
    let endings = if endings.is_empty() { &Material::all(DEFAULT_PIECES) } else { endings };
    let plan = Build::plan(folder, endings, rules).map_err(|error| match error {
        Error::TooManyPieces(large) => {
            let (memory, disk) = (size(Build::memory(large)), size(Build::size_on_disk(large)));
            anyhow!("{error}: it would need about {memory} of memory and {disk} of disk")
        }
        _ => error.into(),
    })?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    plan.faults().iter().for_each(|fault| warn_user!("note: {fault}"));
    let Some(largest) =
        plan.names().iter().map(|name| Build::memory(name.material)).reduce(f64::max)
    else {
        tell!("Nothing to build: {} has {}", folder.display(), Tables::open(folder)?);
        return Ok(());
    };
    let disk: f64 = plan.names().iter().map(|name| Build::size_on_disk(name.material)).sum();
    let count = plan.names().len();
    tell!(
        "{count} to build, which needs about {} of memory and {} of disk",
        size(largest),
        size(disk)
    );
    ensure_room(folder, largest, disk)?;

    let weight = |name: &Name| Build::size_on_disk(name.material) as u64;
    let (bar, mut started, mut done) =
        (progress::share(plan.names().iter().map(weight).sum()), Instant::now(), 0);
    plan.run(|news| match news {
        Progress::Solving(name, plies) => {
            bar.set_message(format!("{}, ply {plies}", name.material));
        }
        Progress::Written(name) => {
            done += 1;
            bar.inc(weight(&name));
            let seconds = std::mem::replace(&mut started, Instant::now()).elapsed().as_secs_f64();
            bar.suspend(|| tell!("{done}/{count}  {name}  {seconds:.1} s"));
        }
    })?;
    bar.finish_and_clear();
    tell!("{} has {}", folder.display(), Tables::open(folder)?);
    Ok(())
}

fn ensure_room(folder: &Path, memory: f64, disk: f64) -> Result<()> {
    let free_memory = crate::io::memory::free() as f64;
    ensure!(
        memory <= free_memory,
        "only {} of memory is free. Choose a smaller ending",
        size(free_memory)
    );
    let free_disk = fs4::available_space(folder);
    let free_disk = free_disk
        .with_context(|| format!("cannot find the free space at {}", folder.display()))?
        as f64;
    ensure!(disk <= free_disk, "only {} of disk is free at {}", size(free_disk), folder.display());
    Ok(())
}

fn size(bytes: f64) -> String {
    if bytes < 1e9 {
        format!("{:.0} MB", (bytes / 1e6).ceil())
    } else {
        format!("{:.1} GB", bytes / 1e9)
    }
}

impl Choice {
    /// Does the `work` for each chosen table, and goes on past those that fail.
    fn for_each(
        &self,
        mut work: impl FnMut(&Tables, Name, &indicatif::ProgressBar) -> Result<String, Error>,
    ) -> Result<()> {
        let (tables, mut problems) = (Tables::open(&self.folder)?, Problems::default());
        tables.take_faults().iter().for_each(|fault| problems.report(fault));
        let is_chosen = |name: &&Name| {
            (self.endings.is_empty() || self.endings.contains(&name.material))
                && self.rules.is_none_or(|rules| rules == name.rules)
        };
        let names: Vec<_> = tables.names().iter().filter(is_chosen).collect();
        let (folder, preset) = (
            self.folder.display(),
            self.rules.map(|rules| format!(" under {rules}")).unwrap_or_default(),
        );
        for ending in
            self.endings.iter().filter(|&&ending| names.iter().all(|name| name.material != ending))
        {
            problems.report(format!("{folder} has no table for {ending}{preset}"));
        }
        if names.is_empty() && self.endings.is_empty() {
            problems.report(format!(
                "{folder} has no tables{preset}. Make them with `taishi tables build`"
            ));
        }
        let bar = progress::share(names.len() as u64 * STEPS as u64);
        for (&name, done) in names.into_iter().zip(1..) {
            bar.set_message(name.to_string());
            let result = work(&tables, name, &bar);
            bar.set_position(done * STEPS as u64);
            bar.suspend(|| {
                tables.take_faults().iter().for_each(|fault| problems.report(fault));
                result.map_or_else(|error| problems.report(error), |text| say!("{text}"));
            });
        }
        problems.verdict()
    }
}

fn verify(choice: &Choice) -> Result<()> {
    choice.for_each(|tables, name, bar| {
        tables.verify(name, |part| bar.inc((part * STEPS) as u64))?;
        Ok(format!("{name} is right"))
    })
}

fn stats(choice: &Choice, format: Format) -> Result<()> {
    let mut header = (format == Format::Table).then(|| {
        "ending     rules                    won       drawn        lost  longest  position"
            .to_owned()
    });
    choice.for_each(|tables, name, _| {
        let row = |Stats { ending, won, drawn, lost, perpetual, longest_win, .. }: Stats| {
            let (plies, sfen) = longest_win.map(|(plies, position)| (plies, position.to_string())).unzip();
            if format == Format::Jsonl {
                let (rules, material) = (name.rules.name(), ending);
                return json!({ "material": material, "rules": rules, "won": won, "drawn": drawn, "lost": lost, "perpetual": perpetual, "longest": plies, "sfen": sfen }).to_string();
            }
            let longest = plies.zip(sfen).map(|(plies, sfen)| format!("{plies:>9}  {sfen}")).unwrap_or_default();
            format!("{ending:<11}{:<16}{won:>12}{drawn:>12}{lost:>12}{longest}", name.rules)
        };
        let rows = tables.stats(name)?.into_iter().map(row);
        Ok(header.take().into_iter().chain(rows).collect::<Vec<_>>().join("\n"))
    })
}
