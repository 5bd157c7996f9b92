//! Writing a book of any size in bounded memory. A part that has grown large goes to a file with no
//! name, in order, and at the end the parts are merged.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};

use anyhow::{Context, Result};
use itertools::Itertools;
use taishi_record::book::{Book, Entries, Entry, HEADER};
use taishi_record::{ReadError, Record};

use crate::Sink;

/// Some 20 MB.
const POSITIONS_IN_MEMORY: usize = 100_000;

/// A book that is being made from games.
pub struct BookSink {
    in_memory: Book,
    most_in_memory: usize,
    parts: Vec<File>,
}

impl Default for BookSink {
    fn default() -> Self {
        Self { in_memory: Book::default(), most_in_memory: POSITIONS_IN_MEMORY, parts: Vec::new() }
    }
}

impl BookSink {
    /// Counts the first so many plies of a game.
    pub fn add(&mut self, record: &Record, plies: usize) -> Result<()> {
        self.in_memory.add_game(record, plies);
        if self.in_memory.len() >= self.most_in_memory {
            let spill = || -> std::io::Result<File> {
                let mut file = BufWriter::new(tempfile::tempfile()?);
                write!(file, "{}", self.in_memory)?;
                file.rewind().and_then(|()| Ok(file.into_inner()?))
            };
            self.parts.push(spill().context("cannot write a temporary file")?);
            self.in_memory = Book::default();
        }
        Ok(())
    }

    /// Writes the moves that at least so many games played, and gives the number of positions.
    pub fn write_to(self, sink: &mut Sink, least_games: u64) -> Result<u64> {
        type Part<'a> = Box<dyn Iterator<Item = Result<Entry, ReadError>> + 'a>;
        let mut parts: Vec<Part<'_>> = Vec::new();
        for file in self.parts {
            parts.push(Box::new(Entries::new(file)?));
        }
        parts.push(Box::new(self.in_memory.entries().into_iter().cloned().map(Ok)));
        // An error comes out as soon as it is met.
        let sorted = parts.into_iter().kmerge_by(|one, other| {
            one.as_ref().ok().map(Entry::sfen) < other.as_ref().ok().map(Entry::sfen)
        });
        let (mut sorted, mut positions) = (sorted.peekable(), 0);
        sink.write(format!("{HEADER}\n"))?;
        while let Some(entry) = sorted.next() {
            let mut entry = entry.context("cannot read a temporary file")?;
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

    #[test]
    fn a_book_written_in_parts_has_the_counts_of_one_held_whole() {
        let written = |most_in_memory| {
            let (mut book, mut rng) =
                (BookSink { most_in_memory, ..BookSink::default() }, fastrand::Rng::with_seed(1));
            for _ in 0..300 {
                let mut game = Game::default();
                for _ in 0..6 {
                    game.play(game.legal_moves()[rng.usize(..4)]).unwrap();
                }
                book.add(&Record::from_game(&game), 20).unwrap();
            }
            let (parts, folder) = (book.parts.len(), tempfile::tempdir().unwrap());
            let path = folder.path().join("book.db");
            let mut sink = Sink::new(Some(&path), &Inputs::default()).unwrap();
            book.write_to(&mut sink, 2).and_then(|_| sink.finish(None)).unwrap();
            // Any game's reply may be the one that is kept.
            let without_reply = |line: &str| {
                let words = line.split(' ').enumerate();
                words
                    .filter(|&(index, _)| index != 1 || line.starts_with("sfen"))
                    .map(|(_, word)| word)
                    .join(" ")
            };
            (parts, std::fs::read_to_string(path).unwrap().lines().map(without_reply).collect_vec())
        };
        let ((no_parts, whole), (parts, merged)) = (written(usize::MAX), written(50));
        assert!(no_parts == 0 && parts > 10 && whole.len() > 100);
        assert_eq!(merged, whole);
    }
}
