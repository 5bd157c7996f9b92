//! The mate prover, which proves forced wins. Unlike the ordinary search it prunes nothing: in a proof every
//! defence is answered, and no position comes twice except in a perpetual check.
//!
//! The side that is to win is the *attacker*, and the other is the *defender*. Two methods take turns:
//!
//! - *Exhaustive search* (`exhaustive.rs`) tries every move of both sides, one ply deeper each
//!   time. It finds the shortest win, or shows that there is none within a given number of plies,
//!   but it cannot see far.
//! - The *finder* (`finder.rs`) tries only the attacking move that the ordinary search suggests, against
//!   every defence. It proves long wins, which need not be the shortest.
//!
//! Start reading at `solver.rs`, which hands out the turns.

mod case;
mod exhaustive;
mod facts;
mod finder;
mod known_wins;
mod limits;
mod lines;
mod no_win;
mod prover;
mod situation;
mod solution;
mod solver;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use finder::Guide;
pub use limits::{MAX_MATE_PLIES, MateLimits, QUICK_MATE_PLIES};
pub use solution::{Bounds, Cooks, Dual, Proof, Solution, Step};
pub(crate) use solver::prove_mate;
