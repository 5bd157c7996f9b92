//! From files and bytes to records, whatever their format.

pub(crate) mod cursor;
pub(crate) mod decoding;
pub(crate) mod filter;
mod foreign;
pub(crate) mod reader;
pub(crate) mod source;
pub(crate) mod tree;
