//! A table as it is stored.

pub(crate) mod block;
pub(crate) mod built_in;
pub(crate) mod coder;
pub(crate) mod file;
