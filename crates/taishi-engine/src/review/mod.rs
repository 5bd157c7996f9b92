//! Judging each move of a game by the winning chance that it gave away.

mod annotation;
mod html;
mod judgement;
mod plain;
mod survey;

pub use judgement::{Judged, Player, Review};
