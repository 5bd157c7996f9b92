//! A sample turned into the network's inputs.

use arrayvec::ArrayVec;
use taishi_core::Color;
use taishi_nnue::{OUTPUT_BUCKETS, Perspective, active_attack_inputs, bucket};

use crate::parameters::{Direct, FIRST_ATTACK_ROW, OUTPUT_ROWS};
use crate::sample::Sample;

/// Each of the 42 pieces turns on two features: one for its square, and one for its offset from the king.
const MAX_ACTIVE_FEATURES: usize = 2 * 42;
const MAX_ACTIVE_ATTACK_INPUTS: usize = 32;

/// The rows of weights that a sample uses. Each pair has the mover's perspective first, and the
/// opponent's second.
pub(crate) struct Inputs {
    /// The rows of the active piece features.
    pub(crate) features: ArrayVec<[u16; 2], MAX_ACTIVE_FEATURES>,
    /// The rows of the active attack inputs.
    pub(crate) attacks: [ArrayVec<u16, MAX_ACTIVE_ATTACK_INPUTS>; 2],
    /// The rows of the output weights, in the position's bucket.
    pub(crate) output_rows: [usize; 2],
    /// What each direct parameter is multiplied by: 1 for the bucket's bias, and for each role the
    /// mover's pieces minus the opponent's.
    pub(crate) direct: Direct,
    /// The expected result to learn.
    pub(crate) target: f32,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(sample: &Sample, result_weight: f32) -> Self {
        let position = &sample.position;
        let mover = position.side_to_move();
        let bucket = bucket(position.occupied().len());
        let first_output_row = OUTPUT_ROWS.start + 2 * bucket;
        let mut inputs = Self {
            features: ArrayVec::new(),
            attacks: active_attack_inputs(position),
            output_rows: [first_output_row, first_output_row + 1],
            direct: Direct::default(),
            target: sample.target(result_weight),
        };
        for row in inputs.attacks.iter_mut().flatten() {
            *row += FIRST_ATTACK_ROW as u16;
        }
        inputs.direct[bucket] = 1.0;

        let our_perspective = Perspective::new(position, mover);
        let their_perspective = Perspective::new(position, !mover);
        for owner in Color::ALL {
            for square in position.by_color(owner) {
                let role = position.role_at_unchecked(square);
                inputs.direct[OUTPUT_BUCKETS + role.index()] +=
                    if owner == mover { 1.0 } else { -1.0 };
                let [our_square, our_offset] = our_perspective.features(owner, role, square);
                let [their_square, their_offset] = their_perspective.features(owner, role, square);
                inputs.features.push([our_square as u16, their_square as u16]);
                inputs.features.push([our_offset as u16, their_offset as u16]);
            }
        }
        inputs
    }
}
