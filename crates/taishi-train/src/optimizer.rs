//! AdamW, and the smoothing that shares what is learned between adjoining squares.

use taishi_nnue::{ACTIVATION_SCALE, MAX_HIDDEN_WEIGHT, OUTPUT_SCALE, neighbours};

use taishi_core::Cpu;

use crate::parameters::{Block, OUTPUT_ROWS, Parameters};
use crate::passes::{Batch, for_each_slice};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
/// Large for Adam, so that a feature seen in only a few positions is not fitted to them.
const EPSILON: f32 = 1e-7;

/// What the engine's integers can hold.
const MAX_HIDDEN: f32 = MAX_HIDDEN_WEIGHT as f32 / ACTIVATION_SCALE as f32;
const MAX_OUTPUT: f32 = i8::MAX as f32 / OUTPUT_SCALE as f32;

pub(crate) struct Optimizer {
    pub(crate) momentum: Parameters,
    pub(crate) variance: Parameters,
    pub(crate) steps: u32,
    /// Zero between steps.
    gradient: Parameters,
    neighbours: Vec<[usize; 2]>,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) samples: usize,
    pub(crate) rate: f32,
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

    /// Moves the weights against the gradient of a batch that has been through them.
    pub(crate) fn learn(&mut self, weights: &mut Parameters, batch: &Batch, step: Step) {
        self.steps += 1;
        let unbiased = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let size = step.rate * unbiased(VARIANCE_DECAY).sqrt() / unbiased(MOMENTUM_DECAY);
        let adam = Adam { size, per_sample: 1.0 / step.samples as f32 };

        let moments = self.momentum.slices.iter_mut().zip(&mut self.variance.slices);
        let slices = weights.slices.iter_mut().zip(&mut self.gradient.slices).zip(moments);
        for_each_slice(slices.enumerate(), |(index, ((rows, gradient), (momentum, variance)))| {
            Cpu::fastest().run_wide(
                #[inline(always)]
                |_| {
                    batch.backward(index, rows, gradient);
                    adam.apply(flat(rows), flat(gradient), flat(momentum), flat(variance));
                    smooth(rows, &self.neighbours, (step.rate * step.smoothing).min(0.5));
                    shrink(rows, 1.0 - step.rate * step.weight_decay);
                },
            );
        });
        let (momentum, variance) = (&mut self.momentum.direct, &mut self.variance.direct);
        adam.apply(&mut weights.direct, &mut batch.direct_gradient(), momentum, variance);
    }
}

#[inline(always)]
fn flat(rows: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(rows)
}

#[derive(Clone, Copy)]
struct Adam {
    size: f32,
    per_sample: f32,
}

impl Adam {
    /// It leaves the gradient zero.
    #[inline(always)]
    fn apply(
        self,
        values: &mut [f32],
        gradient: &mut [f32],
        momentum: &mut [f32],
        variance: &mut [f32],
    ) {
        let moments = momentum.iter_mut().zip(variance);
        for ((value, slope), (momentum, variance)) in values.iter_mut().zip(gradient).zip(moments) {
            // The tiny term keeps unused features' moments from decaying into slow denormals.
            let slope = std::mem::take(slope) * self.per_sample + 1e-15;
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            *value -= self.size * *momentum / (variance.sqrt() + EPSILON);
        }
    }
}

/// Moves each input's weights so far towards those of the adjoining cells. A piece means much the
/// same one square away, so what few games teach about a square is shared around it.
#[inline(always)]
fn smooth(rows: &mut [Block], neighbours: &[[usize; 2]], part: f32) {
    for &[lower, higher] in neighbours {
        let (Block(mut one), Block(mut other)) = (rows[lower], rows[higher]);
        for (one, other) in one.iter_mut().zip(&mut other) {
            let flow = part * (*one - *other);
            (*one, *other) = (*one - flow, *other + flow);
        }
        (rows[lower], rows[higher]) = (Block(one), Block(other));
    }
}

/// Weight decay, and the bounds of the network file.
#[inline(always)]
fn shrink(rows: &mut [Block], factor: f32) {
    for (row, block) in rows.iter_mut().enumerate() {
        let bound = if OUTPUT_ROWS.contains(&row) { MAX_OUTPUT } else { MAX_HIDDEN };
        for value in &mut block.0 {
            *value = (*value * factor).clamp(-bound, bound);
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
        let view = Perspective::around(Color::Black, Square::S1i);
        let row = |square| view.features(Color::White, Role::Gold, square)[0];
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
        let (mut weights, mut batch) = (Parameters::from_file_order(64, huge), Batch::default());
        assert!(Evaluator::from_bytes(&weights.quantize().to_bytes()).is_err());
        batch.forward(&weights, &[&Sample::new(&Position::start(), 0, None)], 0.0);
        let step = Step { samples: 1, rate: 1.0, weight_decay: 0.0, smoothing: 0.0 };
        Optimizer::new(64).learn(&mut weights, &batch, step);
        assert!(Evaluator::from_bytes(&weights.quantize().to_bytes()).is_ok());
    }
}
