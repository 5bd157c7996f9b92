//! Move ordering: which moves to search first.

pub(crate) mod history;
mod keys;
pub(crate) mod picker;
mod quiets;
pub(crate) mod static_exchange;
