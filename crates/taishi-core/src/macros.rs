//! Tables that the compiler builds, and enums that index them.

/// Declares an enum with a constant `ALL` and a method `index`. The compiler knows the range of such
/// an index, so a table of the right length needs no bounds check.
macro_rules! indexed {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            /// Every value, in order of [`index`](Self::index).
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            /// The value's place in [`ALL`](Self::ALL).
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }
        }
    };
}

/// Builds an array at compile time, where `std::array::from_fn` cannot be called.
///
/// In `table!(placeholder, |index| value)`, the placeholder is any value of the element's type, and
/// is overwritten everywhere. The length is inferred from the type that the caller asks for.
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

/// An array's length. Unlike the method `len`, it can be called before that length has been inferred.
pub(crate) const fn length<T, const N: usize>(_: &[T; N]) -> usize {
    N
}
