//! Any number of self-play files, read a shuffled window at a time.
//!
//! The samples of a long run do not fit in memory, but an index of its games does. An epoch shuffles
//! that index, loads as many games as fit (a *window*), and shuffles their samples.

use std::path::PathBuf;

use rayon::prelude::*;
use taishi_record::selfplay::{MAX_PLIES, PlayedGame};

use crate::Error;
use crate::error::InFile;
use crate::sample::{Sample, TdBlend};
use crate::{games, teacher};

/// One game in this many is held out for validation. Whole games are held out, since a game's positions resemble
/// each other.
const HELD_OUT_ONE_IN: u32 = 40;
/// The held-out samples take at most the memory divided by this number.
const HELD_OUT_SHARE: usize = 8;
/// However little memory is given, there is room for this many samples, so that the longest game fits.
const MIN_CAPACITY: usize = HELD_OUT_SHARE * MAX_PLIES;
/// A thread reads this many games at a time.
const GAMES_PER_JOB: usize = 256;

/// Where a game is stored, and how many samples it has. Entries sort in the order of the files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct IndexEntry {
    file: u32,
    offset: u64,
    samples: u16,
    is_taught: bool,
}

pub(crate) const fn is_held_out(game: &PlayedGame) -> bool {
    game.id.number % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN - 1
}

fn samples_of(game: &PlayedGame, is_taught: bool, blend: TdBlend) -> Vec<Sample> {
    if is_taught { Sample::from_taught_game(game) } else { Sample::from_game(game, blend) }
}

pub(crate) struct Dataset {
    files: Vec<PathBuf>,
    /// The games to train on.
    index: Vec<IndexEntry>,
    pub(crate) held_out: Vec<Sample>,
    /// The sum of all the games' checksums, which does not depend on their order.
    pub(crate) checksum: u32,
    /// The most samples in memory at once, besides those held out.
    window_size: usize,
    blend: TdBlend,
}

impl Dataset {
    /// Checks and indexes the files. The samples in memory will stay within `memory` bytes.
    pub(crate) fn open(files: &[PathBuf], memory: usize, blend: TdBlend) -> Result<Self, Error> {
        // A window is shuffled as a list of references.
        let bytes_per_sample = size_of::<Sample>() + size_of::<&Sample>();
        let capacity = (memory / bytes_per_sample).max(MIN_CAPACITY);
        let mut index = Vec::new();
        let mut held_out = Vec::new();
        let mut checksum = 0_u32;
        for (path, file) in files.iter().zip(0..) {
            let mut reader = games::open(path)?;
            loop {
                let offset = reader.offset();
                let Some(game) = reader.next_legal_game().in_file(path)? else { break };
                checksum = checksum.wrapping_add(reader.checksum());
                let is_taught = teacher::is_taught(&reader, &game);
                let samples = samples_of(&game, is_taught, blend);
                if !is_held_out(&game) {
                    index.push(IndexEntry {
                        file,
                        offset,
                        samples: samples.len() as u16,
                        is_taught,
                    });
                } else if held_out.len() + samples.len() <= capacity / HELD_OUT_SHARE {
                    held_out.extend(samples);
                }
            }
        }
        let window_size = capacity - held_out.len();
        Ok(Self { files: files.to_vec(), index, held_out, checksum, window_size, blend })
    }

    /// How many samples an epoch has.
    pub(crate) fn positions(&self) -> u64 {
        self.index.iter().map(|entry| u64::from(entry.samples)).sum()
    }

    /// Visits every training sample once, in shuffled windows of games drawn from all the files.
    pub(crate) fn epoch(
        &self,
        rng: &mut fastrand::Rng,
        mut visit: impl FnMut(&[&Sample]),
    ) -> Result<(), Error> {
        let mut shuffled = self.index.clone();
        rng.shuffle(&mut shuffled);
        let mut remaining = &mut shuffled[..];
        while !remaining.is_empty() {
            let (window, rest) = remaining.split_at_mut(self.games_that_fit(remaining));
            remaining = rest;
            let games = self.load_window(window)?;
            let mut samples: Vec<&Sample> = games.iter().flatten().collect();
            rng.shuffle(&mut samples);
            visit(&samples);
        }
        Ok(())
    }

    /// How many of these games, from the first on, fit in one window.
    fn games_that_fit(&self, games: &[IndexEntry]) -> usize {
        let mut samples = 0;
        for (count, game) in games.iter().enumerate() {
            samples += usize::from(game.samples);
            if samples > self.window_size {
                return count;
            }
        }
        games.len()
    }

    /// The samples of each game of a window, read on all threads.
    fn load_window(&self, window: &mut [IndexEntry]) -> Result<Vec<Vec<Sample>>, Error> {
        // Once the entries are sorted, each job reads forwards through one file.
        window.sort_unstable();
        let by_file = window.chunk_by(|one, next| one.file == next.file);
        let jobs: Vec<_> = by_file.flat_map(|entries| entries.chunks(GAMES_PER_JOB)).collect();
        let loaded: Vec<_> =
            jobs.par_iter().map(|job| self.load_games(job)).collect::<Result<_, _>>()?;
        Ok(loaded.into_iter().flatten().collect())
    }

    /// The samples of each of some games, which are all in one file.
    fn load_games(&self, entries: &[IndexEntry]) -> Result<Vec<Vec<Sample>>, Error> {
        let path = &self.files[entries[0].file as usize];
        let mut reader = games::open(path)?;
        let mut games = Vec::new();
        for entry in entries {
            reader.seek(entry.offset).in_file(path)?;
            let Some(game) = reader.next_game().in_file(path)? else {
                return Err(Error::in_file(path, "it has shrunk since training began"));
            };
            games.push(samples_of(&game, entry.is_taught, self.blend));
        }
        Ok(games)
    }
}
