//! The forward and the backward pass over a batch, a slice of the network at a time.
//!
//! A slice is one block of hidden units with all their weights. Slices are independent until their scores are
//! summed, so threads can work on them in parallel. Only the first slices have rows for the attack inputs.
//! A direct input, such as a count of pieces, goes straight to the score.
//!
//! ```text
//! accumulator = bias + Σ rows of the active inputs                 for each perspective
//! clipped     = clamp(accumulator, 0, 1)
//! score       = Σ clipped² × output weight + Σ direct input × direct weight
//! loss        = (logistic(score) − target)²
//! ```

use bytemuck::Zeroable;
use rayon::prelude::*;
use taishi_core::Cpu;

use crate::inputs::Inputs;
use crate::parameters::{BIAS_ROW, Block, Direct, FIRST_ATTACK_ROW, Parameters};
use crate::sample::{Sample, logistic};

/// What the forward pass of one slice leaves for each sample.
#[derive(Default)]
struct Activations {
    /// The accumulator of each perspective, clipped but not yet squared.
    clipped: Vec<[Block; 2]>,
    /// The slice's part of the score, in logits.
    scores: Vec<f32>,
}

/// Runs the forward and backward passes over some samples, and holds the intermediate values. One `Batch` is
/// reused for every step, to avoid allocation.
#[derive(Default)]
pub(crate) struct Batch {
    /// The inputs of each sample.
    inputs: Vec<Inputs>,
    /// The activations of each slice.
    activations: Vec<Activations>,
    /// ∂loss/∂score of each sample.
    score_gradients: Vec<f32>,
}

/// Hands the slices to the threads in order, since the first ones, with the attack inputs, have the
/// most work.
pub(crate) fn for_each_slice<T: Send>(
    slices: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    slices.par_bridge().for_each(&work);
}

impl Batch {
    /// Scores the samples, and gives the sum of their losses.
    pub(crate) fn forward(
        &mut self,
        weights: &Parameters,
        samples: &[&Sample],
        result_weight: f32,
    ) -> f64 {
        let cpu = Cpu::fastest();
        let inputs = samples.par_iter().map(|sample| {
            cpu.run_wide(
                #[inline(always)]
                |_| Inputs::of(sample, result_weight),
            )
        });
        inputs.collect_into_vec(&mut self.inputs);

        self.activations.resize_with(weights.slices.len(), Activations::default);
        for_each_slice(weights.slices.iter().zip(&mut self.activations), |(rows, activations)| {
            cpu.run_wide(
                #[inline(always)]
                |_| activations.compute(rows, &self.inputs),
            );
        });

        let gradient_and_loss = |(index, inputs): (usize, &Inputs)| {
            let predicted = logistic(self.score(weights, index));
            let error = predicted - inputs.target;
            // The derivative of the logistic function is predicted × (1 − predicted).
            (2.0 * error * predicted * (1.0 - predicted), error * error)
        };
        let (score_gradients, losses): (Vec<f32>, Vec<f32>) =
            self.inputs.par_iter().enumerate().map(gradient_and_loss).unzip();
        self.score_gradients = score_gradients;
        // One thread adds the losses up, so that the rounding does not depend on the threads.
        losses.into_iter().map(f64::from).sum()
    }

    /// The score of one sample, in logits.
    fn score(&self, weights: &Parameters, sample: usize) -> f32 {
        let direct_terms = self.inputs[sample].direct.iter().zip(weights.direct);
        let direct: f32 = direct_terms.map(|(input, weight)| input * weight).sum();
        let hidden: f32 = self.activations.iter().map(|slice| slice.scores[sample]).sum();
        direct + hidden
    }

    /// Adds ∂loss/∂weight to `gradient`, for each weight in the `rows` of one slice.
    #[inline(always)]
    pub(crate) fn backward(&self, slice: usize, rows: &[Block], gradient: &mut [Block]) {
        let samples =
            self.inputs.iter().zip(&self.score_gradients).zip(&self.activations[slice].clipped);
        for ((inputs, &score_gradient), both_clipped) in samples {
            for (perspective, clipped) in both_clipped.iter().enumerate() {
                // ∂score/∂(output weight) = clipped²
                let output_row = inputs.output_rows[perspective];
                gradient[output_row].add(&clipped.map(|unit| score_gradient * unit * unit));

                // ∂score/∂accumulator = 2 × clipped × output weight, or 0 where the unit is clipped. A unit that
                // is clipped at 0 needs no test, since `clipped` is a factor of the product.
                let accumulator_gradient = clipped.zip_with(&rows[output_row], |unit, weight| {
                    if unit < 1.0 { 2.0 * score_gradient * unit * weight } else { 0.0 }
                });

                // The accumulator is a plain sum, so each of its rows has the accumulator's gradient.
                gradient[BIAS_ROW].add(&accumulator_gradient);
                for feature in &inputs.features {
                    gradient[usize::from(feature[perspective])].add(&accumulator_gradient);
                }
                if has_attack_rows(rows) {
                    for &row in &inputs.attacks[perspective] {
                        gradient[usize::from(row)].add(&accumulator_gradient);
                    }
                }
            }
        }
    }

    /// ∂loss/∂weight for each direct parameter.
    pub(crate) fn direct_gradient(&self) -> Direct {
        let mut gradient = Direct::default();
        for (inputs, score_gradient) in self.inputs.iter().zip(&self.score_gradients) {
            for (sum, input) in gradient.iter_mut().zip(inputs.direct) {
                *sum += score_gradient * input;
            }
        }
        gradient
    }
}

#[inline(always)]
const fn has_attack_rows(rows: &[Block]) -> bool {
    rows.len() > FIRST_ATTACK_ROW
}

impl Activations {
    /// The forward pass of the slice with these `rows`.
    #[inline(always)]
    fn compute(&mut self, rows: &[Block], batch: &[Inputs]) {
        self.clipped.clear();
        self.scores.clear();
        for inputs in batch {
            let mut accumulators = [rows[BIAS_ROW]; 2];
            for &[ours, theirs] in &inputs.features {
                accumulators[0].add(&rows[usize::from(ours)]);
                accumulators[1].add(&rows[usize::from(theirs)]);
            }
            let mut score = Block::zeroed();
            // Each accumulator gets its attack rows, is clipped in place, and adds its part of the score.
            for (perspective, units) in accumulators.iter_mut().enumerate() {
                let mut sums = *units;
                if has_attack_rows(rows) {
                    for &row in &inputs.attacks[perspective] {
                        sums.add(&rows[usize::from(row)]);
                    }
                }
                *units = sums.map(|sum| sum.clamp(0.0, 1.0));
                let output_weights = &rows[inputs.output_rows[perspective]];
                score.add(&units.zip_with(output_weights, |unit, weight| unit * unit * weight));
            }
            self.clipped.push(accumulators);
            self.scores.push(score.sum());
        }
    }
}

/// Arithmetic lane by lane, which the compiler turns into vector instructions.
impl Block {
    #[inline(always)]
    fn zip_with(&self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        let mut result = *self;
        for (lane, &other) in result.0.iter_mut().zip(&other.0) {
            *lane = operation(*lane, other);
        }
        result
    }

    #[inline(always)]
    fn map(&self, operation: impl Fn(f32) -> f32) -> Self {
        let mut result = *self;
        for lane in &mut result.0 {
            *lane = operation(*lane);
        }
        result
    }

    #[inline(always)]
    fn add(&mut self, terms: &Self) {
        *self = self.zip_with(terms, |sum, term| sum + term);
    }

    /// Adds the upper half to the lower until one lane is left. A plain loop would not vectorise,
    /// as the compiler may not reorder a sum of floats.
    #[inline(always)]
    fn sum(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position, Rules};
    use taishi_nnue::POINTS_PER_LOGIT;
    use taishi_search::Evaluator;

    use super::*;
    use crate::parameters::OUTPUT_ROWS;

    /// The positions of a random game.
    fn samples(rng: &mut fastrand::Rng) -> Vec<Sample> {
        let step = |position: &Position| {
            Some(position.after_unchecked(rng.choice(position.legal_moves(Rules::Standard))?))
        };
        let positions = std::iter::successors(Some(Position::start()), step).take(120);
        positions.map(|position| Sample::new(&position, 300, Some(Color::Black))).collect()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let samples = samples(rng);
        let weights = Parameters::random(96, rng);
        let mut batch = Batch::default();
        let samples: Vec<_> = samples.iter().collect();
        batch.forward(&weights, &samples, 0.3);
        let mut gradient = Parameters { direct: batch.direct_gradient(), ..Parameters::zeros(96) };
        for (slice, sums) in gradient.slices.iter_mut().enumerate() {
            batch.backward(slice, &weights.slices[slice], sums);
        }

        let gradient: Vec<f32> = gradient.in_file_order().collect();
        // Eight weights are tried of each kind: features, biases, outputs, direct ones and attacks.
        let bounds = [
            0,
            BIAS_ROW * 96,
            OUTPUT_ROWS.start * 96,
            OUTPUT_ROWS.end * 96,
            Parameters::count_without_attacks(96),
            Parameters::count(96),
        ];
        for kind in bounds.windows(2) {
            let steep: Vec<_> =
                (kind[0]..kind[1]).filter(|&at| gradient[at].abs() > 0.01).collect();
            for _ in 0..8 {
                let index = steep[rng.usize(..steep.len())];
                let mut loss_after = |change: f32| {
                    let mut numbers: Vec<f32> = weights.in_file_order().collect();
                    numbers[index] += change;
                    let changed = Parameters::from_file_order(96, numbers.into_iter());
                    batch.forward(&changed, &samples, 0.3)
                };
                let slope = ((loss_after(0.004) - loss_after(-0.004)) / 0.008) as f32;
                assert!((slope / gradient[index] - 1.0).abs() < 0.03, "{index}: {slope}");
            }
        }
    }

    #[test]
    fn the_engine_scores_as_the_trainer_does_also_after_widening() {
        let rng = &mut fastrand::Rng::with_seed(2);
        let mut narrow = Parameters::random(32, rng);
        for (row, block) in narrow.slices[0].iter_mut().enumerate().skip(OUTPUT_ROWS.start) {
            let spread = if row < FIRST_ATTACK_ROW { 1.5 } else { 0.05 };
            block.0.fill_with(|| spread * (2.0 * rng.f32() - 1.0));
        }
        let evaluator = Evaluator::from_bytes(&narrow.quantize().to_bytes()).unwrap();
        let mut wide = Parameters::random(96, rng);
        let mut batch = Batch::default();
        wide.adopt(&narrow.quantize());
        for sample in samples(rng) {
            batch.forward(&wide, &[&sample], 0.0);
            let score = batch.score(&wide, 0) * POINTS_PER_LOGIT as f32;
            assert!((score - evaluator.evaluate(&sample.position) as f32).abs() < 1.5);
        }
    }
}
