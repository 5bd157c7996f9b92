//! The network's arithmetic. A move changes few inputs, so the hidden layer's sums are updated
//! and not recomputed.
//!
//! It is written as plain loops over `N` blocks, which `kernels.rs` has the compiler vectorise for
//! each instruction set.

use bytemuck::Zeroable;
use taishi_core::{Color, Kind, Move, Position, Role};

use super::features::{FEATURES, View};
use super::network::{
    ACTIVATION_SCALE, Block, LANES, MAX_WIDTH, Network, OUTPUT_SCALE, POINTS_PER_LOGIT, bucket,
};

/// The position before, the move or a null move, and the position after.
pub(super) type Transition<'a> = (&'a Position, Option<Move>, &'a Position);

#[derive(Clone, Debug, PartialEq, Eq, Zeroable)]
pub(super) struct Accumulator {
    /// The hidden layer before its activation, as each side sees the board.
    sums: [[Block; MAX_WIDTH / LANES]; 2],
    material: [i32; 2],
}

/// One side's sums, by value so that they stay in registers.
struct Sums<'a, const N: usize> {
    rows: &'a [[Block; N]],
    blocks: [Block; N],
}

impl<const N: usize> Sums<'_, N> {
    #[inline(always)]
    fn combine(&mut self, features: [usize; 2], operation: impl Fn(i16, i16) -> i16) {
        let (first, second) = (&self.rows[features[0]], &self.rows[features[1]]);
        for block in 0..N {
            for lane in 0..LANES {
                let weight = first[block].0[lane].wrapping_add(second[block].0[lane]);
                self.blocks[block].0[lane] = operation(self.blocks[block].0[lane], weight);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, features: [usize; 2]) {
        self.combine(features, i16::wrapping_add);
    }

    #[inline(always)]
    fn remove(&mut self, features: [usize; 2]) {
        self.combine(features, i16::wrapping_sub);
    }
}

#[inline(always)]
fn recomputed<'a, const N: usize>(
    network: &'a Network,
    view: View,
    position: &Position,
) -> Sums<'a, N> {
    let rows = network.hidden.as_chunks().0;
    let mut sums = Sums { rows, blocks: rows[FEATURES] };
    for owner in Color::ALL {
        for square in position.by_color(owner) {
            sums.add(view.features(owner, role_of(position.kind_at(square)), square));
        }
    }
    sums
}

#[inline(always)]
fn role_of(kind: Option<Kind>) -> Role {
    kind.map_or(Role::Pawn, Kind::role)
}

#[inline(always)]
pub(super) fn refresh<const N: usize>(
    network: &Network,
    target: &mut Accumulator,
    position: &Position,
) {
    for side in Color::ALL {
        let sums = recomputed::<N>(network, View::new(position, side), position);
        target.sums[side.index()][..N].copy_from_slice(&sums.blocks);
        let worth = |role: Role| {
            position.pieces(side, role).len() as i32 * i32::from(network.material[role.index()])
        };
        target.material[side.index()] = Role::ALL.into_iter().map(worth).sum();
    }
}

#[inline(always)]
pub(super) fn advance<const N: usize>(
    network: &Network,
    target: &mut Accumulator,
    source: &Accumulator,
    (before, mv, after): Transition<'_>,
) {
    target.material = source.material;
    let Some(mv) = mv else {
        for side in 0..2 {
            target.sums[side][..N].copy_from_slice(&source.sums[side][..N]);
        }
        return;
    };
    let us = before.side_to_move();
    let (leaving, arriving) = (role_of(before.kind_at(mv.from())), role_of(after.kind_at(mv.to())));
    let victim = before.kind_at(mv.to()).map(Kind::role);
    let worth = |role: Role| i32::from(network.material[role.index()]);
    target.material[us.index()] += worth(arriving) - worth(leaving);
    target.material[(!us).index()] -= victim.map_or(0, worth);

    for side in Color::ALL {
        let view = View::new(after, side);
        // Offsets are taken from the king, so when it moves or falls they all change.
        let affected = if side == us { Some(leaving) } else { victim };
        let sums = if affected == Some(Role::Royal) && view != View::new(before, side) {
            recomputed::<N>(network, view, after)
        } else {
            let blocks = std::array::from_fn(|block| source.sums[side.index()][block]);
            let mut sums = Sums { rows: network.hidden.as_chunks().0, blocks };
            sums.remove(view.features(us, leaving, mv.from()));
            sums.add(view.features(us, arriving, mv.to()));
            if let Some(victim) = victim {
                sums.remove(view.features(!us, victim, mv.to()));
            }
            sums
        };
        target.sums[side.index()][..N].copy_from_slice(&sums.blocks);
    }
}

/// Squared clipped ReLU, then the output layer.
#[inline(always)]
pub(super) fn output<const N: usize>(
    network: &Network,
    accumulator: &Accumulator,
    position: &Position,
) -> i32 {
    let us = position.side_to_move();
    let bucket = bucket(position.occupied().len());
    let weights: &[[Block; N]] = network.output.as_chunks().0;
    let mut total = 0_i32;
    for (side, weights) in [(us, &weights[2 * bucket]), (!us, &weights[2 * bucket + 1])] {
        let sums: &[i16] = bytemuck::cast_slice(&accumulator.sums[side.index()][..N]);
        for (&sum, &weight) in sums.iter().zip(bytemuck::cast_slice::<_, i16>(weights)) {
            let activation = sum.clamp(0, ACTIVATION_SCALE as i16);
            // In this order the first product fits 16 bits, and the second is one instruction.
            total = total
                .wrapping_add(i32::from(activation.wrapping_mul(weight)) * i32::from(activation));
        }
    }
    let learned = total / ACTIVATION_SCALE * POINTS_PER_LOGIT / (ACTIVATION_SCALE * OUTPUT_SCALE);
    let material = accumulator.material[us.index()] - accumulator.material[(!us).index()];
    learned + material + i32::from(network.output_bias[bucket])
}
