//! The policy: a second, tiny network that says how likely each quiet move is to be the best.
//!
//! A move's inputs are summed into one hidden layer. After a ReLU, the move's score is the sum of the first half
//! of the units minus the sum of the second half. A softmax over all the quiet moves turns their scores into
//! probabilities.

use bytemuck::{Pod, Zeroable, zeroed_box};
use taishi_core::{AttackMaps, Bitboard, Cpu, Position, Role, Square};
use wide::i16x8;

use crate::move_inputs::{INPUTS_OF_A_MOVE, MOVE_INPUTS, MoveInputs};

/// The number of the policy's hidden units.
pub const POLICY_WIDTH: usize = 16;
/// A move whose score is this much higher than another's is twice as likely.
pub const POLICY_SCALE: i32 = 256;
/// With no weight larger than this, a hidden unit's sum fits 16 bits.
pub const MAX_POLICY_WEIGHT: i16 = i16::MAX / INPUTS_OF_A_MOVE as i16;

/// Scores are clamped to this, so that 2^(score / `POLICY_SCALE`) is always a normal float. No trained policy comes near it.
const MAX_SCORE: i32 = 24 * POLICY_SCALE;

/// A number for each hidden unit: the hidden layer itself, or one input's row of weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Units([i16; POLICY_WIDTH]);

impl Units {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for unit in 0..POLICY_WIDTH {
            self.0[unit] = self.0[unit].wrapping_add(other.0[unit]);
        }
    }

    /// The output layer: Σ ReLU(first half of the units) − Σ ReLU(second half).
    #[inline(always)]
    fn score(&self) -> i32 {
        let [in_favour, against]: [i16x8; 2] = bytemuck::cast(*self);
        let balance = (in_favour.max(i16x8::ZERO) - against.max(i16x8::ZERO)).reduce_add();
        i32::from(balance).clamp(-MAX_SCORE, MAX_SCORE)
    }
}

/// The policy's weights, laid out for aligned vector loads.
pub struct Policy {
    rows: Box<[Units; MOVE_INPUTS]>,
}

impl Policy {
    /// Builds the policy from a network file's weights. Returns `None` if there are no weights, as in a file
    /// with no policy.
    pub(crate) fn new(weights: &[i16]) -> Option<Self> {
        if weights.is_empty() {
            return None;
        }
        let mut rows: Box<[Units; MOVE_INPUTS]> = zeroed_box();
        bytemuck::cast_slice_mut(&mut rows[..]).copy_from_slice(weights);
        Some(Self { rows })
    }

    /// The hidden layer once these inputs are turned on too.
    #[inline(always)]
    fn with_inputs(&self, hidden: Units, inputs: impl IntoIterator<Item = usize>) -> Units {
        inputs.into_iter().fold(
            hidden,
            #[inline(always)]
            |mut hidden, input| {
                hidden.add(&self.rows[input]);
                hidden
            },
        )
    }

    /// Starts a softmax over the quiet moves of a position.
    #[inline(always)]
    pub fn softmax(&self, position: &Position, maps: &AttackMaps, cpu: Cpu) -> Softmax<'_> {
        let inputs = MoveInputs::new(position, maps, cpu);
        let hidden_of_position = self.with_inputs(Units::zeroed(), inputs.of_position());
        Softmax { policy: self, inputs, hidden_of_position, sum_of_powers: 0.0 }
    }
}

/// A softmax over the quiet moves of one position. It scores the moves a piece at a time, and sums
/// what is needed to turn the scores into probabilities.
///
/// The formulas here count a score in units of [`POLICY_SCALE`].
pub struct Softmax<'a> {
    policy: &'a Policy,
    inputs: MoveInputs,
    /// The hidden layer with only the inputs that all the moves share.
    hidden_of_position: Units,
    /// Σ 2^score, over the moves scored so far.
    sum_of_powers: f32,
}

impl Softmax<'_> {
    /// Scores the moves of the piece on `from`, and visits each of its `targets` with the score.
    #[inline(always)]
    pub fn score_moves(
        &mut self,
        role: Role,
        from: Square,
        targets: Bitboard,
        mut visit: impl FnMut(Square, i32),
    ) {
        let leaving = self.inputs.of_leaving(role, from);
        let hidden_of_piece = self.policy.with_inputs(self.hidden_of_position, leaving);
        for to in targets {
            let arriving = self.inputs.of_arriving(role, from, to);
            let score = self.policy.with_inputs(hidden_of_piece, arriving).score();
            self.sum_of_powers += approximate_exp2(score);
            visit(to, score);
        }
    }

    /// The softmax's normaliser, log2(Σ 2^score), which is scaled by [`POLICY_SCALE`] as a score is.
    /// A move's probability is 2^(score − normaliser). Every move must have been scored first.
    #[inline(always)]
    pub fn normaliser(&self) -> i32 {
        approximate_log2(self.sum_of_powers)
    }
}

// A float has its exponent above a mantissa of 23 bits. Read as an integer, its bits are therefore
// nearly its logarithm: bits(x) ≈ bits(1.0) + 2^23 × log2(x). The error is up to about 6% of x, which is
// good enough to order moves, and unlike a library's `exp2` it is the same on every CPU.
const BITS_OF_ONE: i32 = 1_f32.to_bits() as i32;
/// How much the bits of 2^(score / `POLICY_SCALE`), read as an integer, grow when the score grows by 1.
const BITS_PER_POINT: i32 = (1 << 23) / POLICY_SCALE;

/// About 2^(`score` / `POLICY_SCALE`).
#[inline(always)]
fn approximate_exp2(score: i32) -> f32 {
    f32::from_bits((BITS_OF_ONE + score * BITS_PER_POINT) as u32)
}

/// About `POLICY_SCALE` × log2(`value`).
#[inline(always)]
fn approximate_log2(value: f32) -> i32 {
    (value.to_bits() as i32 - BITS_OF_ONE) / BITS_PER_POINT
}

#[cfg(test)]
mod tests {
    use taishi_core::{Move, MoveGenerator, Rules};

    use super::*;
    use crate::{BUILT_IN, Network, NetworkError, Weights};

    /// Each quiet move with its score, the best first.
    fn ranking(sfen: &str, cpu: Cpu) -> Vec<(i32, Move)> {
        let network = Network::new(&Weights::from_bytes(BUILT_IN).unwrap());
        let position = sfen.parse().unwrap();
        let maps = AttackMaps::of(&position);
        let mut moves = Vec::new();
        let mut softmax = network.policy().unwrap().softmax(&position, &maps, cpu);
        MoveGenerator::new(&position, Rules::Standard).quiet(&maps, |role, from, targets| {
            softmax.score_moves(role, from, targets, |to, score| {
                moves.push((score, Move::new(from, to, false)));
            });
        });
        moves.sort_by_key(|&(score, _)| -score);
        moves
    }

    #[test]
    fn the_policy_saves_an_attacked_rook_and_judges_both_colours_alike_on_any_cpu() {
        let black = ranking(
            "lnsgkgsnl/1r2e2b1/ppppppp1p/9/7p1/7R1/PPPPPPP1P/1B2E4/LNSGKGSNL b",
            Cpu::Baseline,
        );
        let white = ranking(
            "lnsgkgsnl/4e2b1/p1ppppppp/1r7/1P7/9/P1PPPPPPP/1B2E2R1/LNSGKGSNL w",
            Cpu::fastest(),
        );
        assert!(black[..5].iter().all(|(_, mv)| mv.from() == Square::S2f), "{black:?}");
        assert!(black.iter().map(|(score, _)| score).eq(white.iter().map(|(score, _)| score)));
    }

    #[test]
    fn a_weight_that_could_overflow_is_refused() {
        let mut weights = Weights::from_bytes(BUILT_IN).unwrap();
        weights.policy[7] = MAX_POLICY_WEIGHT + 1;
        assert!(matches!(Weights::from_bytes(&weights.to_bytes()), Err(NetworkError::Damaged(_))));
    }
}
