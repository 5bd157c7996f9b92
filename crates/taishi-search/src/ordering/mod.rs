//! Move ordering: which moves to search first.

pub(crate) mod history;
pub(crate) mod picker;
pub(crate) mod static_exchange;
