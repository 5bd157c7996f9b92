//! The policy: a second, tiny network that says how likely each quiet move is to be the best.
//!
//! A move's inputs are summed into one hidden layer. After a ReLU, half of the units speak for the
//! move and half against it, and a softmax over the moves turns that into chances.

use bytemuck::{Pod, Zeroable, zeroed_box};
use taishi_core::{AttackMaps, Bitboard, Cpu, Position, Role, Square};
use wide::i16x8;

use crate::move_inputs::{INPUTS_OF_A_MOVE, MOVE_INPUTS, MoveInputs};

/// The policy's hidden units.
pub const POLICY_WIDTH: usize = 16;
/// A move with so many more points than another is twice as likely.
pub const POLICY_SCALE: i32 = 256;
/// With no weight larger than this, a hidden unit's sum fits 16 bits.
pub const MAX_POLICY_WEIGHT: i16 = i16::MAX / INPUTS_OF_A_MOVE as i16;

/// No trained policy comes near it.
const MAX_SCORE: i32 = 24 * POLICY_SCALE;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Units([i16; POLICY_WIDTH]);

/// Weights laid out for vector loads.
pub struct Policy(Box<[Units; MOVE_INPUTS]>);

impl Policy {
    /// Aligns a file's weights, if it has a policy.
    pub(crate) fn new(weights: &[i16]) -> Option<Self> {
        (!weights.is_empty()).then(|| {
            let mut rows: Box<[Units; MOVE_INPUTS]> = zeroed_box();
            bytemuck::cast_slice_mut(&mut rows[..]).copy_from_slice(weights);
            Self(rows)
        })
    }

    #[inline(always)]
    fn add(&self, sums: Units, inputs: impl IntoIterator<Item = usize>) -> Units {
        inputs.into_iter().fold(
            sums,
            #[inline(always)]
            |mut sums, input| {
                for unit in 0..POLICY_WIDTH {
                    sums.0[unit] = sums.0[unit].wrapping_add(self.0[input].0[unit]);
                }
                sums
            },
        )
    }

    /// Starts on the quiet moves of a position.
    #[inline(always)]
    pub fn ballot(&self, position: &Position, maps: &AttackMaps, cpu: Cpu) -> Ballot<'_> {
        let inputs = MoveInputs::new(position, maps, cpu);
        let shared = self.add(Units::zeroed(), inputs.of_position());
        Ballot { policy: self, inputs, shared, votes: 0.0 }
    }
}

/// The quiet moves of one position, as they are being judged.
pub struct Ballot<'a> {
    policy: &'a Policy,
    inputs: MoveInputs,
    shared: Units,
    /// Two to the power of each score so far, summed.
    votes: f32,
}

// A float's bits are nearly its logarithm, which is exact enough for a softmax.
const ONE: i32 = 1_f32.to_bits() as i32;
const POINT: i32 = (1 << 23) / POLICY_SCALE;

impl Ballot<'_> {
    /// Scores the moves of one piece.
    #[inline(always)]
    pub fn judge(
        &mut self,
        role: Role,
        from: Square,
        targets: Bitboard,
        mut visit: impl FnMut(Square, i32),
    ) {
        let leaving = self.policy.add(self.shared, self.inputs.of_leaving(role, from));
        for to in targets {
            let score = verdict(&self.policy.add(leaving, self.inputs.of_arriving(role, from, to)));
            self.votes += f32::from_bits((ONE + score * POINT) as u32);
            visit(to, score);
        }
    }

    /// Once all the moves are judged, the score that would be a chance of one.
    #[inline(always)]
    pub fn certainty(&self) -> i32 {
        (self.votes.to_bits() as i32 - ONE) / POINT
    }
}

#[inline(always)]
fn verdict(sums: &Units) -> i32 {
    let [pro, contra]: [i16x8; 2] = bytemuck::cast(*sums);
    let balance = (pro.max(i16x8::ZERO) - contra.max(i16x8::ZERO)).reduce_add();
    i32::from(balance).clamp(-MAX_SCORE, MAX_SCORE)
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
        let (maps, mut moves) = (AttackMaps::of(&position), Vec::new());
        let mut ballot = network.policy().unwrap().ballot(&position, &maps, cpu);
        MoveGenerator::new(&position, Rules::Standard).quiet(&maps, |role, from, targets| {
            ballot.judge(role, from, targets, |to, score| {
                moves.push((score, Move::new(from, to, false)));
            });
        });
        moves.sort_by_key(|&(score, _)| -score);
        moves
    }

    #[test]
    fn it_saves_an_attacked_rook_and_judges_both_colours_alike_on_any_cpu() {
        let black = ranking(
            "lnsgkgsnl/1r2e2b1/ppppppp1p/9/7p1/7R1/PPPPPPP1P/1B2E4/LNSGKGSNL b",
            Cpu::Baseline,
        );
        let white = ranking(
            "lnsgkgsnl/4e2b1/p1ppppppp/1r7/1P7/9/P1PPPPPPP/1B2E2R1/LNSGKGSNL w",
            Cpu::fastest(),
        );
        assert!(black[..5].iter().all(|(_, mv)| mv.from() == Square::S2f), "{black:?}");
        assert!(black.iter().map(|it| it.0).eq(white.iter().map(|it| it.0)));
    }

    #[test]
    fn a_weight_that_could_overflow_is_refused() {
        let mut weights = Weights::from_bytes(BUILT_IN).unwrap();
        weights.policy[7] = MAX_POLICY_WEIGHT + 1;
        assert!(matches!(Weights::from_bytes(&weights.to_bytes()), Err(NetworkError::Damaged(_))));
    }
}
