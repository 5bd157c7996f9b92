//! An opening book: positions, each with its known moves. It reads and displays as YaneuraOu's text
//! format, which most shogi engines use:
//!
//! ```text
//! #YANEURAOU-DB2016 1.00
//! sfen lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL b - 1
//! 7g7f 3c3d 30 20 4
//! 2g2f none 0 0 1
//! ```
//!
//! Each line below a position is a move, the expected reply, a score, its depth, and a count of games.
//!
//! ```
//! use taishi_core::Position;
//! use taishi_record::book::Book;
//!
//! let mut book = Book::default();
//! for record in taishi_record::Reader::new("startpos moves 7g7f 3c3d\nstartpos moves 7g7f 8c8d".as_bytes()).records() {
//!     book.add_game(&record?, 20);
//! }
//! let first = &book.moves(&Position::start())[0];
//! assert_eq!((first.mv.to_string(), first.count), ("7g7f".into(), 2));
//!
//! let (copy, faults) = Book::read(book.to_string().as_bytes())?;
//! assert_eq!((copy, faults), (book, vec![]));
//! # Ok::<(), taishi_record::ReadError>(())
//! ```

mod entry;
mod games;
mod heading;
mod index;
mod lines;
mod read;

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fmt;

use taishi_core::{Position, Rules};

pub use self::entry::{BookMove, Entry};
pub use self::index::Index;
pub use self::read::{Entries, Fault};
use crate::positions::rules_note;

/// A book's first line.
pub const HEADER: &str = "#YANEURAOU-DB2016 1.00";

/// A book that can be edited. Each position is stored once, however it is reached. To play from a
/// book, an [`Index`] is enough.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    /// The rule preset that the book's scores were searched under, if the book says.
    pub rules: Option<Rules>,
    /// The comment above the first position.
    comment: String,
    /// The positions, by their hashes.
    entries: HashMap<u64, Entry>,
}

impl Book {
    /// The number of positions.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether the book has no position.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A position's moves, best first and then commonest first. Each is legal under some preset.
    pub fn moves(&self, position: &Position) -> &[BookMove] {
        self.entries.get(&position.hash()).map_or(&[], Entry::moves)
    }

    /// The positions in the order in which they are written, which is that of their SFENs. Other
    /// programs rely on that order for a binary search of the file.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.entries.values().collect();
        entries.sort_unstable_by_key(|entry| entry.sfen());
        entries
    }

    /// Adds a position, or [merges](Entry::merge) it with the one that is there.
    pub fn add(&mut self, entry: Entry) {
        match self.entries.entry(entry.hash()) {
            Occupied(known) => known.into_mut().merge(entry),
            Vacant(place) => {
                place.insert(entry);
            }
        }
    }

    /// The position with this [hash](Position::hash), to change.
    pub fn entry_mut(&mut self, hash: u64) -> Option<&mut Entry> {
        self.entries.get_mut(&hash)
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        if let Some(rules) = self.rules {
            writeln!(f, "{}", rules_note(rules))?;
        }
        f.write_str(&self.comment)?;
        self.entries().into_iter().try_for_each(|entry| entry.fmt(f))
    }
}
