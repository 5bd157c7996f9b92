//! Games to and from text: KIF, XBoard's PGN, lines of USI, and diagrams.
//!
//! This crate serves the `taishi` commands. Those commands and their file formats are the stable
//! interface; the items here are not.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod diagram;
pub mod kif;
pub mod pgn;
pub mod positions;
mod record;
pub mod text;

mod tree;

pub use record::{Ending, Mark, Ply, ReadError, Record, Score, append};
pub use tree::MAX_NESTING;

/// The games of a text in any of the formats. A bad game gives an error, and the rest go on.
pub fn read(text: &str) -> Box<dyn Iterator<Item = Result<Record, ReadError>> + '_> {
    // A comment can quote another format, so the first line that is recognised decides.
    for line in text.lines().map(str::trim) {
        if pgn::recognises(line) {
            return Box::new(pgn::read(text));
        } else if kif::recognises(line) {
            return Box::new(kif::read(text));
        } else if positions::recognises(line) {
            return Box::new(positions::read(text));
        }
    }
    let is_csa = text
        .lines()
        .any(|line| line.starts_with("V2") || line.starts_with("P1-") || line.trim() == "PI");
    let cause = if is_csa {
        "this is a CSA file, which can only hold a standard shogi record"
    } else {
        "found no game: expected KIF, PGN, or lines of SFEN or USI"
    };
    Box::new(std::iter::once(Err(ReadError::new(1, cause))))
}
