//! Training the policy to name the move that the search chose, by Adagrad, a position at a time.

use arrayvec::ArrayVec;
use taishi_core::{AttackMaps, Cpu, MAX_MOVES, Move, MoveGenerator, Rules};
use taishi_nnue::{
    INPUTS_OF_A_MOVE, MAX_POLICY_WEIGHT, MOVE_INPUTS, MoveInputs, POLICY_SCALE, POLICY_WIDTH,
};

use crate::Error;
use crate::recipe::Recipe;
use crate::sample::Sample;
use crate::trainer::{BATCH_SIZE, Event, Training};

/// How large the first steps are.
struct Pace {
    /// The learning rate falls from this along a straight line to nothing.
    rate: f32,
    /// What each input starts with.
    effort: f32,
}

const FROM_NOTHING: Pace = Pace { rate: 0.05, effort: 0.3 };
const REFINING: Pace = Pace { rate: 0.025, effort: 3.0 };
/// What a weight in natural logarithms is multiplied by in the network file.
const SCALE: f32 = POLICY_SCALE as f32 / std::f32::consts::LN_2;

type Units = [f32; POLICY_WIDTH];

impl Training {
    /// Trains the first network's policy, or a new one if it has none, and writes the network with it.
    /// Of the recipe it uses the epochs and the seed.
    pub fn run_policy(&self, mut report: impl FnMut(Event) + Send) -> Result<(), Error> {
        let Some(mut network) = self.initial.clone().filter(|it| !it.attacks.is_empty()) else {
            let cause = "a network of format version 1 cannot hold a policy. Train it once without --policy";
            return Err(Error::Setup(cause.into()));
        };
        self.with_data(|dataset| {
            report(Event::started(dataset, 0));
            let (Recipe { epochs, seed, .. }, positions) =
                (self.recipe, dataset.positions() as f64);
            let rng = &mut fastrand::Rng::with_seed(seed);
            let Pace { rate, effort } =
                if network.policy.is_empty() { FROM_NOTHING } else { REFINING };
            let (mut learner, mut seen, cpu) = (Learner::new(rng, effort), 0.0, Cpu::fastest());
            learner.adopt(&network.policy);
            for number in 1..=epochs {
                let mut loss = 0.0;
                dataset.epoch(rng, |window| {
                    for samples in window.chunks(BATCH_SIZE) {
                        let progress = seen / positions / f64::from(epochs);
                        loss += learner.learn(samples, rate * (1.0 - progress as f32), cpu);
                        seen += samples.len() as f64;
                        report(Event::Trained(samples.len()));
                    }
                })?;
                let held_out = &dataset.held_out;
                let held_out_loss = (!held_out.is_empty()).then(|| {
                    let losses = held_out.iter().map(|sample| learner.forward(sample, cpu));
                    losses.sum::<f64>() / held_out.len() as f64
                });
                report(Event::Epoch { number, loss: loss / positions, held_out_loss });
            }
            network.policy = learner.quantize();
            Ok(network)
        })
    }
}

/// The first half of the units speak for a move, and the others against it.
#[inline(always)]
fn voice(unit: usize) -> f32 {
    if unit < POLICY_WIDTH / 2 { 1.0 } else { -1.0 }
}

/// A quiet move on its way through the policy.
struct Candidate {
    inputs: [usize; INPUTS_OF_A_MOVE],
    sums: Units,
    chance: f32,
    was_played: bool,
}

struct Learner {
    weights: Vec<Units>,
    /// For each input, the summed squares of its gradients so far.
    effort: Vec<f32>,
    /// Those of the last sample.
    candidates: Vec<Candidate>,
}

impl Learner {
    fn new(rng: &mut fastrand::Rng, effort: f32) -> Self {
        // Slightly above zero, so that every unit starts awake.
        let row = |_| [(); POLICY_WIDTH].map(|()| 0.01 + 0.03 * (rng.f32() - 0.5));
        let weights = (0..MOVE_INPUTS).map(row).collect();
        Self { weights, effort: vec![effort; MOVE_INPUTS], candidates: Vec::new() }
    }

    fn adopt(&mut self, policy: &[i16]) {
        for (weight, &number) in self.weights.iter_mut().flatten().zip(policy) {
            *weight = f32::from(number) / SCALE;
        }
    }

    /// Gives the samples' summed loss.
    fn learn(&mut self, samples: &[&Sample], rate: f32, cpu: Cpu) -> f64 {
        cpu.run(
            #[inline(always)]
            |cpu| {
                let mut loss = 0.0;
                for sample in samples {
                    loss += self.forward(sample, cpu);
                    self.backward(rate);
                }
                loss
            },
        )
    }

    /// Finds each quiet move's chance, and gives the cross-entropy of the one that was played.
    #[inline(always)]
    fn forward(&mut self, Sample { position, played, .. }: &Sample, cpu: Cpu) -> f64 {
        let (maps, mut moves) = (AttackMaps::of(position), ArrayVec::<_, MAX_MOVES>::new());
        let all_inputs = MoveInputs::new(position, &maps, cpu);
        MoveGenerator::new(position, Rules::Standard).quiet(&maps, |role, from, targets| {
            let inputs = all_inputs.of_moves(role, from);
            moves.extend(targets.into_iter().map(|to| (Move::new(from, to, false), inputs(to))));
        });
        let mut total = 0.0;
        self.candidates.clear();
        for (mv, inputs) in moves {
            let mut sums = Units::default();
            for input in inputs {
                sums.iter_mut().zip(&self.weights[input]).for_each(|(sum, weight)| *sum += weight);
            }
            let logit: f32 = (0..POLICY_WIDTH).map(|unit| sums[unit].max(0.0) * voice(unit)).sum();
            let chance = logit.clamp(-40.0, 40.0).exp();
            total += chance;
            let was_played = *played == Some(mv);
            self.candidates.push(Candidate { inputs, sums, chance, was_played });
        }
        for candidate in &mut self.candidates {
            candidate.chance /= total;
        }
        let Some(played) = self.candidates.iter().find(|candidate| candidate.was_played) else {
            // Only another preset allows the move, so there is nothing to learn.
            self.candidates.clear();
            return 0.0;
        };
        -f64::from(played.chance.ln())
    }

    #[inline(always)]
    fn backward(&mut self, rate: f32) {
        for Candidate { inputs, sums, chance, was_played } in &self.candidates {
            let (error, mut slopes) = (chance - f32::from(u8::from(*was_played)), *sums);
            for (unit, slope) in slopes.iter_mut().enumerate() {
                *slope = if *slope > 0.0 { voice(unit) * error } else { 0.0 };
            }
            for &input in inputs {
                // About half of the units are awake.
                self.effort[input] += error * error / 2.0;
                let (step, mut row) = (rate / self.effort[input].sqrt(), self.weights[input]);
                row.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight -= step * slope);
                self.weights[input] = row;
            }
        }
    }

    fn quantize(&self) -> Vec<i16> {
        let rounded = |weight: &f32| (weight * SCALE).round() as i16;
        let weights = self.weights.iter().flatten().map(rounded);
        weights.map(|weight| weight.clamp(-MAX_POLICY_WEIGHT, MAX_POLICY_WEIGHT)).collect()
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::Position;
    use taishi_nnue::{BUILT_IN, Network, Weights};

    use super::*;

    #[test]
    fn it_learns_a_move_and_the_engine_gives_the_same_chances() {
        let (position, mv) = (Position::start(), "2g2f".parse().ok());
        let sample = Sample { played: mv, ..Sample::new(&position, 0, None) };
        let mut learner = Learner::new(&mut fastrand::Rng::with_seed(1), FROM_NOTHING.effort);
        let before = learner.forward(&sample, Cpu::Baseline);
        learner.learn(&[&sample; 5], 0.02, Cpu::Baseline);
        assert!(before > 3.0 && learner.forward(&sample, Cpu::Baseline) < before - 1.0);

        let policy = learner.quantize();
        let network = Network::new(&Weights { policy, ..Weights::from_bytes(BUILT_IN).unwrap() });
        let (maps, mut scores) = (AttackMaps::of(&position), Vec::new());
        let mut ballot = network.policy().unwrap().ballot(&position, &maps, Cpu::Baseline);
        MoveGenerator::new(&position, Rules::Standard).quiet(&maps, |role, from, targets| {
            ballot.judge(role, from, targets, |_, score| scores.push(score));
        });
        assert_eq!(scores.len(), learner.candidates.len());
        for (score, candidate) in scores.into_iter().zip(&learner.candidates) {
            let logarithm = (score - ballot.certainty()) as f32 / SCALE;
            assert!(
                (logarithm - candidate.chance.ln()).abs() < 0.1,
                "{logarithm} {}",
                candidate.chance
            );
        }
    }
}
