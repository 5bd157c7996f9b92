use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use taishi_engine::{Disk, Files};
use taishi_nnue::{BUILT_IN, LANES, MAX_WIDTH, Weights};
use taishi_output::{Inputs, replaceable};
use taishi_search::Evaluator;
use taishi_train::{Event, Recipe, Training};

use crate::cli::arguments::{all_cores, thread_count, useful};
use crate::cli::progress;
use crate::io::terminal::tell;

/// Train a network on files of self-play games
///
/// The defaults are the settings that made the built-in network: those of its first generation, or
/// with --init those of its last. A checkpoint carries on with its own.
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
    /// Train only the policy, which orders moves, of the network of --init or else the built-in one
    #[arg(long, conflicts_with_all = [
        "checkpoint", "width", "learning_rate", "weight_decay", "smoothing", "result_weight",
        "hindsight", "damping", "keep",
    ])]
    policy: bool,
    /// The hidden units in each side's view: a multiple of 32, up to 256 [default: 192, or that of --init]
    #[arg(long)]
    width: Option<usize>,
    /// The passes over the data [default: 2, or 1 with --init or --policy]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// The first learning rate, which falls along a cosine [default: 0.004, or 0.0004 with --init]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// How hard weights are pulled to zero [default: 0.05, or 0 with --init]
    #[arg(long, value_name = "DECAY")]
    weight_decay: Option<f32>,
    /// How hard a square's weights are pulled to its neighbours' [default: 0.3, or 0.7 with --init]
    #[arg(long, value_name = "PULL")]
    smoothing: Option<f32>,
    /// How much of the target is the game's result, and not the search's score [default: 0.05]
    #[arg(long, value_name = "PART")]
    result_weight: Option<f32>,
    /// How much of a position's score is taken from the later ones of its game: the λ of TD(λ)
    /// [default: 0.7, or 0.95 with --init]
    #[arg(long, value_name = "PART")]
    hindsight: Option<f32>,
    /// Halve the hindsight across a ply at which the chance of winning jumps by one part in N
    /// [default: 0 for never, or 8 with --init]
    #[arg(long, value_name = "N")]
    damping: Option<f32>,
    /// How much of the network of --init is mixed back into the result [default: 0.4]
    #[arg(long, value_name = "PART", requires = "init")]
    keep: Option<f32>,
    /// The most memory for positions. Beyond it, the index takes 32 bytes a game
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
    /// The threads to train on
    #[arg(long, default_value_t = all_cores(), value_parser = thread_count())]
    threads: usize,
    /// Decides the first weights and the order of the positions [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

fn read_network(path: &Path) -> Result<Weights> {
    let name = path.to_string_lossy();
    let read = || anyhow::Ok(Weights::from_bytes(&Disk.read(&name, Evaluator::MAX_FILE_SIZE)?)?);
    read().with_context(|| format!("cannot load the network {name}"))
}

impl Arguments {
    fn recipe(&self, initial: Option<&Weights>) -> Result<Recipe> {
        let usual = match self.checkpoint.as_deref().filter(|path| path.exists()) {
            Some(checkpoint) => Recipe::of_checkpoint(checkpoint)?,
            None => initial.map_or(Recipe::FROM_NOTHING, Recipe::refining),
        };
        let recipe = Recipe {
            width: self.width.unwrap_or(usual.width),
            epochs: self.epochs.unwrap_or(usual.epochs),
            learning_rate: self.learning_rate.unwrap_or(usual.learning_rate),
            weight_decay: self.weight_decay.unwrap_or(usual.weight_decay),
            smoothing: self.smoothing.unwrap_or(usual.smoothing),
            result_weight: self.result_weight.unwrap_or(usual.result_weight),
            hindsight: self.hindsight.unwrap_or(usual.hindsight),
            damping: self.damping.unwrap_or(usual.damping),
            keep: self.keep.unwrap_or(usual.keep),
            seed: self.seed.unwrap_or(usual.seed),
        };
        ensure!(
            (1..=MAX_WIDTH).contains(&recipe.width) && recipe.width.is_multiple_of(LANES),
            "--width must be a multiple of {LANES}, up to {MAX_WIDTH}"
        );
        ensure!(
            recipe.learning_rate > 0.0 && recipe.learning_rate <= 1.0,
            "--learning-rate must be above 0, and at most 1"
        );
        for (flag, value, most) in [
            ("result-weight", recipe.result_weight, 1.0),
            ("hindsight", recipe.hindsight, 1.0),
            ("keep", recipe.keep, 1.0),
            ("weight-decay", recipe.weight_decay, 100.0),
            ("smoothing", recipe.smoothing, 100.0),
            ("damping", recipe.damping, 100.0),
        ] {
            ensure!((0.0..=most).contains(&value), "--{flag} must be from 0 to {most}");
        }
        Ok(recipe)
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let inputs =
        arguments.files.iter().chain(&arguments.init).fold(Inputs::default(), Inputs::with);
    let resolve = |path, inputs: &Inputs| replaceable(path, inputs).map(|it| it.path().to_owned());
    let checkpoint =
        arguments.checkpoint.as_deref().map(|path| resolve(path, &inputs)).transpose()?;
    let output = resolve(&arguments.out, &checkpoint.iter().fold(inputs, Inputs::with))?;
    ensure!(checkpoint.as_ref() != Some(&output), "--out and --checkpoint name the same file");
    let initial = match &arguments.init {
        Some(path) => Some(read_network(path)?),
        None => arguments.policy.then(|| Weights::from_bytes(BUILT_IN)).transpose()?,
    };
    let recipe = arguments.recipe(initial.as_ref())?;
    let training = Training {
        data: arguments.files,
        output,
        checkpoint,
        initial,
        recipe,
        memory_megabytes: arguments.memory,
        threads: useful(arguments.threads),
    };
    let (bar, started, epochs) = (progress::bar(0), Instant::now(), recipe.epochs);
    let report = |event| match event {
        Event::Started { positions, held_out, epochs_done, win_curve } => {
            tell!("{positions} positions to train on, {held_out} held out");
            if let Some((midpoint, spread)) = win_curve {
                tell!(
                    "In these games the chance of a win is logistic((score - {midpoint}) / {spread})"
                );
            }
            if epochs_done > 0 {
                tell!("Resuming after epoch {epochs_done}");
            }
            bar.set_length(positions * u64::from(epochs.saturating_sub(epochs_done)));
        }
        Event::Trained(positions) => bar.inc(positions as u64),
        Event::Epoch { number, loss, held_out_loss } => {
            let held_out = held_out_loss.map_or("none".into(), |loss| format!("{loss:.6}"));
            let rate = bar.position() as f64 / started.elapsed().as_secs_f64();
            bar.suspend(|| tell!("epoch {number}/{epochs}: loss {loss:.6}, held-out loss {held_out}, {rate:.0} positions/s"));
        }
    };
    if arguments.policy { training.run_policy(report) } else { training.run(report) }?;
    bar.finish_and_clear();
    tell!("Wrote {}", arguments.out.display());
    Ok(())
}
