//! Numbers that are constants in an ordinary build, and can be set in one with the feature `tune`.

/// Declares each `name = value, step STEP;` as a function. A tuner tries a number one step higher
/// and one lower.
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

    /// One number of the search. Which there are changes with the search.
    #[derive(Debug)]
    pub struct Tunable {
        /// As in `params.rs`.
        pub name: &'static str,
        /// How far to move it to feel a difference.
        pub step: i32,
        value: AtomicI32,
    }

    impl Tunable {
        pub(crate) const fn new(name: &'static str, value: i32, step: i32) -> Self {
            Self { name, step, value: AtomicI32::new(value) }
        }

        /// Its present value.
        #[inline(always)]
        pub fn value(&self) -> i32 {
            self.value.load(Relaxed)
        }

        /// Changes it for every search of this process.
        pub fn set(&self, value: i32) {
            self.value.store(value, Relaxed);
        }
    }
}
