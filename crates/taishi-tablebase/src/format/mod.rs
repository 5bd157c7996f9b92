//! A table as it is stored. `file.rs` has the layout, `block.rs` packs one slab, and `coder.rs` is
//! the arithmetic coder that it uses.

pub(crate) mod block;
pub(crate) mod built_in;
pub(crate) mod coder;
pub(crate) mod file;
