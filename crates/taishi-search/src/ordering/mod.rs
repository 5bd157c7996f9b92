//! Move ordering: which moves to search first.

pub(crate) mod history;
mod keys;
pub(crate) mod picker;
pub(crate) mod priors;
mod quiets;
pub(crate) mod static_exchange;
