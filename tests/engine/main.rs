//! The engine, as front-ends and scripts drive it.

mod bad_input;
mod play;
#[path = "../support/mod.rs"]
mod support;
mod uci;
mod usi;
mod xboard;
