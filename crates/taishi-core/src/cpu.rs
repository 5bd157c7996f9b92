//! Choosing an instruction set at run time, so that one binary is fast on every CPU.
//!
//! The hot code is written once, portably. [`Cpu::run`] takes it as a closure, and has it compiled
//! once for each instruction set. The compiler may use AVX2 or POPCNT only inside the function that
//! enables them, so code gets them only if it is inlined into that closure. This is why nearly every
//! hot function is `#[inline(always)]`.

#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};

/// An instruction set that this CPU can run. Each `V3` or `V4` is `pulp`'s proof that the CPU supports that set,
/// which makes those instructions safe to call.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    /// Only what every CPU of the compilation target has.
    Baseline,
    /// x86-64-v3: AVX2, with POPCNT and the BMI instructions.
    #[cfg(target_arch = "x86_64")]
    Avx2(V3),
    /// x86-64-v4: all of x86-64-v3, and AVX-512.
    #[cfg(target_arch = "x86_64")]
    Avx512(V4),
}

impl Cpu {
    /// Every instruction set that this CPU can run, from the baseline to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let newer = [V3::try_new().map(Self::Avx2), V4::try_new().map(Self::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let newer = [None];
        std::iter::once(Self::Baseline).chain(newer.into_iter().flatten())
    }

    /// The instruction set with which this CPU runs fastest.
    pub fn fastest() -> Self {
        Self::available().filter(|cpu| !cpu.slows_the_clock()).last().unwrap_or(Self::Baseline)
    }

    /// Whether this instruction set would slow the CPU down. Intel's first cores with AVX-512 lower their clock
    /// so much while they use it that AVX2 is faster. Those cores are recognised by their lack of VBMI2.
    fn slows_the_clock(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(_) = self {
            return !is_x86_feature_detected!("avx512vbmi2");
        }
        false
    }

    /// Access to AVX2's instructions, if this instruction set has them. It is for the few places where
    /// the compiler's own vector code is slow.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn avx2(self) -> Option<V3> {
        match self {
            Self::Baseline => None,
            Self::Avx2(avx2) => Some(avx2),
            Self::Avx512(avx512) => Some(*avx512),
        }
    }

    /// Runs `work` compiled for AVX2 if there is AVX2, or else for the baseline. It is for code that is
    /// mostly bitboards and branches, to which AVX-512 adds nothing.
    ///
    /// In each compiled copy the closure's argument is a constant, so asking it for
    /// `avx2()` costs nothing. The closure should be `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            return avx2.vectorize(
                #[inline(always)]
                move || work(Self::Avx2(avx2)),
            );
        }
        run_baseline(work)
    }

    /// Runs `work` compiled for this instruction set. Unlike [`run`](Self::run), this has a copy for AVX-512
    /// too. It is for arithmetic on long rows of numbers.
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

/// Runs the baseline copy of `work`. It is never inlined, so that this copy does not bloat a caller
/// that has been compiled for a faster instruction set.
#[inline(never)]
fn run_baseline<R>(work: impl FnOnce(Cpu) -> R) -> R {
    work(Cpu::Baseline)
}
