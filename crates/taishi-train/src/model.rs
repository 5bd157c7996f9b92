//! The network in floating point: its forward pass, its gradient, and its rounding to integers.

use std::ops::Range;

use taishi_search::training::{
    ACTIVATION_SCALE, BUCKETS, FEATURES, LANES, MAX_WIDTH, OUTPUT_SCALE, POINTS_PER_LOGIT, Weights,
    bucket, neighbours,
};

use crate::sample::{Inputs, Sample};

type Block = [f32; LANES];
/// The hidden layer's sums in each view.
type Hidden = [[Block; MAX_WIDTH / LANES]; 2];

/// In logits, by role: rough worths that training refines.
const FIRST_MATERIAL: [f32; 11] = [0.4, 1.0, 1.0, 1.8, 2.6, 3.4, 2.3, 2.0, 4.0, 5.0, 3.5];

/// All parameters in one vector, in the order of the network file.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) width: usize,
    pub(crate) values: Vec<f32>,
}

/// Where each part lies in that vector. The hidden layer comes first.
pub(crate) struct Layout {
    pub(crate) output: Range<usize>,
    output_bias: usize,
    material: usize,
    pub(crate) length: usize,
}

impl Layout {
    #[inline(always)]
    pub(crate) const fn new(width: usize) -> Self {
        let output = (FEATURES + 1) * width;
        let output_bias = output + BUCKETS * 2 * width;
        let material = output_bias + BUCKETS;
        Self { output: output..output_bias, output_bias, material, length: material + 11 }
    }

    /// What a parameter is multiplied by in the network file.
    fn scale(&self, index: usize) -> f32 {
        if index < self.output.start {
            ACTIVATION_SCALE as f32
        } else if index < self.output.end {
            OUTPUT_SCALE as f32
        } else {
            POINTS_PER_LOGIT as f32
        }
    }
}

#[inline(always)]
pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// The expected result that a sample teaches: a blend of its score and its game's result.
#[inline(always)]
fn target(sample: &Sample, result_weight: f32) -> f32 {
    let by_score = logistic(f32::from(sample.score) / POINTS_PER_LOGIT as f32);
    let by_result = sample.result.map_or(by_score, |result| f32::from(result as u8) / 2.0);
    by_score + result_weight * (by_result - by_score)
}

#[inline(always)]
fn add_to(sums: &mut Block, terms: &Block) {
    *sums = std::array::from_fn(|lane| sums[lane] + terms[lane]);
}

impl Model {
    pub(crate) fn random(width: usize, rng: &mut fastrand::Rng) -> Self {
        let layout = Layout::new(width);
        let mut values = vec![0.0; layout.length];
        let mut noise = |range: Range<usize>, middle: f32, spread: f32| {
            values[range].fill_with(|| middle + spread * (2.0 * rng.f32() - 1.0));
        };
        noise(0..FEATURES * width, 0.0, 0.015);
        noise(FEATURES * width..layout.output.start, 0.3, 0.1);
        noise(layout.output.clone(), 0.0, 0.1);
        values[layout.material..].copy_from_slice(&FIRST_MATERIAL);
        Self { width, values }
    }

    /// Takes over a network that is no wider. Units that it lacks start without a voice.
    pub(crate) fn adopt(&mut self, weights: &Weights) {
        let layout = Layout::new(self.width);
        self.values[layout.output.clone()].fill(0.0);
        let rows = weights.hidden.chunks(weights.width).chain(weights.output.chunks(weights.width));
        let in_rows = rows.enumerate().flat_map(|(row, units)| (row * self.width..).zip(units));
        let others =
            (layout.output_bias..).zip(weights.output_bias.iter().chain(&weights.material));
        for (index, &weight) in in_rows.chain(others) {
            self.values[index] = f32::from(weight) / layout.scale(index);
        }
    }

    /// Moves each input's weights so far towards those of the adjoining cells. A piece means much
    /// the same one square away, so what few games teach about a square is shared around it.
    pub(crate) fn smooth(&mut self, part: f32) {
        let width = self.width;
        for [lower, higher] in neighbours() {
            let (below, above) = self.values.split_at_mut(higher * width);
            for (one, other) in below[lower * width..][..width].iter_mut().zip(above) {
                let flow = part * (*one - *other);
                (*one, *other) = (*one - flow, *other + flow);
            }
        }
    }

    pub(crate) fn quantize(&self) -> Weights {
        let layout = Layout::new(self.width);
        let rounded = |index: usize| (self.values[index] * layout.scale(index)).round() as i16;
        Weights {
            width: self.width,
            hidden: (0..layout.output.start).map(rounded).collect(),
            output: layout.output.clone().map(rounded).collect(),
            output_bias: std::array::from_fn(|bucket| rounded(layout.output_bias + bucket)),
            material: std::array::from_fn(|role| rounded(layout.material + role)),
        }
    }

    /// The block at which a view's output weights start.
    #[inline(always)]
    fn output_row(&self, inputs: &Inputs, view: usize) -> usize {
        (FEATURES + 1 + 2 * bucket(inputs.pieces) + view) * (self.width / LANES)
    }

    /// The score in logits. It leaves the hidden layer's sums in `hidden`.
    #[inline(always)]
    fn forward(&self, inputs: &Inputs, hidden: &mut Hidden) -> f32 {
        let (layout, blocks) = (Layout::new(self.width), self.width / LANES);
        let rows: &[Block] = self.values.as_chunks().0;
        let mut total = [0.0; LANES];
        for (view, hidden) in hidden.iter_mut().enumerate() {
            for (block, stored) in hidden[..blocks].iter_mut().enumerate() {
                let mut sums = rows[FEATURES * blocks + block];
                for &feature in &inputs.features[view] {
                    add_to(&mut sums, &rows[usize::from(feature) * blocks + block]);
                }
                let weights = &rows[self.output_row(inputs, view) + block];
                add_to(
                    &mut total,
                    &std::array::from_fn(|lane| sums[lane].clamp(0.0, 1.0).powi(2) * weights[lane]),
                );
                *stored = sums;
            }
        }
        let material = inputs
            .surplus
            .iter()
            .zip(&self.values[layout.material..])
            .map(|(count, worth)| count * worth);
        total.iter().sum::<f32>()
            + material.sum::<f32>()
            + self.values[layout.output_bias + bucket(inputs.pieces)]
    }

    /// Adds the gradient of the score, times `slope`.
    #[inline(always)]
    fn backward(&self, inputs: &Inputs, hidden: &Hidden, slope: f32, gradient: &mut [f32]) {
        let (layout, blocks) = (Layout::new(self.width), self.width / LANES);
        gradient[layout.output_bias + bucket(inputs.pieces)] += slope;
        for (gradient, count) in gradient[layout.material..].iter_mut().zip(inputs.surplus) {
            *gradient += slope * count;
        }
        let (rows, gradient): (&[Block], &mut [Block]) =
            (self.values.as_chunks().0, gradient.as_chunks_mut().0);
        for (view, hidden) in hidden.iter().enumerate() {
            for (block, sums) in hidden[..blocks].iter().enumerate() {
                let output = self.output_row(inputs, view) + block;
                let active = sums.map(|sum| sum.clamp(0.0, 1.0));
                add_to(&mut gradient[output], &active.map(|unit| slope * unit * unit));
                let by_sum: Block = std::array::from_fn(|lane| {
                    if active[lane] < 1.0 {
                        2.0 * slope * active[lane] * rows[output][lane]
                    } else {
                        0.0
                    }
                });
                add_to(&mut gradient[FEATURES * blocks + block], &by_sum);
                for &feature in &inputs.features[view] {
                    add_to(&mut gradient[usize::from(feature) * blocks + block], &by_sum);
                }
            }
        }
    }

    /// The summed squared error of the expected results. Its gradient is added to `gradient`.
    pub(crate) fn loss(
        &self,
        samples: &[Sample],
        result_weight: f32,
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let (mut hidden, mut loss) = (Hidden::default(), 0.0);
                for sample in samples {
                    let inputs = sample.inputs();
                    let expected = logistic(self.forward(&inputs, &mut hidden));
                    let error = expected - target(sample, result_weight);
                    loss += f64::from(error * error);
                    if let Some(gradient) = &mut gradient {
                        self.backward(
                            &inputs,
                            &hidden,
                            2.0 * error * expected * (1.0 - expected),
                            gradient,
                        );
                    }
                }
                loss
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position, Role, Rules, Square};
    use taishi_search::Evaluator;
    use taishi_search::training::View;

    use super::*;

    fn positions(rng: &mut fastrand::Rng) -> Vec<Position> {
        let step = |position: &Position| {
            Some(position.after(rng.choice(position.legal_moves(Rules::Standard))?))
        };
        std::iter::successors(Some(Position::start()), step).take(120).collect()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let samples: Vec<_> = positions(rng)
            .iter()
            .map(|position| Sample::new(position, 300, Some(Color::Black)))
            .collect();
        let mut model = Model::random(64, rng);
        let layout = Layout::new(64);
        let mut gradient = vec![0.0; layout.length];
        model.loss(&samples, 0.3, Some(&mut gradient));

        let parts = [
            0..FEATURES * 64,
            FEATURES * 64..layout.output.start,
            layout.output.clone(),
            layout.output_bias..layout.length,
        ];
        for part in parts {
            let live: Vec<_> = part.filter(|&index| gradient[index].abs() > 0.01).collect();
            for _ in 0..12 {
                let index = live[rng.usize(..live.len())];
                let mut loss_after = |change| {
                    model.values[index] += change;
                    model.loss(&samples, 0.3, None)
                };
                let slope = ((loss_after(0.004) - loss_after(-0.008)) / 0.008) as f32;
                model.values[index] += 0.004;
                assert!(
                    (slope / gradient[index] - 1.0).abs() < 0.03,
                    "{index}: {slope} {}",
                    gradient[index]
                );
            }
        }
    }

    #[test]
    fn smoothing_shares_a_weight_with_the_same_piece_on_the_adjoining_squares() {
        let view = View::around(Color::Black, Square::S1i);
        let weight = |square| 32 * view.features(Color::White, Role::Gold, square)[0] + 7;
        let mut model = Model { width: 32, values: vec![0.0; Layout::new(32).length] };
        model.values[weight(Square::S9i)] = 1.0;
        model.smooth(0.001);
        let touched = (0..model.values.len()).filter(|&index| model.values[index] > 0.000_1);
        assert!(touched.eq([Square::S8i, Square::S9h, Square::S9i].map(weight)));
        assert!((model.values.iter().sum::<f32>() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn the_engine_scores_as_the_model_does_also_after_widening() {
        let rng = &mut fastrand::Rng::with_seed(2);
        let mut narrow = Model::random(32, rng);
        narrow.values[Layout::new(32).output].iter_mut().for_each(|weight| *weight *= 15.0);
        let evaluator = Evaluator::from_bytes(&narrow.quantize().to_bytes()).unwrap();
        let mut wide = Model::random(96, rng);
        wide.adopt(&narrow.quantize());
        for position in positions(rng) {
            let logit =
                wide.forward(&Sample::new(&position, 0, None).inputs(), &mut Hidden::default());
            assert!(
                (logit * POINTS_PER_LOGIT as f32 - evaluator.evaluate(&position) as f32).abs()
                    < 1.5
            );
        }
    }
}
