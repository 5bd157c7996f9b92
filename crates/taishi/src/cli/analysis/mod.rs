//! The commands that search positions and games.

pub(crate) mod analyse;
pub(crate) mod batch;
mod csv;
pub(crate) mod mate;
pub(crate) mod review;
