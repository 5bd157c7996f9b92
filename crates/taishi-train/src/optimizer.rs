//! AdamW.

use taishi_search::training::OUTPUT_SCALE;

use crate::model::{Layout, Model};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

/// Large for Adam, so that a feature seen in only a few positions is not fitted to them.
const EPSILON: f32 = 1e-7;
/// Output weights must fit 8 bits. The same bound keeps the hidden sums far inside 16.
const MAX_WEIGHT: f32 = 127.0 / OUTPUT_SCALE as f32;

pub(crate) struct Optimizer {
    pub(crate) momentum: Vec<f32>,
    pub(crate) variance: Vec<f32>,
    pub(crate) steps: u32,
}

impl Optimizer {
    pub(crate) fn new(model: &Model) -> Self {
        let zeros = vec![0.0; model.values.len()];
        Self { momentum: zeros.clone(), variance: zeros, steps: 0 }
    }

    /// Moves the model against a gradient that is summed over `samples`, and zeroes the gradient.
    pub(crate) fn step(
        &mut self,
        model: &mut Model,
        gradient: &mut [f32],
        samples: usize,
        rate: f32,
        weight_decay: f32,
    ) {
        self.steps += 1;
        let unbiased = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let step_size = rate * unbiased(VARIANCE_DECAY).sqrt() / unbiased(MOMENTUM_DECAY);
        let per_sample = 1.0 / samples as f32;
        let weights = Layout::new(model.width).output.end;
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let moments = self.momentum.iter_mut().zip(&mut self.variance);
                for ((value, slope), (momentum, variance)) in
                    model.values.iter_mut().zip(gradient).zip(moments)
                {
                    // The tiny term keeps unused features' moments from decaying into slow denormals.
                    let slope = std::mem::take(slope) * per_sample + 1e-15;
                    *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
                    *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
                    *value -= step_size * *momentum / (variance.sqrt() + EPSILON);
                }
                for value in &mut model.values[..weights] {
                    *value = (*value * (1.0 - rate * weight_decay)).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                }
            },
        );
    }
}
