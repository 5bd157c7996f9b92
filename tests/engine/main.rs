//! The engine, as front-ends and scripts drive it.

mod bad_input;
mod faults;
mod resources;
mod storm;
#[path = "../support/mod.rs"]
mod support;
mod uci;
mod usi;
mod xboard;
