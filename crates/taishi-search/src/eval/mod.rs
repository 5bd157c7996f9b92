//! How good a quiet position is for the side to move.

mod accumulator;
mod bare_royal;
mod features;
mod handwritten;
mod kernels;
mod network;

use std::sync::Arc;

use once_cell::sync::Lazy;
use taishi_core::{Move, Position};

use accumulator::Accumulator;
pub(crate) use bare_royal::is_hunt;
use network::Network;
pub use network::NetworkError;

/// The network's shape, for `taishi-train`. It changes with the network, and is no stable API.
pub mod training {
    pub use super::features::{FEATURES, View, neighbours};
    pub use super::network::{
        ACTIVATION_SCALE, BUCKETS, LANES, MAX_WIDTH, OUTPUT_SCALE, POINTS_PER_LOGIT, Weights,
        bucket,
    };
}

static BUILT_IN: Lazy<Evaluator> = Lazy::new(|| {
    Evaluator::from_bytes(include_bytes!("../../networks/taishi.nnue"))
        .expect("the built-in network is valid")
});

/// A way to judge positions. The default is the network built into the crate. Cloning is cheap.
#[derive(Clone)]
pub struct Evaluator(Option<Arc<Network>>);

impl Evaluator {
    /// No network file is longer than this.
    pub const MAX_FILE_SIZE: usize = 4 << 20;

    /// The few hand-written terms that play the games for a first network.
    pub fn handwritten() -> Self {
        Self(None)
    }

    /// Loads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Ok(Self(Some(Arc::new(Network::new(&training::Weights::from_bytes(bytes)?)))))
    }

    /// The score of a position for the side to move, with no search.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut evaluation = Evaluation::new(1);
        evaluation.reset(self, position);
        evaluation.value(self, 0, position)
    }
}

impl Default for Evaluator {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

/// One thread's accumulators, one for each ply, so that taking a move back costs nothing.
pub(crate) struct Evaluation(Vec<Accumulator>);

impl Evaluation {
    pub(crate) fn new(plies: usize) -> Self {
        Self(bytemuck::zeroed_vec(plies))
    }

    pub(crate) fn reset(&mut self, evaluator: &Evaluator, root: &Position) {
        if let Some(network) = &evaluator.0 {
            network.kernels.refresh(network, &mut self.0[0], root);
        }
    }

    /// Follows a move, or a null move, from `ply` to the next.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        evaluator: &Evaluator,
        ply: usize,
        before: &Position,
        mv: Option<Move>,
        after: &Position,
    ) {
        if let (Some(network), [parent, child, ..]) = (&evaluator.0, &mut self.0[ply..]) {
            network.kernels.advance(network, child, parent, (before, mv, after));
        }
    }

    #[inline(always)]
    pub(crate) fn value(&self, evaluator: &Evaluator, ply: usize, position: &Position) -> i32 {
        bare_royal::evaluate(position).unwrap_or_else(|| match &evaluator.0 {
            Some(network) => network.kernels.output(network, &self.0[ply], position),
            None => handwritten::evaluate(position),
        })
    }
}
