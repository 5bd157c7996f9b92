//! Scores as the search handles them: one `i32`, which is a [`Score::value`].

use taishi_core::Score;

/// A win in `n` plies from the root has the value `MATE - n`.
pub(crate) const MATE: i32 = Score::Won.value();
/// No score reaches this, so it serves as the bound of an open window.
pub(crate) const INFINITE: i32 = MATE + 1;
/// Values at least this large are forced wins.
pub(crate) const WIN: i32 = Score::Mate(Score::LONGEST_MATE).value();
/// No evaluation is larger than this.
pub(crate) const MAX_EVAL: i32 = 20_000;

/// The value of winning at this ply.
#[inline(always)]
pub(crate) const fn mate_in(ply: usize) -> i32 {
    MATE - ply as i32
}

/// The value of losing at this ply.
#[inline(always)]
pub(crate) const fn mated_in(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// Whether a value is a forced win or a forced loss.
pub(crate) const fn is_decisive(value: i32) -> bool {
    value.abs() >= WIN
}

/// Whether a value is one that a search may return.
pub(crate) const fn is_valid(value: i32) -> bool {
    -INFINITE < value && value < INFINITE
}
