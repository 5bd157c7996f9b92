//! The training loop.

use std::path::PathBuf;

use rayon::prelude::*;
use taishi_search::training::Weights;

use crate::Error;

use crate::checkpoint::{Checkpoint, replace_file};
use crate::dataset::Dataset;
use crate::model::Model;
use crate::optimizer::Optimizer;
use crate::sample::Sample;

const BATCH_SIZE: usize = 8_192;
/// The learning rate falls along a cosine, to this part of its first value.
const FINAL_RATE: f32 = 0.02;

/// A training run. The same settings, data and number of threads give the same network.
#[allow(missing_docs)]
pub struct Training {
    pub data: Vec<PathBuf>,
    pub output: PathBuf,
    /// Written after each epoch, and resumed from if it exists.
    pub checkpoint: Option<PathBuf>,
    /// A network to start from.
    pub initial: Option<Weights>,
    pub width: usize,
    pub epochs: u32,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// How much of the target is the game's result; the rest is the search's score.
    pub result_weight: f32,
    pub memory_megabytes: usize,
    pub threads: usize,
    pub seed: u64,
}

/// Ways to learn more from few games, by sharing what they teach. The default is neither.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// As weight decay, but towards the weights of the adjoining squares.
    pub smoothing: f32,
    /// How much of a position's score is that of the next, which is blended likewise.
    pub hindsight: f32,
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

impl Training {
    /// Trains, and writes the quantised network.
    pub fn run(&self, report: impl FnMut(Event) + Send) -> Result<(), Error> {
        self.run_with(Sharing::default(), report)
    }

    /// The same, with smoothing and hindsight.
    pub fn run_with(
        &self,
        Sharing { smoothing, hindsight }: Sharing,
        mut report: impl FnMut(Event) + Send,
    ) -> Result<(), Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| Error::Setup(error.to_string()))?;
        let mut state = self.first_state()?;
        let memory = self.memory_megabytes.saturating_mul(1 << 20);
        let dataset = Dataset::open(&self.data, memory, hindsight)?;
        let (positions, held_out) = (dataset.positions(), dataset.held_out.len());
        if positions == 0 {
            return Err(Error::Setup("the files hold no position to train on".into()));
        }
        let win_curve = dataset.calibration.win_curve();
        report(Event::Started { positions, held_out, epochs_done: state.epochs_done, win_curve });
        pool.install(|| {
            while state.epochs_done < self.epochs {
                let loss = self.train_epoch(&mut state, &dataset, smoothing, &mut report)?;
                self.checkpoint.as_ref().map_or(Ok(()), |path| state.save(path))?;
                let held_out_loss =
                    (held_out > 0).then(|| self.mean_loss(&state.model, &dataset.held_out));
                report(Event::Epoch { number: state.epochs_done, loss, held_out_loss });
            }
            replace_file(&self.output, &state.model.quantize().to_bytes())
        })
    }

    fn first_state(&self) -> Result<Checkpoint, Error> {
        if let Some(path) = self.checkpoint.as_ref().filter(|path| path.exists()) {
            let state = Checkpoint::load(path)?;
            if state.model.width != self.width {
                let cause =
                    format!("its network has width {}, not {}", state.model.width, self.width);
                return Err(Error::in_file(path, cause));
            }
            return Ok(state);
        }
        let mut model = Model::random(self.width, &mut fastrand::Rng::with_seed(self.seed));
        if let Some(initial) = &self.initial {
            if initial.width > self.width {
                let cause = format!(
                    "a network of width {} cannot start one of width {}",
                    initial.width, self.width
                );
                return Err(Error::Setup(cause));
            }
            model.adopt(initial);
        }
        Ok(Checkpoint { optimizer: Optimizer::new(&model), model, epochs_done: 0 })
    }

    /// Returns the mean loss.
    fn train_epoch(
        &self,
        state: &mut Checkpoint,
        dataset: &Dataset,
        smoothing: f32,
        report: &mut impl FnMut(Event),
    ) -> Result<f64, Error> {
        let mut gradients = vec![vec![0.0; state.model.values.len()]; self.threads];
        let mut rng = fastrand::Rng::with_seed(self.seed ^ u64::from(state.epochs_done + 1) << 32);
        let (positions, mut seen, mut loss) = (dataset.positions() as f64, 0.0, 0.0);
        dataset.epoch(&mut rng, |window| {
            for batch in window.chunks(BATCH_SIZE) {
                loss += self.sum_gradients(&state.model, batch, &mut gradients);
                let progress =
                    (f64::from(state.epochs_done) + seen / positions) / f64::from(self.epochs);
                let cosine = f32::midpoint(1.0, (std::f32::consts::PI * progress as f32).cos());
                let rate = self.learning_rate * (FINAL_RATE + (1.0 - FINAL_RATE) * cosine);
                state.optimizer.step(
                    &mut state.model,
                    &mut gradients[0],
                    batch.len(),
                    rate,
                    self.weight_decay,
                );
                if smoothing > 0.0 {
                    state.model.smooth((rate * smoothing).min(0.5));
                }
                seen += batch.len() as f64;
                report(Event::Trained(batch.len()));
            }
        })?;
        state.epochs_done += 1;
        Ok(loss / positions)
    }

    /// Gives each thread a part of the batch, and gathers their gradients in the first.
    fn sum_gradients(&self, model: &Model, batch: &[Sample], gradients: &mut [Vec<f32>]) -> f64 {
        let parts = batch.par_chunks(batch.len().div_ceil(self.threads)).zip(&mut *gradients);
        let losses: Vec<f64> = parts
            .map(|(part, gradient)| model.loss(part, self.result_weight, Some(gradient)))
            .collect();
        if let [total, others @ ..] = gradients {
            for other in others {
                total.iter_mut().zip(other).for_each(|(sum, slope)| *sum += std::mem::take(slope));
            }
        }
        losses.iter().sum()
    }

    fn mean_loss(&self, model: &Model, samples: &[Sample]) -> f64 {
        let losses =
            samples.par_chunks(BATCH_SIZE).map(|part| model.loss(part, self.result_weight, None));
        losses.sum::<f64>() / samples.len() as f64
    }
}
