//! How the positions of an ending are numbered, and held in memory.

pub(crate) mod cells;
pub(crate) mod placement;
pub(crate) mod slab;
