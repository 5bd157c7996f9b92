//! `taishi train`: turning self-play games into a network.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use taishi_engine::{Disk, Files};
use taishi_nnue::{BUILT_IN, Weights};
use taishi_output::{Inputs, check_replaceable};
use taishi_search::Evaluator;
use taishi_train::{Event, Recipe, Training};

use crate::cli::arguments::{all_cores, cap_jobs, thread_count};
use crate::cli::progress;
use crate::io::terminal::print_status;

/// Train a network on files of self-play games
///
/// The defaults suit a network that starts from nothing, or with --init one that is trained already. A run that resumes
/// from a checkpoint keeps the checkpoint's settings.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files written by `taishi selfplay`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to write the network
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Save the state here after each epoch, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Start from this network, which may be narrower
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// Train only the policy (the part that orders moves) of the network of --init, or of the built-in network
    #[arg(long, conflicts_with_all = [
        "checkpoint", "width", "learning_rate", "weight_decay", "smoothing", "result_weight",
        "hindsight", "damping", "keep",
    ])]
    policy: bool,
    /// The hidden units in each side's perspective: a multiple of 32, up to 256 [default: 192, or that of --init]
    #[arg(long)]
    width: Option<usize>,
    /// The passes over the data [default: 2, or 1 with --policy]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The first learning rate, which falls along a cosine [default: 0.004, or 0.0003 with --init]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// How hard weights are pulled to zero [default: 0.05, or 0 with --init]
    #[arg(long, value_name = "DECAY")]
    weight_decay: Option<f32>,
    /// How hard a square's weights are pulled to its neighbours' [default: 0.3, or 0 with --init]
    #[arg(long, value_name = "PULL")]
    smoothing: Option<f32>,
    /// How much of the target is the game's result, and not the search's score [default: 0.05]
    #[arg(long, value_name = "PART")]
    result_weight: Option<f32>,
    /// How much of a position's score is taken from the later scores of its game: the λ of TD(λ) [default: 0.7, or
    /// 0.95 with --init]
    #[arg(long, value_name = "PART")]
    hindsight: Option<f32>,
    /// Halve the hindsight across a ply at which the chance of winning jumps by one part in N
    /// [default: 0 for never, or 8 with --init]
    #[arg(long, value_name = "N")]
    damping: Option<f32>,
    /// How much of the network of --init is mixed back into the result [default: 0.4]
    #[arg(long, value_name = "PART", requires = "init")]
    keep: Option<f32>,
    /// The most memory for positions. In addition, the index takes 32 bytes for each game
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
    /// The threads to train on
    #[arg(long, default_value_t = all_cores(), value_parser = thread_count())]
    threads: usize,
    /// The seed for the initial weights and for the order of the positions [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let mut inputs =
        arguments.files.iter().chain(&arguments.init).fold(Inputs::default(), Inputs::with);
    let mut checkpoint = None;
    if let Some(path) = &arguments.checkpoint {
        let resolved = check_replaceable(path, &inputs)?.path().to_owned();
        // The checkpoint is read as well as written, so the network must not replace it.
        inputs = inputs.with(&resolved);
        checkpoint = Some(resolved);
    }
    let output = check_replaceable(&arguments.out, &inputs)?.path().to_owned();
    ensure!(checkpoint.as_ref() != Some(&output), "--out and --checkpoint name the same file");

    let initial = arguments.initial_network()?;
    let recipe = arguments.recipe(initial.as_ref())?;
    let training = Training {
        data: arguments.files,
        output,
        checkpoint,
        initial,
        recipe,
        memory_megabytes: arguments.memory,
        threads: cap_jobs(arguments.threads),
    };
    let log = Log { bar: progress::bar(0), started: Instant::now(), epochs: recipe.epochs };
    if arguments.policy {
        training.run_policy(|event| log.show(&event))?;
    } else {
        training.run(|event| log.show(&event))?;
    }
    log.bar.finish_and_clear();
    print_status!("Wrote {}", arguments.out.display());
    Ok(())
}

impl Arguments {
    fn initial_network(&self) -> Result<Option<Weights>> {
        match &self.init {
            Some(path) => {
                let network = read_network(path)
                    .with_context(|| format!("cannot load the network {}", path.display()))?;
                Ok(Some(network))
            }
            None if self.policy => Ok(Some(Weights::from_bytes(BUILT_IN)?)),
            None => Ok(None),
        }
    }

    /// Builds the training settings from the flags that were given, with defaults for the other flags.
    fn recipe(&self, initial: Option<&Weights>) -> Result<Recipe> {
        let existing_checkpoint = self.checkpoint.as_deref().filter(|path| path.exists());
        let defaults = match (existing_checkpoint, initial) {
            (Some(checkpoint), _) => Recipe::of_checkpoint(checkpoint)?,
            (None, Some(network)) if self.policy => Recipe::for_the_policy(network),
            (None, Some(network)) => Recipe::refining(network),
            (None, None) => Recipe::FROM_NOTHING,
        };
        Ok(Recipe {
            width: self.width.unwrap_or(defaults.width),
            learning_rate: self.learning_rate.unwrap_or(defaults.learning_rate),
            weight_decay: self.weight_decay.unwrap_or(defaults.weight_decay),
            smoothing: self.smoothing.unwrap_or(defaults.smoothing),
            result_weight: self.result_weight.unwrap_or(defaults.result_weight),
            td_lambda: self.hindsight.unwrap_or(defaults.td_lambda),
            seed: self.seed.unwrap_or(defaults.seed),
            epochs: self.epochs.unwrap_or(defaults.epochs),
            keep: self.keep.unwrap_or(defaults.keep),
            damping: self.damping.unwrap_or(defaults.damping),
        })
    }
}

fn read_network(path: &Path) -> Result<Weights> {
    let bytes = Disk.read(&path.to_string_lossy(), Evaluator::MAX_FILE_SIZE)?;
    Ok(Weights::from_bytes(&bytes)?)
}

/// Shows a run's progress to the user.
struct Log {
    /// The bar counts the positions that this process has trained on.
    bar: ProgressBar,
    started: Instant,
    epochs: u32,
}

impl Log {
    fn show(&self, event: &Event) {
        match *event {
            Event::Started { positions, held_out, epochs_done } => {
                print_status!("{positions} positions to train on, {held_out} held out");
                if epochs_done > 0 {
                    print_status!("Resuming after epoch {epochs_done}");
                }
                let epochs_left = self.epochs.saturating_sub(epochs_done);
                self.bar.set_length(positions * u64::from(epochs_left));
            }
            Event::Trained(positions) => self.bar.inc(positions as u64),
            Event::Epoch { number, loss, held_out_loss } => {
                let epochs = self.epochs;
                let held_out = held_out_loss.map_or("none".into(), |loss| format!("{loss:.6}"));
                let speed = self.bar.position() as f64 / self.started.elapsed().as_secs_f64();
                let line = format!(
                    "epoch {number}/{epochs}: loss {loss:.6}, held-out loss {held_out}, {speed:.0} positions/s"
                );
                self.bar.suspend(|| print_status!("{line}"));
            }
        }
    }
}
