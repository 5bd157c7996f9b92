//! How the positions of an ending are numbered, and held in memory.
//!
//! The pieces other than the two kings are called *spares*, and their squares are a *placement*. The
//! 81 × 81 positions that share a placement and a side to move are a *slab*.

pub(crate) mod placement;
pub(crate) mod position_set;
pub(crate) mod slab;
