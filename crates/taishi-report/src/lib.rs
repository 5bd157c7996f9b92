//! What people look at: [diagrams](diagram), the [statistics](stats) of many games, and the page of a
//! [review]. A page needs no other file and runs no script. Its HTML is in `templates`.

mod caption;
pub mod diagram;
mod markup;
mod pieces;
pub mod review;
pub mod stats;
