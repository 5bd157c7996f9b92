//! Judging each move of a game by the winning chance that it gave away.

mod annotation;
mod cost;
mod html;
mod judgement;
mod plain;
mod survey;
mod totals;

pub use cost::Cost;
pub use judgement::{Judged, Review};
pub use totals::{Marks, PHASES, Player, Totals};
