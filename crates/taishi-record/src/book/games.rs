//! Making a book from games.

use taishi_core::{Move, Position, Rules};

use super::{Book, Entry};
use crate::{Ply, Record};

/// A line of play, either the main line or a variation, that is still to be added.
struct Line<'a> {
    start: Position,
    plies: &'a [Ply],
    /// How many of its plies lie within the book's depth.
    plies_wanted: usize,
    is_main: bool,
}

impl Book {
    /// Adds a game's first `plies`. Each move of its main line counts once. Its variations are
    /// added too, but were not played, and so do not count.
    pub fn add_game(&mut self, record: &Record, plies: usize) {
        // A move that is played twice in one position, by repetition, counts only once.
        let mut counted = Vec::new();
        let main_line =
            Line { start: record.start, plies: &record.plies, plies_wanted: plies, is_main: true };
        let mut lines = vec![main_line];
        while let Some(line) = lines.pop() {
            let mut position = line.start;
            for (index, ply) in line.plies.iter().enumerate().take(line.plies_wanted) {
                lines.extend(ply.variations.iter().map(|variation| Line {
                    start: position,
                    plies: variation,
                    plies_wanted: line.plies_wanted - index,
                    is_main: false,
                }));
                // A record may contain a move that leaves a royal (a king or a crown prince) to be
                // captured, but a book may not.
                if !position.is_legal(ply.mv, Rules::Standard) {
                    break;
                }
                let after = position.after_unchecked(ply.mv);
                let reply = line.plies.get(index + 1).map(|next| next.mv);
                let reply = reply.filter(|&reply| after.is_legal(reply, Rules::Standard));
                let is_counted = line.is_main && !counted.contains(&(position.hash(), ply.mv));
                if is_counted {
                    counted.push((position.hash(), ply.mv));
                }
                self.add_move(&position, ply.mv, reply, is_counted);
                position = after;
            }
        }
    }

    fn add_move(&mut self, position: &Position, mv: Move, reply: Option<Move>, is_counted: bool) {
        // A position that is known is added again only to lower its move number.
        if self.entries.get(&position.hash()).is_none_or(|known| position.ply() < known.ply()) {
            self.add(Entry::new(position));
        }
        if let Some(entry) = self.entry_mut(position.hash()) {
            entry.update(mv, |known| {
                known.count += u64::from(is_counted);
                known.reply = known.reply.or(reply);
            });
        }
    }
}
