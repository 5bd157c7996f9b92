//! Move ordering. Alpha-beta cuts off soonest when the best move comes first. Start at `picker.rs`.

pub(crate) mod history;
mod keys;
pub(crate) mod picker;
pub(crate) mod priors;
mod quiets;
pub(crate) mod static_exchange;
