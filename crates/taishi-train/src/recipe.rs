//! The hyperparameters of training, their bounds, and their defaults. A set of
//! hyperparameters is called a *recipe*.

use std::path::Path;

use serde::{Deserialize, Serialize};
use taishi_nnue::{LANES, MAX_WIDTH, Weights};

use crate::Error;
use crate::checkpoint::{self, Checkpoint};
use crate::parameters::is_valid_width;
use crate::sample::TdBlend;

/// The stored name of [`Recipe::epochs`].
pub(crate) const EPOCHS: &str = "the number of epochs";

/// The hyperparameters of a training run. With the games and the initial network, they determine the trained
/// network.
///
/// A checkpoint stores each field under its serde name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The hidden units of each perspective. A checkpoint has this number in its header.
    #[serde(skip)]
    pub width: usize,
    /// The first learning rate, which then falls along a cosine.
    #[serde(rename = "the learning rate")]
    pub learning_rate: f32,
    /// How hard each step pulls the weights towards zero, as in AdamW.
    #[serde(rename = "the weight decay")]
    pub weight_decay: f32,
    /// How hard each step pulls a square's weights towards those of the adjoining squares.
    #[serde(rename = "the smoothing")]
    pub smoothing: f32,
    /// How much of the target is the game's result. The rest is the search's score.
    #[serde(rename = "the result weight")]
    pub result_weight: f32,
    /// The λ of TD(λ): how much of a position's score is taken from the later scores of its game. On the command
    /// line it is `--hindsight`.
    #[serde(rename = "the hindsight")]
    pub td_lambda: f32,
    /// The random seed, which decides the initial weights and the order of the positions.
    #[serde(rename = "the seed")]
    pub seed: u64,
    /// The number of passes over the games.
    #[serde(rename = "the number of epochs")]
    pub epochs: u32,
    /// How much of the initial network is mixed back into the trained one.
    #[serde(rename = "the part kept")]
    pub keep: f32,
    /// λ is halved across a ply at which the expected result jumps by 1 / `damping`.
    #[serde(rename = "the damping")]
    pub damping: f32,
}

/// Why a [`Recipe`] cannot be used. The message names the setting by its flag.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RecipeError {
    #[error("--width must be a multiple of {LANES}, up to {MAX_WIDTH}")]
    Width,
    #[error("--learning-rate must be above 0, and at most 1")]
    LearningRate,
    #[error("--{flag} must be from 0 to {most}")]
    OutOfRange { flag: &'static str, most: f32 },
}

impl Recipe {
    /// The recipe for a network that starts from random weights.
    pub const FROM_NOTHING: Self = Self {
        width: 192,
        learning_rate: 0.004,
        weight_decay: 0.05,
        smoothing: 0.3,
        result_weight: 0.05,
        td_lambda: 0.7,
        seed: 1,
        epochs: 2,
        keep: 0.0,
        damping: 0.0,
    };

    /// The recipe for fine-tuning a trained network, which gains most from two slow passes over many games that
    /// it has not seen. Those games are few compared with all that the network has learned from, so much of the old
    /// weights is kept. Smoothing would blur what the network has already learned about each square.
    pub const fn refining(network: &Weights) -> Self {
        Self {
            width: network.width,
            learning_rate: 0.0003,
            weight_decay: 0.0,
            smoothing: 0.0,
            td_lambda: TdBlend::FOR_A_TRAINED_NETWORK.lambda,
            keep: 0.4,
            damping: TdBlend::FOR_A_TRAINED_NETWORK.damping,
            ..Self::FROM_NOTHING
        }
    }

    /// The recipe for training only a network's policy, which takes one pass.
    pub const fn for_the_policy(network: &Weights) -> Self {
        Self { epochs: 1, ..Self::refining(network) }
    }

    /// The recipe that a checkpoint was made with.
    pub fn of_checkpoint(path: &Path) -> Result<Self, Error> {
        let checkpoint = Checkpoint::load(path)?;
        let width = checkpoint.weights.width();
        // A setting that an older checkpoint does not store had the default of that time.
        let old_defaults = Self {
            width,
            learning_rate: 0.002,
            weight_decay: 0.3,
            smoothing: 0.0,
            result_weight: 0.25,
            td_lambda: 0.0,
            seed: 1,
            epochs: checkpoint.epochs_done.max(8),
            keep: 0.0,
            damping: 0.0,
        };
        let stored = checkpoint.settings.to_struct(&old_defaults);
        Ok(Self { width, ..stored.map_err(|_| checkpoint::damaged(path))? })
    }

    /// Checks that each setting is within its bounds.
    pub fn check(&self) -> Result<(), RecipeError> {
        if !is_valid_width(self.width) {
            return Err(RecipeError::Width);
        }
        let is_rate_valid = self.learning_rate > 0.0 && self.learning_rate <= 1.0;
        if !is_rate_valid {
            return Err(RecipeError::LearningRate);
        }
        for (flag, value, most) in [
            ("result-weight", self.result_weight, 1.0),
            ("hindsight", self.td_lambda, 1.0),
            ("keep", self.keep, 1.0),
            ("weight-decay", self.weight_decay, 100.0),
            ("smoothing", self.smoothing, 100.0),
            ("damping", self.damping, 100.0),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(RecipeError::OutOfRange { flag, most });
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::StoredSettings;

    #[test]
    fn the_stored_names_are_those_of_released_checkpoints() {
        let released = "the learning rate: 0.004\nthe weight decay: 0.05\nthe smoothing: 0.3\n\
            the result weight: 0.05\nthe hindsight: 0.7\nthe seed: 1\nthe number of epochs: 2\n\
            the part kept: 0\nthe damping: 0";
        let stored = StoredSettings::of(&Recipe::FROM_NOTHING);
        assert_eq!(stored.to_string(), released);
        assert_eq!(stored.get(EPOCHS), Some("2"));
    }

    #[test]
    fn a_setting_out_of_bounds_is_named() {
        let usual = Recipe::FROM_NOTHING;
        assert_eq!(usual.check(), Ok(()));
        for (recipe, flag) in [
            (Recipe { width: 0, ..usual }, "--width"),
            (Recipe { width: 48, ..usual }, "--width"),
            (Recipe { learning_rate: f32::NAN, ..usual }, "--learning-rate"),
            (Recipe { td_lambda: 1.5, ..usual }, "--hindsight"),
            (Recipe { damping: -1.0, ..usual }, "--damping"),
        ] {
            assert!(recipe.check().unwrap_err().to_string().starts_with(flag), "{recipe:?}");
        }
    }
}
