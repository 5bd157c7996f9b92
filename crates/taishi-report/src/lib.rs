//! What people look at: [diagrams](diagram), the [statistics](stats) of many games, and the page of a
//! [review]. A page needs no other file and runs no script. Its HTML is in `templates`.
#![allow(missing_docs)]

mod caption;
pub mod diagram;
mod markup;
pub mod review;
pub mod stats;
