//! The network in floating point, and its quantisation to the engine's integers.
//!
//! The network is kept in *slices* of 32 hidden units. With one hidden layer, a slice depends on the other
//! slices only through their part of the score. So a thread can train one slice, which stays in its core's
//! cache.
//!
//! A slice has a row of 32 weights for each piece feature, then a row of biases, then a row of
//! output weights for each bucket and perspective, and last a row for each attack input.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use taishi_core::Role;
use taishi_nnue::{
    ACTIVATION_SCALE, ATTACK_INPUTS, ATTACK_WIDTH, FEATURES, LANES, MAX_WIDTH, OUTPUT_BUCKETS,
    OUTPUT_SCALE, POINTS_PER_LOGIT, Weights,
};

pub(crate) const BIAS_ROW: usize = FEATURES;
pub(crate) const OUTPUT_ROWS: Range<usize> = BIAS_ROW + 1..BIAS_ROW + 1 + 2 * OUTPUT_BUCKETS;
pub(crate) const FIRST_ATTACK_ROW: usize = OUTPUT_ROWS.end;
const ATTACK_ROWS: Range<usize> = FIRST_ATTACK_ROW..FIRST_ATTACK_ROW + ATTACK_INPUTS;

const DIRECT_COUNT: usize = OUTPUT_BUCKETS + Role::ALL.len();
/// The parameters that bypass the hidden layer: a bias for each bucket, then each role's value.
pub(crate) type Direct = [f32; DIRECT_COUNT];

/// Each role's rough value in logits, which training refines.
const INITIAL_MATERIAL: [f32; Role::ALL.len()] =
    [0.4, 1.0, 1.0, 1.8, 2.6, 3.4, 2.3, 2.0, 4.0, 5.0, 3.5];

/// One row of a slice: a number for each of its hidden units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [f32; LANES]);

/// The rows of one slice. The attack inputs reach only the first hidden units, so only the first slices have
/// rows for them.
pub(crate) type Slice = Vec<Block>;

/// One number for each of the network's parameters: the weights, their gradient, or one of Adam's moments.
#[derive(Clone)]
pub(crate) struct Parameters {
    pub(crate) slices: Vec<Slice>,
    pub(crate) direct: Direct,
}

/// Whether a network may have so many hidden units in each perspective.
pub(crate) fn is_valid_width(width: usize) -> bool {
    (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES)
}

/// Where a parameter is kept.
#[derive(Clone, Copy)]
enum Place {
    Unit { row: usize, unit: usize },
    Direct(usize),
}

impl Place {
    /// The places of all of a network's parameters, in the order of its file.
    fn all(width: usize) -> impl Iterator<Item = Self> {
        Self::row_by_row(0..FIRST_ATTACK_ROW, width)
            .chain((0..DIRECT_COUNT).map(Self::Direct))
            .chain(Self::row_by_row(ATTACK_ROWS, width.min(ATTACK_WIDTH)))
    }

    fn row_by_row(rows: Range<usize>, units: usize) -> impl Iterator<Item = Self> {
        rows.flat_map(move |row| (0..units).map(move |unit| Self::Unit { row, unit }))
    }

    /// What the parameter is multiplied by when it is quantised.
    fn scale(self) -> f32 {
        match self {
            Self::Unit { row, .. } if OUTPUT_ROWS.contains(&row) => OUTPUT_SCALE as f32,
            Self::Unit { .. } => ACTIVATION_SCALE as f32,
            Self::Direct(_) => POINTS_PER_LOGIT as f32,
        }
    }
}

impl Parameters {
    pub(crate) fn zeros(width: usize) -> Self {
        let slices = (0..width).step_by(LANES).map(|first_unit| {
            let rows = if first_unit < ATTACK_WIDTH { ATTACK_ROWS.end } else { FIRST_ATTACK_ROW };
            bytemuck::zeroed_vec(rows)
        });
        Self { slices: slices.collect(), direct: Direct::default() }
    }

    /// The weights that training from nothing starts with.
    pub(crate) fn random(width: usize, rng: &mut fastrand::Rng) -> Self {
        let mut parameters = Self::zeros(width);
        for slice in &mut parameters.slices {
            for (row, block) in slice.iter_mut().enumerate() {
                // Each weight is uniform within middle ± spread. The bias starts each unit between
                // the clipping bounds, where it has a gradient.
                let (middle, spread) = match row {
                    ..BIAS_ROW => (0.0, 0.015),
                    BIAS_ROW => (0.3, 0.1),
                    FIRST_ATTACK_ROW.. => (0.0, 0.0),
                    _output_row => (0.0, 0.1),
                };
                block.0.fill_with(|| middle + spread * (2.0 * rng.f32() - 1.0));
            }
        }
        parameters.direct[OUTPUT_BUCKETS..].copy_from_slice(&INITIAL_MATERIAL);
        parameters
    }

    pub(crate) fn width(&self) -> usize {
        self.slices.len() * LANES
    }

    /// How many parameters a network of this width has.
    pub(crate) fn count(width: usize) -> usize {
        Self::count_without_attacks(width) + ATTACK_INPUTS * width.min(ATTACK_WIDTH)
    }

    /// How many parameters come before the weights of the attack inputs, in the order of the file.
    pub(crate) const fn count_without_attacks(width: usize) -> usize {
        FIRST_ATTACK_ROW * width + DIRECT_COUNT
    }

    fn get(&self, place: Place) -> f32 {
        match place {
            Place::Unit { row, unit } => self.slices[unit / LANES][row].0[unit % LANES],
            Place::Direct(index) => self.direct[index],
        }
    }

    fn set(&mut self, place: Place, number: f32) {
        match place {
            Place::Unit { row, unit } => self.slices[unit / LANES][row].0[unit % LANES] = number,
            Place::Direct(index) => self.direct[index] = number,
        }
    }

    pub(crate) fn in_file_order(&self) -> impl Iterator<Item = f32> {
        Place::all(self.width()).map(|place| self.get(place))
    }

    /// Builds the parameters from `numbers` in the order of the file. If the numbers end before the weights of
    /// the attack inputs, those weights are zero.
    pub(crate) fn from_file_order(width: usize, numbers: impl Iterator<Item = f32>) -> Self {
        let mut parameters = Self::zeros(width);
        for (place, number) in Place::all(width).zip(numbers) {
            parameters.set(place, number);
        }
        parameters
    }

    /// Copies in the weights of a network that is no wider. The extra units keep their input weights and get
    /// output weights of zero, so the scores are those of the narrower network.
    pub(crate) fn adopt(&mut self, weights: &Weights) {
        for slice in &mut self.slices {
            slice[OUTPUT_ROWS].fill(Block::zeroed());
        }
        let Weights { width, hidden, output, output_bias, material, attacks, .. } = weights;
        let numbers =
            [hidden, output, &output_bias[..], &material[..], attacks].into_iter().flatten();
        for (place, &number) in Place::all(*width).zip(numbers) {
            self.set(place, f32::from(number) / place.scale());
        }
    }

    /// Linear interpolation: each number is moved this `part` of the way to the other's.
    pub(crate) fn towards(&self, other: &Self, part: f32) -> Self {
        let pairs = self.in_file_order().zip(other.in_file_order());
        Self::from_file_order(self.width(), pairs.map(|(own, other)| own + part * (other - own)))
    }

    /// Scales and rounds the weights to the engine's integers. The result has no policy (move-ordering network).
    pub(crate) fn quantize(&self) -> Weights {
        let width = self.width();
        let mut numbers =
            Place::all(width).map(|place| (self.get(place) * place.scale()).round() as i16);
        let hidden = numbers.by_ref().take(OUTPUT_ROWS.start * width).collect();
        let output = numbers.by_ref().take(OUTPUT_ROWS.len() * width).collect();
        let output_bias = std::array::from_fn(|_| numbers.next().unwrap_or(0));
        let material = std::array::from_fn(|_| numbers.next().unwrap_or(0));
        let mut attacks: Vec<_> = numbers.collect();
        // A finished checkpoint of version 1 has no attack weights. Leaving them out gives the same
        // network file, of version 1, that it always gave.
        if attacks.iter().all(|&weight| weight == 0) {
            attacks.clear();
        }
        Weights { width, hidden, output, output_bias, material, attacks, policy: Vec::new() }
    }
}
