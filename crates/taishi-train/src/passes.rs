//! The forward and the backward pass over a batch, a slice of the network at a time.

use bytemuck::Zeroable;
use rayon::prelude::*;

use taishi_core::Cpu;

use crate::inputs::Inputs;
use crate::parameters::{BIAS_ROW, Block, Direct, FIRST_ATTACK_ROW, Parameters};
use crate::sample::{Sample, logistic};

/// What the forward pass of one slice leaves for each sample.
#[derive(Default)]
struct Trace {
    /// The hidden units of each view, clipped but not yet squared.
    units: Vec<[Block; 2]>,
    /// The slice's part of the score, in logits.
    scores: Vec<f32>,
}

/// Some samples on their way through the network. It is reused, to keep its memory.
#[derive(Default)]
pub(crate) struct Batch {
    inputs: Vec<Inputs>,
    traces: Vec<Trace>,
    /// For each sample, how its loss changes with its score.
    slopes: Vec<f32>,
}

/// Hands the slices to the threads in order, since the first have the most work.
pub(crate) fn for_each_slice<T: Send>(
    slices: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    slices.par_bridge().for_each(&work);
}

impl Batch {
    /// Scores the samples, and gives the summed squared error of their expected results.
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
        self.traces.resize_with(weights.slices.len(), Trace::default);
        for_each_slice(weights.slices.iter().zip(&mut self.traces), |(rows, trace)| {
            cpu.run_wide(
                #[inline(always)]
                |_| trace.record(rows, &self.inputs),
            );
        });
        let judge = |(index, inputs): (usize, &Inputs)| {
            let expected = logistic(self.score(weights, index));
            let error = expected - inputs.target;
            (2.0 * error * expected * (1.0 - expected), error * error)
        };
        let losses: Vec<f32>;
        (self.slopes, losses) = self.inputs.par_iter().enumerate().map(judge).unzip();
        losses.into_iter().map(f64::from).sum()
    }

    /// In logits.
    fn score(&self, weights: &Parameters, index: usize) -> f32 {
        let direct = self.inputs[index].direct.iter().zip(weights.direct);
        direct.map(|(input, weight)| input * weight).sum::<f32>()
            + self.traces.iter().map(|trace| trace.scores[index]).sum::<f32>()
    }

    /// Adds the gradient of the loss by the rows of one slice.
    #[inline(always)]
    pub(crate) fn backward(&self, slice: usize, rows: &[Block], gradient: &mut [Block]) {
        let samples = self.inputs.iter().zip(&self.slopes).zip(&self.traces[slice].units);
        for ((inputs, &slope), units) in samples {
            for (view, units) in units.iter().enumerate() {
                let output = inputs.output_rows[view];
                add(&mut gradient[output], &units.with(units, |unit, _| slope * unit * unit));
                let by_sum = units.with(&rows[output], |unit, weight| {
                    if unit < 1.0 { 2.0 * slope * unit * weight } else { 0.0 }
                });
                add(&mut gradient[BIAS_ROW], &by_sum);
                for feature in &inputs.features {
                    add(&mut gradient[usize::from(feature[view])], &by_sum);
                }
                if rows.len() > FIRST_ATTACK_ROW {
                    for &row in &inputs.attacks[view] {
                        add(&mut gradient[usize::from(row)], &by_sum);
                    }
                }
            }
        }
    }

    /// The gradient of the loss by the direct parameters.
    pub(crate) fn direct_gradient(&self) -> Direct {
        self.inputs.iter().zip(&self.slopes).fold(Direct::default(), |sum, (inputs, slope)| {
            std::array::from_fn(|index| sum[index] + slope * inputs.direct[index])
        })
    }
}

impl Trace {
    #[inline(always)]
    fn record(&mut self, rows: &[Block], batch: &[Inputs]) {
        self.units.clear();
        self.scores.clear();
        for inputs in batch {
            let mut units = [rows[BIAS_ROW]; 2];
            for &[ours, theirs] in &inputs.features {
                add(&mut units[0], &rows[usize::from(ours)]);
                add(&mut units[1], &rows[usize::from(theirs)]);
            }
            let mut score = Block::zeroed();
            for (view, stored) in units.iter_mut().enumerate() {
                let mut sums = *stored;
                if rows.len() > FIRST_ATTACK_ROW {
                    for &row in &inputs.attacks[view] {
                        add(&mut sums, &rows[usize::from(row)]);
                    }
                }
                *stored = sums.with(&sums, |sum, _| sum.clamp(0.0, 1.0));
                let weights = &rows[inputs.output_rows[view]];
                add(&mut score, &stored.with(weights, |unit, weight| unit * unit * weight));
            }
            self.units.push(units);
            self.scores.push(score.total());
        }
    }
}

impl Block {
    #[inline(always)]
    fn with(&self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        let mut result = *self;
        for (lane, &other) in result.0.iter_mut().zip(&other.0) {
            *lane = operation(*lane, other);
        }
        result
    }

    /// Summed by halves, which vectorises.
    #[inline(always)]
    fn total(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

#[inline(always)]
fn add(sums: &mut Block, terms: &Block) {
    *sums = sums.with(terms, |sum, term| sum + term);
}

#[cfg(test)]
mod tests {
    use taishi_core::{Color, Position, Rules};
    use taishi_nnue::POINTS_PER_LOGIT;
    use taishi_search::Evaluator;

    use super::*;
    use crate::parameters::OUTPUT_ROWS;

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
        let (samples, weights, mut batch) =
            (samples(rng), Parameters::random(96, rng), Batch::default());
        let samples: Vec<_> = samples.iter().collect();
        batch.forward(&weights, &samples, 0.3);
        let mut gradient = Parameters { direct: batch.direct_gradient(), ..Parameters::zeros(96) };
        for (slice, sums) in gradient.slices.iter_mut().enumerate() {
            batch.backward(slice, &weights.slices[slice], sums);
        }

        let gradient: Vec<f32> = gradient.in_file_order().collect();
        let (all, before_attacks) = Parameters::counts(96);
        let starts =
            [0, BIAS_ROW * 96, OUTPUT_ROWS.start * 96, OUTPUT_ROWS.end * 96, before_attacks, all];
        for part in starts.windows(2) {
            let live: Vec<_> = (part[0]..part[1]).filter(|&at| gradient[at].abs() > 0.01).collect();
            for _ in 0..8 {
                let index = live[rng.usize(..live.len())];
                let mut loss_after = |change: f32| {
                    let numbers = weights.in_file_order().enumerate();
                    let numbers =
                        numbers.map(|(at, it)| if at == index { it + change } else { it });
                    batch.forward(&Parameters::from_file_order(96, numbers), &samples, 0.3)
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
        let (mut wide, mut batch) = (Parameters::random(96, rng), Batch::default());
        wide.adopt(&narrow.quantize());
        for sample in samples(rng) {
            batch.forward(&wide, &[&sample], 0.0);
            let score = batch.score(&wide, 0) * POINTS_PER_LOGIT as f32;
            assert!((score - evaluator.evaluate(&sample.position) as f32).abs() < 1.5);
        }
    }
}
