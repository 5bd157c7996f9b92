//! When a search stops: its limits, time management, and control from another thread.

pub(crate) mod clock;
pub(crate) mod control;
pub(crate) mod limits;
