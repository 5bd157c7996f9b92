//! Training the *policy*, the small network that scores quiet moves. It learns to predict the move that the
//! search chose, by Adagrad, a position at a time.
//!
//! ```text
//! hidden      = Σ rows of the move's inputs
//! logit       = Σ relu(hidden) × output weight                     each ±1
//! probability = exp(logit) / Σ exp(logit) over the quiet moves     the softmax
//! loss        = −ln(probability of the move that was played)       the cross-entropy
//! ```

use arrayvec::ArrayVec;
use taishi_core::{AttackMaps, Cpu, MAX_MOVES, Move, MoveGenerator, Position, Rules};
use taishi_nnue::{
    INPUTS_OF_A_MOVE, MAX_POLICY_WEIGHT, MOVE_INPUTS, MoveInputs, POLICY_SCALE, POLICY_WIDTH,
};

use crate::Error;
use crate::dataset::Dataset;
use crate::sample::Sample;
use crate::trainer::{BATCH_SIZE, Event, Training};

/// How large Adagrad's steps are. An input's step is the learning rate / √(its squared gradients).
#[derive(Clone, Copy)]
struct Schedule {
    /// The first learning rate, which falls linearly to zero.
    learning_rate: f32,
    /// What each input's sum of squared gradients starts at. A larger value makes the first steps smaller.
    initial_squared_gradients: f32,
}

const FROM_NOTHING: Schedule = Schedule { learning_rate: 0.05, initial_squared_gradients: 0.3 };
const REFINING: Schedule = Schedule { learning_rate: 0.025, initial_squared_gradients: 3.0 };

/// What a weight is multiplied by when it is quantised. The trainer's logits are natural logarithms,
/// and the engine's are to base 2.
const SCALE: f32 = POLICY_SCALE as f32 / std::f32::consts::LN_2;
/// Logits are clamped to this, so that `exp` cannot overflow.
const MAX_LOGIT: f32 = 40.0;

/// A number for each hidden unit.
type Units = [f32; POLICY_WIDTH];
/// The inputs that one move turns on.
type ActiveInputs = [usize; INPUTS_OF_A_MOVE];

impl Training {
    /// Trains the initial network's policy, or a new policy if the network has none, and writes the network with
    /// the trained policy. Only the recipe's epochs and seed are used.
    pub fn run_policy(&self, mut report: impl FnMut(Event) + Send) -> Result<(), Error> {
        let mut network = match &self.initial {
            // Only a network of format version 1 has no attack weights.
            Some(initial) if !initial.attacks.is_empty() => initial.clone(),
            _ => return Err(Error::NoRoomForPolicy),
        };
        self.train_and_save(|dataset| {
            report(Event::started(dataset, 0));
            network.policy = self.train_policy(dataset, &network.policy, &mut report)?;
            Ok(network)
        })
    }

    /// Trains the policy, and returns its quantised weights. With no `initial` weights, training starts from
    /// random weights.
    fn train_policy(
        &self,
        dataset: &Dataset,
        initial: &[i16],
        report: &mut impl FnMut(Event),
    ) -> Result<Vec<i16>, Error> {
        let schedule = if initial.is_empty() { FROM_NOTHING } else { REFINING };
        let mut rng = fastrand::Rng::with_seed(self.recipe.seed);
        let mut learner = Learner::new(&mut rng, schedule);
        learner.adopt(initial);

        let cpu = Cpu::fastest();
        let epochs = self.recipe.epochs;
        let positions = dataset.positions() as f64;
        let mut positions_seen = 0.0;
        for number in 1..=epochs {
            let mut total_loss = 0.0;
            dataset.epoch(&mut rng, |window| {
                for samples in window.chunks(BATCH_SIZE) {
                    let progress = positions_seen / positions / f64::from(epochs);
                    let learning_rate = schedule.learning_rate * (1.0 - progress as f32);
                    total_loss += learner.learn(samples, learning_rate, cpu);
                    positions_seen += samples.len() as f64;
                    report(Event::Trained(samples.len()));
                }
            })?;
            let held_out_loss = learner.mean_loss(&dataset.held_out, cpu);
            report(Event::Epoch { number, loss: total_loss / positions, held_out_loss });
        }
        Ok(learner.quantize())
    }
}

/// The output layer is fixed: the first half of the units count for a move, and the rest against it.
#[inline(always)]
const fn output_weight(unit: usize) -> f32 {
    if unit < POLICY_WIDTH / 2 { 1.0 } else { -1.0 }
}

/// What the forward pass leaves for one quiet move.
struct Candidate {
    inputs: ActiveInputs,
    /// The hidden units, before the ReLU.
    hidden: Units,
    probability: f32,
    was_played: bool,
}

/// The policy in floating point, with Adagrad's state.
struct Learner {
    /// A row for each input.
    weights: Vec<Units>,
    /// For each input, the sum of its squared gradients so far, averaged over its row.
    squared_gradients: Vec<f32>,
    /// The quiet moves of the last forward pass.
    candidates: Vec<Candidate>,
}

impl Learner {
    fn new(rng: &mut fastrand::Rng, schedule: Schedule) -> Self {
        // The mean is slightly above zero, so that the ReLU lets every unit learn at first.
        let mut random_weight = || 0.01 + 0.03 * (rng.f32() - 0.5);
        let weights = (0..MOVE_INPUTS).map(|_| std::array::from_fn(|_| random_weight())).collect();
        let squared_gradients = vec![schedule.initial_squared_gradients; MOVE_INPUTS];
        Self { weights, squared_gradients, candidates: Vec::new() }
    }

    /// Copies in quantised weights, if there are any.
    fn adopt(&mut self, policy: &[i16]) {
        for (weight, &number) in self.weights.iter_mut().flatten().zip(policy) {
            *weight = f32::from(number) / SCALE;
        }
    }

    /// Takes one step for each sample, and gives the sum of their losses.
    fn learn(&mut self, samples: &[&Sample], learning_rate: f32, cpu: Cpu) -> f64 {
        cpu.run(
            #[inline(always)]
            |cpu| {
                let mut loss = 0.0;
                for sample in samples {
                    loss += self.forward(sample, cpu);
                    self.backward(learning_rate);
                }
                loss
            },
        )
    }

    fn mean_loss(&mut self, samples: &[Sample], cpu: Cpu) -> Option<f64> {
        if samples.is_empty() {
            return None;
        }
        let total: f64 = samples.iter().map(|sample| self.forward(sample, cpu)).sum();
        Some(total / samples.len() as f64)
    }

    /// Finds each quiet move's probability, and gives the sample's loss.
    #[inline(always)]
    fn forward(&mut self, sample: &Sample, cpu: Cpu) -> f64 {
        self.candidates.clear();
        let mut moves = ArrayVec::new();
        add_quiet_moves(&mut moves, &sample.position, cpu);
        let mut normaliser = 0.0;
        for (mv, inputs) in moves {
            let hidden = self.hidden_units(inputs);
            let logit: f32 =
                (0..POLICY_WIDTH).map(|unit| hidden[unit].max(0.0) * output_weight(unit)).sum();
            // This value becomes a probability below, once the normaliser is known.
            let probability = logit.clamp(-MAX_LOGIT, MAX_LOGIT).exp();
            normaliser += probability;
            let was_played = sample.played == Some(mv);
            self.candidates.push(Candidate { inputs, hidden, probability, was_played });
        }
        for candidate in &mut self.candidates {
            candidate.probability /= normaliser;
        }
        let Some(played) = self.candidates.iter().find(|candidate| candidate.was_played) else {
            // The played move is legal only under another preset (version) of the rules, so there is nothing to
            // learn.
            self.candidates.clear();
            return 0.0;
        };
        -f64::from(played.probability.ln())
    }

    #[inline(always)]
    fn hidden_units(&self, inputs: ActiveInputs) -> Units {
        let mut hidden = Units::default();
        for input in inputs {
            for (sum, weight) in hidden.iter_mut().zip(&self.weights[input]) {
                *sum += weight;
            }
        }
        hidden
    }

    /// Takes a step of Adagrad for each move of the last forward pass.
    #[inline(always)]
    fn backward(&mut self, learning_rate: f32) {
        for candidate in &self.candidates {
            // For a softmax with cross-entropy, ∂loss/∂logit = probability − target.
            let target = f32::from(u8::from(candidate.was_played));
            let error = candidate.probability - target;
            let mut gradient = Units::default();
            for (unit, (slope, &hidden)) in gradient.iter_mut().zip(&candidate.hidden).enumerate() {
                *slope = if hidden > 0.0 { output_weight(unit) * error } else { 0.0 };
            }
            for input in candidate.inputs {
                // The gradient is ±error for about half of the units, and zero for the rest.
                self.squared_gradients[input] += error * error / 2.0;
                let step_size = learning_rate / self.squared_gradients[input].sqrt();
                let mut row = self.weights[input];
                for (weight, slope) in row.iter_mut().zip(gradient) {
                    *weight -= step_size * slope;
                }
                self.weights[input] = row;
            }
        }
    }

    fn quantize(&self) -> Vec<i16> {
        let rounded = self.weights.iter().flatten().map(|weight| (weight * SCALE).round() as i16);
        rounded.map(|weight| weight.clamp(-MAX_POLICY_WEIGHT, MAX_POLICY_WEIGHT)).collect()
    }
}

/// Lists each quiet move of a position with its inputs.
#[inline(always)]
fn add_quiet_moves(
    moves: &mut ArrayVec<(Move, ActiveInputs), MAX_MOVES>,
    position: &Position,
    cpu: Cpu,
) {
    let maps = AttackMaps::of(position);
    let all_inputs = MoveInputs::new(position, &maps, cpu);
    MoveGenerator::new(position, Rules::Standard).quiet(&maps, |role, from, targets| {
        let inputs_to = all_inputs.of_moves(role, from);
        moves.extend(targets.into_iter().map(|to| (Move::new(from, to, false), inputs_to(to))));
    });
}

#[cfg(test)]
mod tests {
    use taishi_nnue::{BUILT_IN, Network, Weights};

    use super::*;

    #[test]
    fn a_move_is_learned_and_the_engine_gives_the_same_probabilities() {
        let position = Position::start();
        let sample = Sample { played: "2g2f".parse().ok(), ..Sample::new(&position, 0, None) };
        let mut learner = Learner::new(&mut fastrand::Rng::with_seed(1), FROM_NOTHING);
        let before = learner.forward(&sample, Cpu::Baseline);
        learner.learn(&[&sample; 5], 0.02, Cpu::Baseline);
        assert!(before > 3.0 && learner.forward(&sample, Cpu::Baseline) < before - 1.0);

        let policy = learner.quantize();
        let network = Network::new(&Weights { policy, ..Weights::from_bytes(BUILT_IN).unwrap() });
        let maps = AttackMaps::of(&position);
        let mut scores = Vec::new();
        let mut softmax = network.policy().unwrap().softmax(&position, &maps, Cpu::Baseline);
        MoveGenerator::new(&position, Rules::Standard).quiet(&maps, |role, from, targets| {
            softmax.score_moves(role, from, targets, |_, score| scores.push(score));
        });
        assert_eq!(scores.len(), learner.candidates.len());
        for (score, candidate) in scores.into_iter().zip(&learner.candidates) {
            let logarithm = (score - softmax.normaliser()) as f32 / SCALE;
            assert!(
                (logarithm - candidate.probability.ln()).abs() < 0.1,
                "{logarithm} {}",
                candidate.probability
            );
        }
    }
}
