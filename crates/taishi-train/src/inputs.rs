//! A sample as the network meets it.

use arrayvec::ArrayVec;
use taishi_core::Color;
use taishi_nnue::{BUCKETS, Perspective, bucket, readings};

use crate::parameters::{Direct, FIRST_ATTACK_ROW, OUTPUT_ROWS};
use crate::sample::Sample;

/// Each pair is for the mover's view and for the other.
pub(crate) struct Inputs {
    /// The rows of the features that are on.
    pub(crate) features: ArrayVec<[u16; 2], { 2 * 42 }>,
    pub(crate) attacks: [ArrayVec<u16, 32>; 2],
    pub(crate) output_rows: [usize; 2],
    /// What each direct parameter is multiplied by.
    pub(crate) direct: Direct,
    /// The expected result to learn.
    pub(crate) target: f32,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(sample: &Sample, result_weight: f32) -> Self {
        let position = &sample.position;
        let (mover, bucket) = (position.side_to_move(), bucket(position.occupied().len()));
        let mut inputs = Self {
            features: ArrayVec::new(),
            attacks: readings(position),
            output_rows: [0, 1].map(|view| OUTPUT_ROWS.start + 2 * bucket + view),
            direct: Direct::default(),
            target: sample.target(result_weight),
        };
        inputs.attacks.iter_mut().flatten().for_each(|row| *row += FIRST_ATTACK_ROW as u16);
        inputs.direct[bucket] = 1.0;
        let views = [Perspective::new(position, mover), Perspective::new(position, !mover)];
        for owner in Color::ALL {
            for square in position.by_color(owner) {
                let role = position.role_at_unchecked(square);
                inputs.direct[BUCKETS + role.index()] += if owner == mover { 1.0 } else { -1.0 };
                let ours = views[0].features(owner, role, square);
                let theirs = views[1].features(owner, role, square);
                inputs.features.push([ours[0] as u16, theirs[0] as u16]);
                inputs.features.push([ours[1] as u16, theirs[1] as u16]);
            }
        }
        inputs
    }
}
