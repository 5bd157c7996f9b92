//! Tables that the compiler builds, and enums that index them.

/// Declares an enum with `ALL` and `index`. Indexing a table by one needs no bounds check.
macro_rules! indexed {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            /// Every one, in order of [`index`](Self::index).
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            /// Its place in [`ALL`](Self::ALL).
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }
        }
    };
}

/// `array::from_fn` for constants: `table!(placeholder, |index| value)`.
macro_rules! table {
    ($placeholder:expr, |$index:ident| $value:expr) => {{
        #[allow(clippy::large_stack_arrays, reason = "only the compiler runs this")]
        let mut table = [$placeholder; _];
        let mut $index = 0;
        while $index < $crate::macros::length(&table) {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}
pub(crate) use {indexed, table};

pub(crate) const fn length<T, const N: usize>(_: &[T; N]) -> usize {
    N
}
