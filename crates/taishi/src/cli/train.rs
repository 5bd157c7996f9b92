use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use taishi_engine::{Disk, Files};
use taishi_output::{Inputs, replaceable};
use taishi_search::Evaluator;
use taishi_search::training::{LANES, MAX_WIDTH, NetworkFile};
use taishi_train::{Event, Sharing, Training};

use super::arguments::{all_cores, thread_count, useful};
use super::progress;
use crate::io::terminal::tell;

/// Train a network on files of self-play games
#[derive(clap::Args)]
pub(super) struct Arguments {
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
    /// The hidden units in each side's view: a multiple of 32, up to 256
    #[arg(long, default_value_t = 64)]
    width: usize,
    /// The passes over the data
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The first learning rate, which falls along a cosine
    #[arg(long, value_name = "RATE", default_value_t = 0.002)]
    learning_rate: f32,
    /// How hard weights are pulled to zero. The less data, the more it needs
    #[arg(long, value_name = "DECAY", default_value_t = 0.3)]
    weight_decay: f32,
    /// How hard a square's weights are pulled to its neighbours'. It can replace --weight-decay
    #[arg(long, value_name = "PULL", default_value_t = 0.0)]
    smoothing: f32,
    /// How much of the target is the game's result, and not the search's score
    #[arg(long, value_name = "PART", default_value_t = 0.25)]
    result_weight: f32,
    /// How much of a position's score is taken from the later ones of its game: the λ of TD(λ)
    #[arg(long, value_name = "PART", default_value_t = 0.0)]
    hindsight: f32,
    /// The most memory for positions. Beyond it, the index takes 32 bytes a game
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
    /// The threads to train on
    #[arg(long, default_value_t = all_cores(), value_parser = thread_count())]
    threads: usize,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn read_network(path: &Path) -> Result<NetworkFile> {
    let name = path.to_string_lossy();
    let read =
        || anyhow::Ok(NetworkFile::from_bytes(&Disk.read(&name, Evaluator::MAX_FILE_SIZE)?)?);
    read().with_context(|| format!("cannot load the network {name}"))
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let Arguments { width, epochs, learning_rate, result_weight, threads, seed, .. } = arguments;
    ensure!(
        (1..=MAX_WIDTH).contains(&width) && width % LANES == 0,
        "--width must be a multiple of {LANES}, up to {MAX_WIDTH}"
    );
    ensure!(
        learning_rate > 0.0 && learning_rate <= 1.0,
        "--learning-rate must be above 0, and at most 1"
    );
    ensure!((0.0..=1.0).contains(&result_weight), "--result-weight must be from 0 to 1");
    ensure!((0.0..=1.0).contains(&arguments.hindsight), "--hindsight must be from 0 to 1");
    ensure!(
        (0.0..=100.0).contains(&arguments.weight_decay),
        "--weight-decay must be from 0 to 100"
    );
    ensure!((0.0..=100.0).contains(&arguments.smoothing), "--smoothing must be from 0 to 100");
    let inputs =
        arguments.files.iter().chain(&arguments.init).fold(Inputs::default(), Inputs::with);
    let checkpoint = arguments.checkpoint.map(|path| replaceable(&path, &inputs)).transpose()?;
    let output = replaceable(&arguments.out, &checkpoint.iter().fold(inputs, Inputs::with))?;
    ensure!(checkpoint.as_ref() != Some(&output), "--out and --checkpoint name the same file");
    let initial = arguments.init.as_deref().map(read_network).transpose()?;
    let training = Training {
        data: arguments.files,
        output,
        checkpoint,
        initial: None,
        memory_megabytes: arguments.memory,
        weight_decay: arguments.weight_decay,
        width,
        epochs,
        learning_rate,
        result_weight,
        threads: useful(threads),
        seed,
    };
    let sharing = Sharing { smoothing: arguments.smoothing, hindsight: arguments.hindsight };
    let (bar, started) = (progress::bar(0), Instant::now());
    training.run_from(initial.as_ref(), sharing, |event| match event {
        Event::Started { positions, held_out, epochs_done, win_curve } => {
            tell!("{positions} positions to train on, {held_out} held out");
            if let Some((midpoint, spread)) = win_curve {
                tell!("In these games the chance of a win is logistic((score - {midpoint}) / {spread})");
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
    })?;
    bar.finish_and_clear();
    tell!("Wrote {}", arguments.out.display());
    Ok(())
}
