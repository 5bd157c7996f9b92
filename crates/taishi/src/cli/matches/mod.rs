//! The commands for matches between engines.

pub(super) mod play;
pub(super) mod report;
