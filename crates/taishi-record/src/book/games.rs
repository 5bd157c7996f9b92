//! Making a book from games.

use taishi_core::{Move, Position, Rules};

use super::{Book, Entry};
use crate::{Ply, Record};

impl Book {
    /// Adds a game's first `plies`. Each move of its main line counts once. Its variations are
    /// added too, but were not played, and so do not count.
    pub fn add_game(&mut self, record: &Record, plies: usize) {
        let mut counted = Vec::new();
        let mut lines = vec![(record.start, &record.plies[..], plies, true)];
        while let Some((mut position, line, plies, is_main)) = lines.pop() {
            for (index, Ply { mv, variations, .. }) in line.iter().enumerate().take(plies) {
                lines.extend(
                    variations.iter().map(|other| (position, &other[..], plies - index, false)),
                );
                // A record may leave a royal hanging, and a book may not.
                if !position.is_legal(*mv, Rules::Standard) {
                    break;
                }
                let after = position.after_unchecked(*mv);
                let reply = line.get(index + 1).map(|ply| ply.mv);
                let reply = reply.filter(|&reply| after.is_legal(reply, Rules::Standard));
                let counts = is_main && !counted.contains(&(position.hash(), *mv));
                counted.extend(counts.then_some((position.hash(), *mv)));
                self.add_move(&position, *mv, reply, counts);
                position = after;
            }
        }
    }

    fn add_move(&mut self, position: &Position, mv: Move, reply: Option<Move>, counts: bool) {
        if self.entries.get(&position.hash()).is_none_or(|known| position.ply() < known.ply()) {
            self.add(Entry::new(position));
        }
        if let Some(entry) = self.entry_mut(position.hash()) {
            entry.update(mv, |known| {
                known.count += u64::from(counts);
                known.reply = known.reply.or(reply);
            });
        }
    }
}
