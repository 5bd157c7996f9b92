//! The small values that everything else is made of.

pub(crate) mod bitboard;
pub(crate) mod color;
pub(crate) mod lines;
pub(crate) mod material;
pub(crate) mod moves;
pub(crate) mod piece;
pub(crate) mod score;
pub(crate) mod square;
pub(crate) mod symmetry;
