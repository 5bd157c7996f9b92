//! How good a quiet position is for the side to move.

mod accumulator;
mod evaluator;
mod features;
mod gauges;
mod handwritten;
mod mop_up;
mod network;
mod weights;

pub(crate) use evaluator::Evaluation;
pub use evaluator::Evaluator;
pub(crate) use mop_up::is_mop_up;
pub use weights::NetworkError;

/// The network's shape, for trainers.
pub mod training {
    pub use super::features::{FEATURES, View, neighbours};
    pub use super::gauges::{GAUGE_INPUTS, readings};
    pub use super::weights::{
        ACTIVATION_SCALE, BUCKETS, GAUGE_WIDTH, LANES, MAX_HIDDEN_WEIGHT, MAX_WIDTH, OUTPUT_SCALE,
        POINTS_PER_LOGIT, Weights, bucket,
    };
}
