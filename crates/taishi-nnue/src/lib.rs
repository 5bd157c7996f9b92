//! An efficiently updatable neural network (NNUE) for shō shōgi, for the search and the trainer alike.
//!
//! To read the source, start at the inputs in `features.rs` and `attack_inputs.rs`. Then `network.rs` has the
//! layers and `block.rs` their arithmetic, `accumulator.rs` updates them from move to move, and `weights.rs` has the file.
//! The file also holds a policy, which judges moves: see `move_inputs.rs` and `policy.rs`.
//!
//! ```
//! use taishi_nnue::{BUILT_IN, Network, Weights};
//!
//! let network = Network::new(&Weights::from_bytes(BUILT_IN)?);
//! assert!(network.evaluate(&"4k4/9/ppppppppp/9/9/9/PPPPPPPPP/7R1/4K4 b".parse()?) > 300);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accumulator;
mod attack_inputs;
mod block;
mod features;
mod move_inputs;
mod network;
mod policy;
mod weights;

pub use accumulator::Accumulators;
pub use attack_inputs::{ATTACK_INPUTS, readings};
pub use features::{FEATURES, Perspective, neighbours};
pub use move_inputs::{INPUTS_OF_A_MOVE, MOVE_INPUTS, MoveInputs};
pub use network::Network;
pub use policy::{Ballot, MAX_POLICY_WEIGHT, POLICY_SCALE, POLICY_WIDTH, Policy};
pub use weights::{
    ACTIVATION_SCALE, ATTACK_WIDTH, BUCKETS, LANES, MAX_HIDDEN_WEIGHT, MAX_WIDTH, NetworkError,
    OUTPUT_SCALE, POINTS_PER_LOGIT, Weights, bucket,
};

/// The file of the network that Taishi plays with.
pub const BUILT_IN: &[u8] = include_bytes!("../networks/taishi.nnue");
