//! From files and bytes to records, whatever their format.
//!
//! A [`source`] opens a file for a [`reader`], which has [`decoding`] turn the bytes into lines and
//! then finds their format. That format's code takes the lines from a [`cursor`], and puts the moves
//! into a [`tree`]. A [`filter`] chooses among the records that come out.

pub(crate) mod cursor;
pub(crate) mod decoding;
pub(crate) mod filter;
mod foreign;
pub(crate) mod reader;
pub(crate) mod source;
pub(crate) mod tree;
