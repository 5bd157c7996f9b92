//! Static evaluation: how good a quiet position is for the side to move.

mod evaluator;
mod geometry;
mod handwritten;
mod mop_up;

pub use evaluator::Evaluator;
pub(crate) use evaluator::IncrementalEvaluator;
pub(crate) use mop_up::is_mop_up;
