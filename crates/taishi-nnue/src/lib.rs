//! An efficiently updatable neural network (NNUE) for shō shōgi, for the search and the trainer alike.
//!
//! The source is best read in this order:
//!
//! 1. `features.rs` and `attack_inputs.rs` have the network's two kinds of input.
//! 2. `network.rs` has its layers, and `block.rs` their vector arithmetic.
//! 3. `accumulator.rs` updates the hidden layer from move to move, and `finny.rs` after a king's move.
//! 4. `policy.rs` has the *policy*, a second, tiny network that scores quiet moves, and `move_inputs.rs`
//!    has its inputs.
//! 5. `weights.rs` and `file.rs` have the weights of both networks, and the file that stores them.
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
mod file;
mod finny;
mod move_inputs;
mod network;
mod policy;
mod sets;
mod weights;

pub use accumulator::Accumulators;
pub use attack_inputs::{ATTACK_INPUTS, active_attack_inputs};
pub use features::{FEATURES, Perspective, neighbours};
pub use file::NetworkError;
pub use move_inputs::{INPUTS_OF_A_MOVE, MOVE_INPUTS, MoveInputs};
pub use network::Network;
pub use policy::{MAX_POLICY_WEIGHT, POLICY_SCALE, POLICY_WIDTH, Policy, Softmax};
pub use weights::{
    ACTIVATION_SCALE, ATTACK_WIDTH, LANES, MAX_HIDDEN_WEIGHT, MAX_WIDTH, OUTPUT_BUCKETS,
    OUTPUT_SCALE, POINTS_PER_LOGIT, Weights, bucket,
};

/// The file of the network that Taishi plays with.
pub const BUILT_IN: &[u8] = include_bytes!("../networks/taishi.nnue");
