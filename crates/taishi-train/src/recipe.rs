//! The hyperparameters of training, and the ones that made the built-in network.

use std::fmt;
use std::path::Path;

use taishi_nnue::Weights;

use crate::Error;
use crate::checkpoint::Checkpoint;
use crate::settings::{EPOCHS, recorded};

/// All that decides a trained network, beside the games and the network that it starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Recipe {
    pub width: usize,
    pub epochs: u32,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// As weight decay, but towards the weights of the adjoining squares.
    pub smoothing: f32,
    /// How much of the target is the game's result; the rest is the search's score.
    pub result_weight: f32,
    /// How much of a position's score is that of the next, which is blended likewise: the λ of TD(λ).
    pub hindsight: f32,
    /// Hindsight is halved across a ply at which the chance of winning changes by one part in so many.
    pub damping: f32,
    /// How much of the first network is mixed back into the result.
    pub keep: f32,
    pub seed: u64,
}

impl Recipe {
    /// For a network that starts from random weights.
    pub const FROM_NOTHING: Self = Self {
        width: 192,
        epochs: 2,
        learning_rate: 0.004,
        weight_decay: 0.05,
        smoothing: 0.3,
        result_weight: 0.05,
        hindsight: 0.7,
        damping: 0.0,
        keep: 0.0,
        seed: 1,
    };

    /// A grown network gains most from one slow pass over games that it has not seen. Those are few
    /// beside all that it has learned from, so it goes only part of the way that they lead it.
    pub const fn refining(network: &Weights) -> Self {
        Self {
            width: network.width,
            epochs: 1,
            learning_rate: 0.0004,
            weight_decay: 0.0,
            smoothing: 0.7,
            hindsight: 0.95,
            damping: 8.0,
            keep: 0.4,
            ..Self::FROM_NOTHING
        }
    }

    /// The one that a checkpoint was made with. What an older checkpoint does not record had the
    /// default of its time.
    pub fn of_checkpoint(path: &Path) -> Result<Self, Error> {
        let Checkpoint { weights, epochs_done, settings, .. } = Checkpoint::load(path)?;
        Ok(Self {
            width: weights.width(),
            epochs: recorded(&settings, EPOCHS).unwrap_or(epochs_done.max(8)),
            learning_rate: recorded(&settings, "the learning rate").unwrap_or(0.002),
            weight_decay: recorded(&settings, "the weight decay").unwrap_or(0.3),
            smoothing: recorded(&settings, "the smoothing").unwrap_or(0.0),
            result_weight: recorded(&settings, "the result weight").unwrap_or(0.25),
            hindsight: recorded(&settings, "the hindsight").unwrap_or(0.0),
            damping: recorded(&settings, "the damping").unwrap_or(0.0),
            keep: recorded(&settings, "the part kept").unwrap_or(0.0),
            seed: recorded(&settings, "the seed").unwrap_or(1),
        })
    }
}

/// The lines that a checkpoint keeps. Its header has the width.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "the learning rate: {}", self.learning_rate)?;
        writeln!(f, "the weight decay: {}", self.weight_decay)?;
        writeln!(f, "the smoothing: {}", self.smoothing)?;
        writeln!(f, "the result weight: {}", self.result_weight)?;
        writeln!(f, "the hindsight: {}", self.hindsight)?;
        writeln!(f, "the seed: {}", self.seed)?;
        writeln!(f, "{EPOCHS}: {}", self.epochs)?;
        writeln!(f, "the part kept: {}", self.keep)?;
        writeln!(f, "the damping: {}", self.damping)
    }
}
