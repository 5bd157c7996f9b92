//! AdamW, and the smoothing that shares what is learned between adjoining squares.
//!
//! A *slice* is a block of 32 hidden units with all their weights.

use taishi_core::Cpu;
use taishi_nnue::{ACTIVATION_SCALE, MAX_HIDDEN_WEIGHT, OUTPUT_SCALE, neighbours};

use crate::parameters::{Block, OUTPUT_ROWS, Parameters};
use crate::passes::{Batch, for_each_slice};

/// Adam's β₁.
const MOMENTUM_DECAY: f32 = 0.9;
/// Adam's β₂.
const VARIANCE_DECAY: f32 = 0.999;
/// Adam's ε. It is larger than usual, so that a feature seen in only a few positions is not fitted to them.
const EPSILON: f32 = 1e-7;
/// This is added to every gradient. Without it, the moments of an unused feature would decay into
/// denormal numbers, which are slow.
const DENORMAL_GUARD: f32 = 1e-15;
/// Two weights that each move half of the way to the other are equal, so smoothing goes no further.
const MAX_SMOOTHING: f32 = 0.5;

/// The largest weights that the engine's integers can hold.
const MAX_HIDDEN: f32 = MAX_HIDDEN_WEIGHT as f32 / ACTIVATION_SCALE as f32;
const MAX_OUTPUT: f32 = i8::MAX as f32 / OUTPUT_SCALE as f32;

pub(crate) struct Optimizer {
    /// Adam's first moment, a moving average of the gradient.
    pub(crate) momentum: Parameters,
    /// Adam's second moment, a moving average of the gradient's square.
    pub(crate) variance: Parameters,
    pub(crate) steps: u32,
    /// Room for one batch's gradient. It is all zeros between steps.
    gradient: Parameters,
    /// The pairs of rows that are for one piece on adjoining squares.
    neighbours: Vec<[usize; 2]>,
}

/// The hyperparameters of one step.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) batch_size: usize,
    pub(crate) learning_rate: f32,
    pub(crate) weight_decay: f32,
    pub(crate) smoothing: f32,
}

impl Optimizer {
    pub(crate) fn new(width: usize) -> Self {
        Self::resumed(Parameters::zeros(width), Parameters::zeros(width), 0)
    }

    pub(crate) fn resumed(momentum: Parameters, variance: Parameters, steps: u32) -> Self {
        let gradient = Parameters::zeros(momentum.width());
        Self { momentum, variance, steps, gradient, neighbours: neighbours().collect() }
    }

    /// Takes one step against the gradient of a batch, whose forward pass has used these weights.
    pub(crate) fn step(&mut self, weights: &mut Parameters, batch: &Batch, step: Step) {
        self.steps += 1;
        let adam = Adam::new(self.steps, step);
        let smoothing = (step.learning_rate * step.smoothing).min(MAX_SMOOTHING);
        let decay_factor = 1.0 - step.learning_rate * step.weight_decay;

        // One thread does all the work for a slice, while that slice is in its cache.
        let moments = self.momentum.slices.iter_mut().zip(&mut self.variance.slices);
        let slices = weights.slices.iter_mut().zip(&mut self.gradient.slices).zip(moments);
        for_each_slice(slices.enumerate(), |(index, ((rows, gradient), (momentum, variance)))| {
            Cpu::fastest().run_wide(
                #[inline(always)]
                |_| {
                    batch.backward(index, rows, gradient);
                    adam.apply(flat(rows), flat(gradient), flat(momentum), flat(variance));
                    smooth(rows, &self.neighbours, smoothing);
                    decay_and_clamp(rows, decay_factor);
                },
            );
        });
        adam.apply(
            &mut weights.direct,
            &mut batch.direct_gradient(),
            &mut self.momentum.direct,
            &mut self.variance.direct,
        );
    }
}

#[inline(always)]
fn flat(rows: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(rows)
}

/// One step of Adam: weight −= step size × momentum / (√variance + ε).
#[derive(Clone, Copy)]
struct Adam {
    /// The learning rate, times Adam's bias correction √(1 − β₂ᵗ) / (1 − β₁ᵗ) at step t.
    step_size: f32,
    /// One over the batch size, which turns the summed gradient into a mean.
    per_sample: f32,
}

impl Adam {
    fn new(step_number: u32, step: Step) -> Self {
        let correction = |decay: f32| 1.0 - decay.powf(step_number as f32);
        let step_size =
            step.learning_rate * correction(VARIANCE_DECAY).sqrt() / correction(MOMENTUM_DECAY);
        Self { step_size, per_sample: 1.0 / step.batch_size as f32 }
    }

    /// Updates the weights and their moments, and sets the gradient back to zero.
    #[inline(always)]
    fn apply(
        self,
        weights: &mut [f32],
        gradient: &mut [f32],
        momentum: &mut [f32],
        variance: &mut [f32],
    ) {
        let moments = momentum.iter_mut().zip(variance);
        for ((weight, sum), (momentum, variance)) in weights.iter_mut().zip(gradient).zip(moments) {
            let gradient = std::mem::take(sum) * self.per_sample + DENORMAL_GUARD;
            *momentum += (1.0 - MOMENTUM_DECAY) * (gradient - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *variance);
            *weight -= self.step_size * *momentum / (variance.sqrt() + EPSILON);
        }
    }
}

/// Moves the weights of each pair of neighbours this `part` of the way towards each other. A piece has much the
/// same effect one square away. So what the games teach about a rarely occupied square is shared with the
/// adjoining squares.
#[inline(always)]
fn smooth(rows: &mut [Block], neighbours: &[[usize; 2]], part: f32) {
    for &[lower, higher] in neighbours {
        let Block(mut lower_row) = rows[lower];
        let Block(mut higher_row) = rows[higher];
        for (one, other) in lower_row.iter_mut().zip(&mut higher_row) {
            let flow = part * (*one - *other);
            *one -= flow;
            *other += flow;
        }
        rows[lower] = Block(lower_row);
        rows[higher] = Block(higher_row);
    }
}

/// Applies the weight decay, and keeps each weight within what a network file can hold.
#[inline(always)]
fn decay_and_clamp(rows: &mut [Block], decay_factor: f32) {
    for (row, block) in rows.iter_mut().enumerate() {
        let bound = if OUTPUT_ROWS.contains(&row) { MAX_OUTPUT } else { MAX_HIDDEN };
        for weight in &mut block.0 {
            *weight = (*weight * decay_factor).clamp(-bound, bound);
        }
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position, Role, Square};
    use taishi_nnue::Perspective;
    use taishi_search::Evaluator;

    use super::*;
    use crate::sample::Sample;

    #[test]
    fn smoothing_shares_a_weight_with_the_same_piece_on_the_adjoining_squares() {
        let perspective = Perspective::around(Color::Black, Square::S1i);
        let row = |square| perspective.features(Color::White, Role::Gold, square)[0];
        let mut rows = Parameters::zeros(32).slices.remove(0);
        rows[row(Square::S9i)].0[7] = 1.0;
        smooth(&mut rows, &Optimizer::new(32).neighbours, 0.001);
        let touched = (0..rows.len()).filter(|&row| rows[row].0[7] > 0.000_1);
        assert!(touched.eq([Square::S8i, Square::S9h, Square::S9i].map(row)));
        assert!((flat(&mut rows).iter().sum::<f32>() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn one_step_brings_any_weights_within_what_the_engine_loads() {
        let huge = [50.0, -50.0, 50.0].into_iter().cycle();
        let mut weights = Parameters::from_file_order(64, huge);
        let mut batch = Batch::default();
        assert!(Evaluator::from_bytes(&weights.quantize().to_bytes()).is_err());
        batch.forward(&weights, &[&Sample::new(&Position::start(), 0, None)], 0.0);
        let step = Step { batch_size: 1, learning_rate: 1.0, weight_decay: 0.0, smoothing: 0.0 };
        Optimizer::new(64).step(&mut weights, &batch, step);
        assert!(Evaluator::from_bytes(&weights.quantize().to_bytes()).is_ok());
    }
}
