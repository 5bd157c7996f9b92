//! Tables that the compiler builds.

/// `array::from_fn` for constants: `table!(placeholder, |index| value)`.
macro_rules! table {
    ($placeholder:expr, |$index:ident| $value:expr) => {{
        #[allow(clippy::large_stack_arrays, reason = "only the compiler runs this")]
        let mut table = [$placeholder; _];
        let mut $index = 0;
        while $index < $crate::const_table::length(&table) {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;

pub(crate) const fn length<T, const N: usize>(_: &[T; N]) -> usize {
    N
}
