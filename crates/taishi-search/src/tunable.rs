//! Numbers that are constants in an ordinary build, and can be set in one with the feature `tune`.

/// Turns each `name = value, step STEP;` into a function `name()` that returns the value. With the feature
/// `tune`, the function reads the value from `TUNABLES`, where a tuner tries it one step higher and one lower.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:literal, step $step:literal;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub(crate) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return TUNABLES[Index::$name as usize].value();
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*

        /// The place of each number in `TUNABLES`.
        #[cfg(feature = "tune")]
        #[expect(non_camel_case_types)]
        enum Index {
            $($name,)*
        }

        /// The numbers of the search that can be tuned. They hold for the whole process.
        #[cfg(feature = "tune")]
        pub static TUNABLES: [$crate::Tunable; [$($step),*].len()] =
            [$($crate::Tunable::new(stringify!($name), $value, $step)),*];
    };
}
pub(crate) use tunable;

#[cfg(feature = "tune")]
pub use adjustable::Tunable;

#[cfg(feature = "tune")]
mod adjustable {
    use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

    /// One number of the search. The set of them may change from release to release.
    #[derive(Debug)]
    pub struct Tunable {
        /// The name that it has in `params.rs`.
        pub name: &'static str,
        /// How far a tuner must move the value to notice a difference in play.
        pub step: i32,
        value: AtomicI32,
    }

    impl Tunable {
        pub(crate) const fn new(name: &'static str, value: i32, step: i32) -> Self {
            Self { name, step, value: AtomicI32::new(value) }
        }

        /// The present value.
        #[inline(always)]
        pub fn value(&self) -> i32 {
            self.value.load(Relaxed)
        }

        /// Changes the value for every search of this process.
        pub fn set(&self, value: i32) {
            self.value.store(value, Relaxed);
        }
    }
}
