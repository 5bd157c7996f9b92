//! Inside the search a score is one number: its [`Score::value`].

use taishi_core::Score;

/// A win in `n` plies is `MATE - n`.
pub(crate) const MATE: i32 = Score::Won.value();
pub(crate) const INFINITE: i32 = MATE + 1;
/// Values at least this large are forced wins.
pub(crate) const WIN: i32 = Score::Mate(Score::LONGEST_MATE).value();
/// No evaluation is larger than this.
pub(crate) const MAX_EVAL: i32 = 20_000;

pub(crate) const fn is_decisive(value: i32) -> bool {
    value.abs() >= WIN
}
