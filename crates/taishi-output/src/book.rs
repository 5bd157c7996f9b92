//! Writing a book of any size in bounded memory, by an external merge sort.
//!
//! When there are too many positions in memory, they are written in sorted order to an anonymous
//! temporary file. At the end these parts are merged.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use itertools::Itertools;
use taishi_record::book::{Book, Entries, Entry, HEADER};
use taishi_record::{ReadError, Record};

use crate::Sink;
use crate::error::{Error, Result};

/// This many positions take about 20 MB.
const POSITIONS_IN_MEMORY: usize = 100_000;

/// A book that is being made from games.
pub struct BookSink {
    in_memory: Book,
    most_in_memory: usize,
    /// The parts that have been spilled, each a book of its own.
    parts: Vec<File>,
}

impl Default for BookSink {
    fn default() -> Self {
        Self { in_memory: Book::default(), most_in_memory: POSITIONS_IN_MEMORY, parts: Vec::new() }
    }
}

/// Writes a book to an anonymous temporary file, and returns the file rewound for reading.
fn spill(book: &Book) -> io::Result<File> {
    let mut file = BufWriter::new(tempfile::tempfile()?);
    write!(file, "{book}")?;
    file.rewind()?;
    Ok(file.into_inner()?)
}

/// The key by which the parts are merged. An error has no SFEN and so sorts first, which makes the
/// merge report it at once.
fn sort_key(entry: &Result<Entry, ReadError>) -> Option<&str> {
    entry.as_ref().ok().map(Entry::sfen)
}

impl BookSink {
    /// Adds a game's first `plies`, as [`Book::add_game`] does.
    pub fn add(&mut self, record: &Record, plies: usize) -> Result<()> {
        self.in_memory.add_game(record, plies);
        if self.in_memory.len() >= self.most_in_memory {
            let part = spill(&self.in_memory)
                .map_err(|cause| Error::Stream { action: "write a temporary file", cause })?;
            self.parts.push(part);
            self.in_memory = Book::default();
        }
        Ok(())
    }

    /// Writes the moves that at least `least_games` games played, and returns the number of
    /// positions written.
    pub fn write_to(self, sink: &mut Sink, least_games: u64) -> Result<u64> {
        type Part<'a> = Box<dyn Iterator<Item = Result<Entry, ReadError>> + 'a>;
        let mut parts: Vec<Part<'_>> = Vec::new();
        for file in self.parts {
            let entries = Entries::new(file).map_err(|cause| Error::Contents(cause.to_string()))?;
            parts.push(Box::new(entries));
        }
        parts.push(Box::new(self.in_memory.entries().into_iter().cloned().map(Ok)));
        let mut sorted =
            parts.into_iter().kmerge_by(|one, other| sort_key(one) < sort_key(other)).peekable();
        let mut positions = 0;
        sink.write(format!("{HEADER}\n"))?;
        while let Some(entry) = sorted.next() {
            let mut entry = entry.map_err(|cause| {
                Error::Contents(format!("cannot read a temporary file: {cause}"))
            })?;
            // Several parts may have the same position, and the sort has made those entries
            // adjacent.
            let hash = entry.hash();
            while let Some(Ok(twin)) =
                sorted.next_if(|next| next.as_ref().is_ok_and(|next| next.hash() == hash))
            {
                entry.merge(twin);
            }
            entry.retain(|known| known.count >= least_games);
            if !entry.moves().is_empty() {
                positions += 1;
                sink.write(entry.to_string())?;
            }
        }
        Ok(positions)
    }
}

#[cfg(test)]
mod tests {
    use taishi_core::Game;

    use super::*;
    use crate::Inputs;

    /// A book of 300 random games, which keeps at most so many positions in memory.
    fn random_book(most_in_memory: usize) -> BookSink {
        let mut book = BookSink { most_in_memory, ..BookSink::default() };
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut game = Game::default();
            for _ in 0..6 {
                game.play(game.legal_moves()[rng.usize(..4)]).unwrap();
            }
            book.add(&Record::from_game(&game), 20).unwrap();
        }
        book
    }

    /// The lines of the book's file without their replies, since any game's reply may be the one kept.
    fn written_lines(book: BookSink) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("book.db");
        let mut sink = Sink::new(Some(&path), &Inputs::default()).unwrap();
        book.write_to(&mut sink, 2).unwrap();
        sink.finish(None).unwrap();
        let without_reply = |line: &str| {
            let mut words = line.split(' ').collect_vec();
            if !line.starts_with("sfen") {
                words.remove(1);
            }
            words.join(" ")
        };
        std::fs::read_to_string(path).unwrap().lines().map(without_reply).collect()
    }

    #[test]
    fn a_book_written_in_parts_has_the_counts_of_one_held_whole() {
        let whole = random_book(usize::MAX);
        let in_parts = random_book(50);
        assert!(whole.parts.is_empty());
        assert!(in_parts.parts.len() > 10);
        let expected = written_lines(whole);
        assert!(expected.len() > 100);
        assert_eq!(written_lines(in_parts), expected);
    }
}
