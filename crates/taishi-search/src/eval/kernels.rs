//! The network's arithmetic, compiled for each instruction set and width, and chosen at run time.

use taishi_core::Position;

use super::accumulator::{self, Accumulator, Transition};
use super::network::Network;

/// Invariant: this CPU has the features that the functions were compiled for.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    refresh: unsafe fn(&Network, &mut Accumulator, &Position),
    advance: unsafe fn(&Network, &mut Accumulator, &Accumulator, Transition<'_>),
    output: unsafe fn(&Network, &Accumulator, &Position) -> i32,
}

macro_rules! compiled_for {
    ($blocks:expr $(, $features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        fn refresh<const N: usize>(network: &Network, target: &mut Accumulator, position: &Position) {
            accumulator::refresh::<N>(network, target, position);
        }
        $(#[target_feature(enable = $features)])?
        fn advance<const N: usize>(network: &Network, target: &mut Accumulator, source: &Accumulator, step: Transition<'_>) {
            accumulator::advance::<N>(network, target, source, step);
        }
        $(#[target_feature(enable = $features)])?
        fn output<const N: usize>(network: &Network, source: &Accumulator, position: &Position) -> i32 {
            accumulator::output::<N>(network, source, position)
        }
        fn of<const N: usize>() -> Kernels {
            Kernels { refresh: refresh::<N>, advance: advance::<N>, output: output::<N> }
        }
        [of::<1>, of::<2>, of::<3>, of::<4>, of::<5>, of::<6>, of::<7>, of::<8>][$blocks - 1]()
    }};
}

impl Kernels {
    /// All that this CPU can run for rows of so many blocks, from the portable to the fastest.
    fn available(blocks: usize) -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut kernels = vec![compiled_for!(blocks)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("popcnt") {
                kernels.push(compiled_for!(blocks, "avx2,bmi1,popcnt"));
                if has!("avx512f") && has!("avx512bw") {
                    kernels.push(compiled_for!(blocks, "avx512f,avx512bw,bmi1,popcnt"));
                }
            }
        }
        kernels
    }

    pub(super) fn fastest(blocks: usize) -> Self {
        let kernels = Self::available(blocks);
        kernels[kernels.len() - 1]
    }

    pub(super) fn refresh(&self, network: &Network, target: &mut Accumulator, position: &Position) {
        // SAFETY: by the type's invariant.
        unsafe { (self.refresh)(network, target, position) }
    }

    #[inline(always)]
    pub(super) fn advance(
        &self,
        network: &Network,
        target: &mut Accumulator,
        source: &Accumulator,
        step: Transition<'_>,
    ) {
        // SAFETY: by the type's invariant.
        unsafe { (self.advance)(network, target, source, step) }
    }

    #[inline(always)]
    pub(super) fn output(
        &self,
        network: &Network,
        source: &Accumulator,
        position: &Position,
    ) -> i32 {
        // SAFETY: by the type's invariant.
        unsafe { (self.output)(network, source, position) }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use taishi_core::{Color, Kind, Rules};

    use super::*;
    use crate::training::{BUCKETS, FEATURES, LANES, Weights};

    #[test]
    fn every_path_updates_to_what_the_portable_one_recomputes() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut princes_alone = 0;
        for blocks in [1, 3, 8] {
            let width = blocks * LANES;
            let network = Network::new(&Weights {
                width,
                hidden: (0..(FEATURES + 1) * width).map(|_| rng.i16(-30..=34)).collect(),
                output: (0..BUCKETS * 2 * width).map(|_| rng.i16(-128..=127)).collect(),
                output_bias: [(); BUCKETS].map(|()| rng.i16(-50..50)),
                material: [(); 11].map(|()| rng.i16(0..900)),
            });
            let paths = Kernels::available(blocks);
            let (mut position, mut expected) = (Position::start(), Accumulator::zeroed());
            for _ in 0..30_000 {
                let source = &mut Accumulator::zeroed();
                let mv = rng.choice(position.legal_moves(Rules::Standard));
                let mut next = position;
                match mv {
                    Some(mv) => next.play(mv),
                    None => next.pass(),
                }
                paths[0].refresh(&network, &mut expected, &next);
                for path in &paths {
                    let mut updated = Accumulator::zeroed();
                    path.refresh(&network, source, &position);
                    path.advance(&network, &mut updated, source, (&position, mv, &next));
                    assert_eq!(updated, expected, "{position} {mv:?}");
                    assert_eq!(
                        path.output(&network, &updated, &next),
                        paths[0].output(&network, &expected, &next)
                    );
                }
                let royal = next.lone_royal(Color::Black).and_then(|square| next.kind_at(square));
                princes_alone += usize::from(royal == Some(Kind::Prince));
                position = if mv.is_none() || next.ply() > 600 { Position::start() } else { next };
            }
        }
        assert!(princes_alone > 0, "the games never lost a king");
    }
}
