//! The training loop of the evaluation: epochs, batches, the learning rate and checkpoints.
//!
//! A run's *recipe* is its hyperparameters. The *policy* is a second, tiny network for move ordering, which is
//! stored in the same file but trained separately, in `policy.rs`.

use std::path::PathBuf;

use serde::Serialize;
use taishi_nnue::Weights;
use taishi_output::Destination;

use crate::Error;
use crate::checkpoint::Checkpoint;
use crate::dataset::Dataset;
use crate::optimizer::{Optimizer, Step};
use crate::parameters::Parameters;
use crate::passes::Batch;
use crate::recipe::Recipe;
use crate::sample::{Sample, TdBlend};
use crate::settings::StoredSettings;

pub(crate) const BATCH_SIZE: usize = 8_192;
/// The learning rate falls along a cosine, to this part of its first value.
const FINAL_RATE: f32 = 0.02;

/// A training run. The same recipe and data give the same network, on any number of threads.
pub struct Training {
    /// The files of self-play games.
    pub data: Vec<PathBuf>,
    /// Where the network is written.
    pub output: PathBuf,
    /// A file that is written after each epoch. If it exists, the run resumes from it.
    pub checkpoint: Option<PathBuf>,
    /// A network to start from, in place of random weights.
    pub initial: Option<Weights>,
    /// The hyperparameters.
    pub recipe: Recipe,
    /// The most memory that the positions may take.
    pub memory_megabytes: usize,
    /// The threads to train on.
    pub threads: usize,
}

/// The progress of a run.
#[allow(missing_docs)]
pub enum Event {
    /// The data has been indexed. A run that resumes from a checkpoint has `epochs_done` already.
    Started { positions: u64, held_out: usize, epochs_done: u32 },
    /// This many more positions have been trained on.
    Trained(usize),
    /// An epoch has ended, with these mean losses. Epochs are numbered from 1.
    Epoch { number: u32, loss: f64, held_out_loss: Option<f64> },
}

impl Event {
    pub(crate) fn started(dataset: &Dataset, epochs_done: u32) -> Self {
        let held_out = dataset.held_out.len();
        Self::Started { positions: dataset.positions(), held_out, epochs_done }
    }
}

/// What a checkpoint stores about its run. Files may move, so they are identified by their checksums.
/// The fields' serialised names are stored in checkpoints and shown to the user when a setting differs.
#[derive(Serialize)]
struct RunSettings {
    #[serde(rename = "the data")]
    data: String,
    #[serde(rename = "the first network")]
    initial_network: Option<String>,
    #[serde(flatten)]
    recipe: Recipe,
}

impl Training {
    /// Trains the evaluation, and writes the quantised network. It keeps the initial network's policy.
    pub fn run(&self, mut report: impl FnMut(Event) + Send) -> Result<(), Error> {
        self.train_and_save(|dataset| self.train_evaluation(dataset, &mut report))
    }

    /// Opens the data, runs `train` on the run's threads, and writes the network that it gives.
    pub(crate) fn train_and_save(
        &self,
        train: impl FnOnce(&Dataset) -> Result<Weights, Error> + Send,
    ) -> Result<(), Error> {
        self.recipe.check()?;
        // The output's state is recorded before training, so that saving does not overwrite a file that another
        // run writes meanwhile.
        let mut output = Destination::new(&self.output)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(Error::resources)?;
        let memory = self.memory_megabytes.saturating_mul(1 << 20);
        let blend = TdBlend { lambda: self.recipe.td_lambda, damping: self.recipe.damping };
        let dataset = Dataset::open(&self.data, memory, blend)?;
        if dataset.positions() == 0 {
            return Err(Error::NoPositions);
        }
        let network = pool.install(|| train(&dataset))?.to_bytes();
        output.save(|file| file.write_all(&network).map_err(|cause| Error::NotSaved(cause.into())))
    }

    fn train_evaluation(
        &self,
        dataset: &Dataset,
        report: &mut impl FnMut(Event),
    ) -> Result<Weights, Error> {
        let initial_weights = self.initial_weights()?;
        let mut state = self.start_or_resume(dataset, &initial_weights)?;
        // The saved network is a blend: the share `keep` of the initial weights, and the rest trained.
        let mixed_with_initial =
            |state: &Checkpoint| state.weights.towards(&initial_weights, self.recipe.keep);
        report(Event::started(dataset, state.epochs_done));

        while state.epochs_done < self.recipe.epochs {
            let loss = self.train_epoch(&mut state, dataset, report)?;
            if let Some(path) = &self.checkpoint {
                state.save(path)?;
            }
            let held_out_loss = (!dataset.held_out.is_empty())
                .then(|| self.mean_loss(&mixed_with_initial(&state), &dataset.held_out));
            report(Event::Epoch { number: state.epochs_done, loss, held_out_loss });
        }

        let mut network = mixed_with_initial(&state).quantize();
        // The initial network's policy is kept, if the output can hold one. A finished checkpoint of version 1 has no
        // weights for the attack inputs, so its network is written in version 1 of the format, which has no policy.
        if let Some(initial) = &self.initial
            && !network.attacks.is_empty()
        {
            network.policy.clone_from(&initial.policy);
        }
        Ok(network)
    }

    /// The weights of the initial network, and random ones for the units that it lacks.
    fn initial_weights(&self) -> Result<Parameters, Error> {
        let Recipe { width, seed, .. } = self.recipe;
        let mut weights = Parameters::random(width, &mut fastrand::Rng::with_seed(seed));
        if let Some(initial) = &self.initial {
            if initial.width > width {
                return Err(Error::InitialNetworkTooWide { initial: initial.width, wanted: width });
            }
            weights.adopt(initial);
        }
        Ok(weights)
    }

    /// The state of the checkpoint if there is one, and otherwise the state before the first epoch.
    fn start_or_resume(
        &self,
        dataset: &Dataset,
        initial_weights: &Parameters,
    ) -> Result<Checkpoint, Error> {
        let settings = StoredSettings::of(&self.settings(dataset));
        let Some(path) = self.checkpoint.as_ref().filter(|path| path.exists()) else {
            return Ok(Checkpoint {
                weights: initial_weights.clone(),
                optimizer: Optimizer::new(self.recipe.width),
                epochs_done: 0,
                settings,
            });
        };
        let stored = Checkpoint::load(path)?;
        let differences = stored.differences(&self.recipe, &settings);
        if !differences.is_empty() {
            return Err(Error::CheckpointOfAnotherRun { path: path.clone(), differences });
        }
        Ok(Checkpoint { settings, ..stored })
    }

    fn settings(&self, dataset: &Dataset) -> RunSettings {
        let describe = |network| format!("one with checksum {:08x}", checksum(network));
        RunSettings {
            data: format!(
                "{} positions with checksum {:08x}",
                dataset.positions(),
                dataset.checksum
            ),
            initial_network: self.initial.as_ref().map(describe),
            recipe: self.recipe,
        }
    }

    /// Trains on every sample once, and gives the mean loss.
    fn train_epoch(
        &self,
        state: &mut Checkpoint,
        dataset: &Dataset,
        report: &mut impl FnMut(Event),
    ) -> Result<f64, Error> {
        let Recipe { weight_decay, smoothing, result_weight, seed, .. } = self.recipe;
        // Each epoch has a seed of its own, so a resumed run shuffles as an uninterrupted run does.
        let epoch = state.epochs_done + 1;
        let mut rng = fastrand::Rng::with_seed(seed ^ (u64::from(epoch) << 32));
        let positions = dataset.positions() as f64;
        let mut positions_seen = 0.0;
        let mut total_loss = 0.0;
        let mut batch = Batch::default();
        // A window holds the shuffled samples of as many games as fit in memory.
        dataset.epoch(&mut rng, |window| {
            for samples in window.chunks(BATCH_SIZE) {
                let batch_size = samples.len();
                let learning_rate =
                    self.learning_rate(f64::from(state.epochs_done) + positions_seen / positions);
                total_loss += batch.forward(&state.weights, samples, result_weight);
                let step = Step { batch_size, learning_rate, weight_decay, smoothing };
                // The step backpropagates through the batch, and then updates the weights.
                state.optimizer.step(&mut state.weights, &batch, step);
                positions_seen += batch_size as f64;
                report(Event::Trained(batch_size));
            }
        })?;
        state.epochs_done = epoch;
        Ok(total_loss / positions)
    }

    /// Cosine annealing: the learning rate after `epochs_done` epochs, which may be a fraction.
    fn learning_rate(&self, epochs_done: f64) -> f32 {
        let progress = epochs_done / f64::from(self.recipe.epochs);
        // (1 + cos(π × progress)) / 2 falls from 1 to 0.
        let cosine = f32::midpoint(1.0, (std::f32::consts::PI * progress as f32).cos());
        self.recipe.learning_rate * (FINAL_RATE + (1.0 - FINAL_RATE) * cosine)
    }

    fn mean_loss(&self, weights: &Parameters, samples: &[Sample]) -> f64 {
        let samples: Vec<&Sample> = samples.iter().collect();
        let mut batch = Batch::default();
        let mut total_loss = 0.0;
        for chunk in samples.chunks(BATCH_SIZE) {
            total_loss += batch.forward(weights, chunk, self.recipe.result_weight);
        }
        total_loss / samples.len() as f64
    }
}

/// The checksum that a network's file ends in.
fn checksum(network: &Weights) -> u32 {
    let bytes = network.to_bytes();
    crc32fast::hash(&bytes[..bytes.len() - size_of::<u32>()])
}
