//! The network's dimensions, the scales of its quantisation, and its weights as plain lists.
//!
//! A *perspective* is the board as one side sees it. The *policy* is a second, tiny network that scores quiet
//! moves, and is stored in the same file.

use taishi_core::Role;

use crate::attack_inputs::MAX_ACTIVE_ATTACK_INPUTS;

/// A network's width, which is the number of hidden units in each perspective, is a multiple of this.
pub const LANES: usize = 32;
/// The largest width that a network may have.
pub const MAX_WIDTH: usize = 256;
/// Attack inputs are added afresh at each position, so they reach only this many of the hidden units.
pub const ATTACK_WIDTH: usize = 64;
/// The number of output buckets. Each phase of the game has its own output layer.
pub const OUTPUT_BUCKETS: usize = 4;
/// The integer that stands for 1.0 in a hidden unit, which is also where a unit is clipped.
/// Other engines call it QA.
pub const ACTIVATION_SCALE: i32 = 255;
/// The integer that stands for 1.0 in an output weight. Other engines call it QB.
pub const OUTPUT_SCALE: i32 = 64;
/// The expected result of a game is the logistic function of score / `POINTS_PER_LOGIT`.
pub const POINTS_PER_LOGIT: i32 = 200;
/// A hidden unit sums a bias, two features for each of 42 pieces, and the attack inputs. With no weight
/// larger than this, the sum fits 16 bits in every position.
pub const MAX_HIDDEN_WEIGHT: i16 = i16::MAX / (1 + 2 * 42 + MAX_ACTIVE_ATTACK_INPUTS as i16);

/// The output bucket of a position with this many pieces. The buckets start at 0, 13, 22 and 31 pieces.
#[inline(always)]
pub fn bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(4) as usize / 9).min(OUTPUT_BUCKETS - 1)
}

/// All the weights and biases of a network, in the order of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The number of hidden units in each perspective, which is a multiple of [`LANES`].
    pub width: usize,
    /// The feature transformer: a row of `width` weights for each feature, then a row of biases.
    pub hidden: Vec<i16>,
    /// Two rows of `width` weights for each output bucket: for the side to move, and for its opponent.
    pub output: Vec<i16>,
    /// The bias of each output bucket, in points.
    pub output_bias: [i16; OUTPUT_BUCKETS],
    /// The value of each role, in points. It bypasses the hidden layer, so material always counts.
    pub material: [i16; Role::ALL.len()],
    /// A row for each attack input, with a weight for each hidden unit up to [`ATTACK_WIDTH`].
    /// It is empty in version 1 of the file.
    pub attacks: Vec<i16>,
    /// A row of [`POLICY_WIDTH`](crate::POLICY_WIDTH) weights for each of the policy's inputs.
    /// It is empty in versions 1 and 2 of the file.
    pub policy: Vec<i16>,
}
