//! How good a quiet position is for the side to move.

mod evaluator;
mod handwritten;
mod mop_up;

pub(crate) use evaluator::Evaluation;
pub use evaluator::Evaluator;
pub(crate) use mop_up::is_mop_up;
