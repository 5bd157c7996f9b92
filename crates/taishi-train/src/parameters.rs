//! The network in floating point, and its rounding to integers.
//!
//! It is kept in slices of 32 hidden units. With one hidden layer a slice needs nothing of the
//! others but their part of the score, so a thread can train one that stays in its core's cache.

use bytemuck::{Pod, Zeroable};
use taishi_nnue::{
    ACTIVATION_SCALE, ATTACK_INPUTS, ATTACK_WIDTH, BUCKETS, FEATURES, LANES, OUTPUT_SCALE,
    POINTS_PER_LOGIT, Weights,
};

/// The rows of a slice: one for each feature, then these.
pub(crate) const BIAS_ROW: usize = FEATURES;
pub(crate) const OUTPUT_ROWS: std::ops::Range<usize> = BIAS_ROW + 1..BIAS_ROW + 1 + 2 * BUCKETS;
pub(crate) const FIRST_ATTACK_ROW: usize = OUTPUT_ROWS.end;

/// The numbers that bypass the hidden layer: a bias for each bucket, then each role's worth.
pub(crate) type Direct = [f32; BUCKETS + 11];

/// In logits, by role: rough worths that training refines.
const FIRST_MATERIAL: [f32; 11] = [0.4, 1.0, 1.0, 1.8, 2.6, 3.4, 2.3, 2.0, 4.0, 5.0, 3.5];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [f32; LANES]);

/// Only the slices that attack inputs reach have rows for them.
pub(crate) type Slice = Vec<Block>;

/// A number for each of the network's: the weights themselves, or something about each.
#[derive(Clone)]
pub(crate) struct Parameters {
    pub(crate) slices: Vec<Slice>,
    pub(crate) direct: Direct,
}

/// Where a parameter is.
#[derive(Clone, Copy)]
enum Place {
    Unit { row: usize, unit: usize },
    Direct(usize),
}

impl Place {
    /// Those of a network, in the order of its file.
    fn all(width: usize) -> impl Iterator<Item = Self> {
        let grid = |rows: std::ops::Range<usize>, width| {
            rows.flat_map(move |row| (0..width).map(move |unit| Self::Unit { row, unit }))
        };
        grid(0..FIRST_ATTACK_ROW, width)
            .chain((0..size_of::<Direct>() / size_of::<f32>()).map(Self::Direct))
            .chain(grid(
                FIRST_ATTACK_ROW..FIRST_ATTACK_ROW + ATTACK_INPUTS,
                width.min(ATTACK_WIDTH),
            ))
    }

    /// What the parameter is multiplied by in the network file.
    fn scale(self) -> f32 {
        (match self {
            Self::Unit { row, .. } if OUTPUT_ROWS.contains(&row) => OUTPUT_SCALE,
            Self::Unit { .. } => ACTIVATION_SCALE,
            Self::Direct(_) => POINTS_PER_LOGIT,
        }) as f32
    }
}

impl Parameters {
    pub(crate) fn zeros(width: usize) -> Self {
        let rows =
            |first_unit| FIRST_ATTACK_ROW + ATTACK_INPUTS * usize::from(first_unit < ATTACK_WIDTH);
        let slices = (0..width).step_by(LANES).map(|unit| bytemuck::zeroed_vec(rows(unit)));
        Self { slices: slices.collect(), direct: Direct::default() }
    }

    pub(crate) fn random(width: usize, rng: &mut fastrand::Rng) -> Self {
        let mut parameters = Self::zeros(width);
        for (row, block) in
            parameters.slices.iter_mut().flat_map(|slice| slice.iter_mut().enumerate())
        {
            let (middle, spread) = match row {
                ..BIAS_ROW => (0.0, 0.015),
                BIAS_ROW => (0.3, 0.1),
                FIRST_ATTACK_ROW.. => (0.0, 0.0),
                _ => (0.0, 0.1),
            };
            block.0.fill_with(|| middle + spread * (2.0 * rng.f32() - 1.0));
        }
        parameters.direct[BUCKETS..].copy_from_slice(&FIRST_MATERIAL);
        parameters
    }

    pub(crate) fn width(&self) -> usize {
        self.slices.len() * LANES
    }

    /// How many numbers there are at this width, in all and before those of the attack inputs.
    pub(crate) fn counts(width: usize) -> (usize, usize) {
        let all = Place::all(width).count();
        (all, all - ATTACK_INPUTS * width.min(ATTACK_WIDTH))
    }

    fn at(&mut self, place: Place) -> &mut f32 {
        match place {
            Place::Unit { row, unit } => &mut self.slices[unit / LANES][row].0[unit % LANES],
            Place::Direct(index) => &mut self.direct[index],
        }
    }

    pub(crate) fn in_file_order(&self) -> impl Iterator<Item = f32> {
        Place::all(self.width()).map(|place| match place {
            Place::Unit { row, unit } => self.slices[unit / LANES][row].0[unit % LANES],
            Place::Direct(index) => self.direct[index],
        })
    }

    /// If the numbers end before those of the attack inputs, these are zero.
    pub(crate) fn from_file_order(width: usize, numbers: impl Iterator<Item = f32>) -> Self {
        let mut parameters = Self::zeros(width);
        for (place, number) in Place::all(width).zip(numbers) {
            *parameters.at(place) = number;
        }
        parameters
    }

    /// Takes over a network that is no wider. Units that it lacks start without a voice.
    pub(crate) fn adopt(&mut self, weights: &Weights) {
        for slice in &mut self.slices {
            slice[OUTPUT_ROWS].fill(Block::zeroed());
        }
        let Weights { width, hidden, output, output_bias, material, attacks, .. } = weights;
        let numbers =
            [hidden, output, &output_bias[..], &material[..], attacks].into_iter().flatten();
        for (place, &number) in Place::all(*width).zip(numbers) {
            *self.at(place) = f32::from(number) / place.scale();
        }
    }

    /// Each number, moved this part of the way to the other's.
    pub(crate) fn towards(&self, other: &Self, part: f32) -> Self {
        let pairs = self.in_file_order().zip(other.in_file_order());
        Self::from_file_order(self.width(), pairs.map(|(own, other)| own + part * (other - own)))
    }

    pub(crate) fn quantize(&self) -> Weights {
        let width = self.width();
        let rounded = |(place, number): (Place, f32)| (number * place.scale()).round() as i16;
        let mut numbers = Place::all(width).zip(self.in_file_order()).map(rounded);
        Weights {
            width,
            hidden: numbers.by_ref().take(OUTPUT_ROWS.start * width).collect(),
            output: numbers.by_ref().take(OUTPUT_ROWS.len() * width).collect(),
            output_bias: std::array::from_fn(|_| numbers.next().unwrap_or(0)),
            material: std::array::from_fn(|_| numbers.next().unwrap_or(0)),
            // With none, the file has version 1, as the network of a checkpoint of that version had.
            attacks: Some(numbers.collect::<Vec<_>>())
                .filter(|attacks| attacks.iter().any(|&weight| weight != 0))
                .unwrap_or_default(),
            policy: Vec::new(),
        }
    }
}
