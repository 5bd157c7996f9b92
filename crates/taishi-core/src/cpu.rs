//! One portable source, compiled for several instruction sets, of which the best is chosen at run
//! time. Only code that is inlined into the closures below gets the newer instructions.

#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};
use wide::u32x8;

/// An instruction set that this CPU can run.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Cpu {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(V4),
}

impl Cpu {
    /// All that this CPU can run, from the portable to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let newer = [V3::try_new().map(Self::Avx2), V4::try_new().map(Self::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let newer = [None];
        std::iter::once(Self::Baseline).chain(newer.into_iter().flatten())
    }

    /// The one to use.
    pub fn fastest() -> Self {
        Self::available().filter(|cpu| !cpu.slows_the_clock()).last().unwrap_or(Self::Baseline)
    }

    /// Intel's first cores with AVX-512 run so much slower while they use it that AVX2 wins.
    /// They are the ones that lack VBMI2.
    fn slows_the_clock(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(_) = self {
            return !is_x86_feature_detected!("avx512vbmi2");
        }
        false
    }

    /// The licence to use AVX2 by hand, where the compiler's own vector code is slow.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn avx2(self) -> Option<V3> {
        match self {
            Self::Baseline => None,
            Self::Avx2(avx2) => Some(avx2),
            Self::Avx512(avx512) => Some(*avx512),
        }
    }

    /// The largest of the numbers once `shift` is added to each, wrapping around. For so short a
    /// list the compiler's own vector code is several times slower.
    #[inline(always)]
    pub fn largest_shifted(self, groups: &[[i32; 8]], shift: i32) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            let (shift, mut best) = (avx2.splat_i32x8(shift), avx2.splat_i32x8(i32::MIN));
            for &group in groups {
                best = avx2.max_i32x8(best, avx2.wrapping_add_i32x8(pulp::cast(group), shift));
            }
            let [low, high] = pulp::cast::<_, [pulp::i32x4; 2]>(best);
            let [a, b, c, d] = pulp::cast::<_, [i32; 4]>(avx2.max_i32x4(low, high));
            return a.max(b).max(c.max(d));
        }
        groups
            .as_flattened()
            .iter()
            .fold(i32::MIN, |best, number| best.max(number.wrapping_add(shift)))
    }

    /// A bit for each of the numbers that is zero.
    #[inline(always)]
    pub fn zeros(self, numbers: [u32; 8]) -> u8 {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            let zeros = avx2.cmp_eq_u32x8(pulp::cast(numbers), avx2.splat_u32x8(0));
            return avx2.avx._mm256_movemask_ps(pulp::cast(zeros)) as u8;
        }
        u32x8::from(numbers).simd_eq(u32x8::splat(0)).to_bitmask() as u8
    }

    /// For code that is mostly bitboards and branches, to which AVX-512 adds nothing. The work is
    /// told its instruction set as a constant, so that its own choices cost nothing.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            return avx2.vectorize(
                #[inline(always)]
                move || work(Self::Avx2(avx2)),
            );
        }
        portably(work)
    }

    /// For arithmetic on long rows.
    #[inline(always)]
    pub fn run_wide<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(avx512) = self {
            return avx512.vectorize(
                #[inline(always)]
                move || work(Self::Avx512(avx512)),
            );
        }
        self.run(work)
    }
}

/// Keeps the portable copy out of the faster ones, into which it would otherwise be inlined.
#[inline(never)]
fn portably<R>(work: impl FnOnce(Cpu) -> R) -> R {
    work(Cpu::Baseline)
}
