//! The training loop.

use std::path::PathBuf;

use taishi_nnue::Weights;
use taishi_output::Destination;

use crate::Error;
use crate::checkpoint::{Checkpoint, not_written};
use crate::dataset::Dataset;
use crate::optimizer::{Optimizer, Step};
use crate::parameters::Parameters;
use crate::passes::Batch;
use crate::recipe::Recipe;
use crate::sample::{Hindsight, Sample};

pub(crate) const BATCH_SIZE: usize = 8_192;
/// The learning rate falls along a cosine, to this part of its first value.
const FINAL_RATE: f32 = 0.02;

/// A training run. The same settings and data give the same network, on any number of threads.
#[allow(missing_docs)]
pub struct Training {
    pub data: Vec<PathBuf>,
    pub output: PathBuf,
    /// Written after each epoch, and resumed from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// A network to start from.
    pub initial: Option<Weights>,
    pub recipe: Recipe,
    pub memory_megabytes: usize,
    pub threads: usize,
}

/// News from a run.
#[allow(missing_docs)]
pub enum Event {
    /// The data is indexed. `win_curve` is the midpoint and spread that fit its games.
    Started {
        positions: u64,
        held_out: usize,
        epochs_done: u32,
        win_curve: Option<(i32, i32)>,
    },
    /// So many more positions have been trained on.
    Trained(usize),
    Epoch {
        number: u32,
        loss: f64,
        held_out_loss: Option<f64>,
    },
}

impl Event {
    pub(crate) fn started(dataset: &Dataset, epochs_done: u32) -> Self {
        let (positions, held_out) = (dataset.positions(), dataset.held_out.len());
        Self::Started {
            positions,
            held_out,
            epochs_done,
            win_curve: dataset.calibration.win_curve(),
        }
    }
}

impl Training {
    /// Trains the evaluation, and writes the quantised network. It keeps the policy of the first one.
    pub fn run(&self, mut report: impl FnMut(Event) + Send) -> Result<(), Error> {
        self.with_data(|dataset| {
            let first = self.first_weights()?;
            let mut state = self.first_state(dataset, &first)?;
            let outcome = |state: &Checkpoint| state.weights.towards(&first, self.recipe.keep);
            report(Event::started(dataset, state.epochs_done));
            while state.epochs_done < self.recipe.epochs {
                let loss = self.train_epoch(&mut state, dataset, &mut report)?;
                self.checkpoint.as_ref().map_or(Ok(()), |path| state.save(path))?;
                let held_out_loss = (!dataset.held_out.is_empty())
                    .then(|| self.mean_loss(&outcome(&state), &dataset.held_out));
                report(Event::Epoch { number: state.epochs_done, loss, held_out_loss });
            }
            let mut network = outcome(&state).quantize();
            // The network of a finished checkpoint of version 1 has no place for a policy.
            if let Some(initial) = self.initial.as_ref().filter(|_| !network.attacks.is_empty()) {
                network.policy.clone_from(&initial.policy);
            }
            Ok(network)
        })
    }

    /// Opens the data, trains on the run's threads, and writes the outcome.
    pub(crate) fn with_data(
        &self,
        train: impl FnOnce(&Dataset) -> Result<Weights, Error> + Send,
    ) -> Result<(), Error> {
        // The file is noted now, so that what another run writes there meanwhile is not replaced.
        let mut output = Destination::new(&self.output).map_err(|error| not_written(&error))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| Error::Setup(error.to_string()))?;
        let memory = self.memory_megabytes.saturating_mul(1 << 20);
        let hindsight = Hindsight { lambda: self.recipe.hindsight, damping: self.recipe.damping };
        let dataset = Dataset::open(&self.data, memory, hindsight)?;
        if dataset.positions() == 0 {
            return Err(Error::Setup("the files hold no position to train on".into()));
        }
        let network = pool.install(|| train(&dataset))?.to_bytes();
        output.save(|file| Ok(file.write_all(&network)?)).map_err(|error| not_written(&error))
    }

    /// What the run starts from. Files may move, so they are known by what they hold.
    fn sources(&self, dataset: &Dataset) -> String {
        let (positions, checksum) = (dataset.positions(), dataset.checksum);
        let initial = self.initial.as_ref().map(Weights::to_bytes).map_or("none".into(), |bytes| {
            format!("one with checksum {:08x}", crc32fast::hash(&bytes[..bytes.len() - 4]))
        });
        format!(
            "the data: {positions} positions with checksum {checksum:08x}\nthe first network: {initial}\n"
        )
    }

    fn first_state(&self, dataset: &Dataset, weights: &Parameters) -> Result<Checkpoint, Error> {
        let Recipe { width, epochs, .. } = self.recipe;
        let settings = format!("{}{}", self.sources(dataset), self.recipe);
        if let Some(path) = self.checkpoint.as_ref().filter(|path| path.exists()) {
            let state = Checkpoint::load(path)?;
            let differences = state.differences(width, epochs, &settings).join("; ");
            if !differences.is_empty() {
                return Err(Error::in_file(
                    path,
                    format!("it is from another run: {differences}. Use another checkpoint"),
                ));
            }
            return Ok(Checkpoint { settings, ..state });
        }
        let (optimizer, weights) = (Optimizer::new(width), weights.clone());
        Ok(Checkpoint { weights, optimizer, epochs_done: 0, settings })
    }

    fn first_weights(&self) -> Result<Parameters, Error> {
        let Recipe { width, seed, .. } = self.recipe;
        let mut weights = Parameters::random(width, &mut fastrand::Rng::with_seed(seed));
        if let Some(initial) = &self.initial {
            if initial.width > width {
                let cause = format!(
                    "a network of width {} cannot start one of width {width}",
                    initial.width
                );
                return Err(Error::Setup(cause));
            }
            weights.adopt(initial);
        }
        Ok(weights)
    }

    /// Returns the mean loss.
    fn train_epoch(
        &self,
        state: &mut Checkpoint,
        dataset: &Dataset,
        report: &mut impl FnMut(Event),
    ) -> Result<f64, Error> {
        let Recipe { weight_decay, smoothing, result_weight, seed, .. } = self.recipe;
        let mut rng = fastrand::Rng::with_seed(seed ^ u64::from(state.epochs_done + 1) << 32);
        let (positions, mut seen, mut loss) = (dataset.positions() as f64, 0.0, 0.0);
        let mut batch = Batch::default();
        dataset.epoch(&mut rng, |window| {
            for samples in window.chunks(BATCH_SIZE) {
                let rate = self.rate(f64::from(state.epochs_done) + seen / positions);
                loss += batch.forward(&state.weights, samples, result_weight);
                let step = Step { samples: samples.len(), rate, weight_decay, smoothing };
                state.optimizer.learn(&mut state.weights, &batch, step);
                seen += samples.len() as f64;
                report(Event::Trained(samples.len()));
            }
        })?;
        state.epochs_done += 1;
        Ok(loss / positions)
    }

    fn rate(&self, epochs_done: f64) -> f32 {
        let progress = epochs_done / f64::from(self.recipe.epochs);
        let cosine = f32::midpoint(1.0, (std::f32::consts::PI * progress as f32).cos());
        self.recipe.learning_rate * (FINAL_RATE + (1.0 - FINAL_RATE) * cosine)
    }

    fn mean_loss(&self, weights: &Parameters, samples: &[Sample]) -> f64 {
        let (mut batch, samples) = (Batch::default(), samples.iter().collect::<Vec<_>>());
        let parts = samples.chunks(BATCH_SIZE);
        parts.map(|part| batch.forward(weights, part, self.recipe.result_weight)).sum::<f64>()
            / samples.len() as f64
    }
}
