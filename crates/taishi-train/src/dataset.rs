//! Any number of self-play files, read a shuffled window at a time.

use std::path::PathBuf;

use rayon::prelude::*;
use taishi_record::selfplay::{MAX_PLIES, PlayedGame};

use crate::Error;
use crate::calibration::Calibration;
use crate::error::InFile;
use crate::games;
use crate::sample::{Hindsight, Sample};

/// One game in so many is held out. Whole games are, since a game's positions resemble each other.
const HELD_OUT: u32 = 40;
/// A thread reads so many games at a time.
const GAMES_IN_A_PART: usize = 256;

/// Where a game is, and how many samples it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: u32,
    offset: u64,
    samples: u32,
}

pub(crate) struct Dataset {
    files: Vec<PathBuf>,
    games: Vec<Place>,
    pub(crate) held_out: Vec<Sample>,
    pub(crate) calibration: Calibration,
    /// Of all the games, in any order.
    pub(crate) checksum: u32,
    /// The most samples in memory at once, besides those held out.
    window: usize,
    hindsight: Hindsight,
}

impl Dataset {
    /// Checks and indexes the files. The samples in memory will stay within `memory` bytes.
    pub(crate) fn open(
        files: &[PathBuf],
        memory: usize,
        hindsight: Hindsight,
    ) -> Result<Self, Error> {
        let capacity = (memory / (size_of::<Sample>() + size_of::<&Sample>())).max(8 * MAX_PLIES);
        let (mut games, mut held_out) = (Vec::new(), Vec::new());
        let (mut calibration, mut checksum) = (Calibration::default(), 0_u32);
        for (path, file) in files.iter().zip(0..) {
            let mut reader = games::open(path)?;
            while let (offset, Some(game)) =
                (reader.offset(), reader.next_legal_game().in_file(path)?)
            {
                let samples = Sample::from_game(&game, Hindsight::default());
                calibration.add(&samples);
                checksum = checksum.wrapping_add(reader.checksum());
                if game.id.number % HELD_OUT != HELD_OUT - 1 {
                    games.push(Place { file, offset, samples: samples.len() as u32 });
                } else if held_out.len() + samples.len() <= capacity / 8 {
                    held_out.extend(Sample::from_game(&game, hindsight));
                }
            }
        }
        Ok(Self {
            files: files.to_vec(),
            games,
            window: capacity - held_out.len(),
            held_out,
            calibration,
            checksum,
            hindsight,
        })
    }

    pub(crate) fn positions(&self) -> u64 {
        self.games.iter().map(|place| u64::from(place.samples)).sum()
    }

    /// Visits every training sample once, in shuffled windows of games drawn from all the files.
    pub(crate) fn epoch(
        &self,
        rng: &mut fastrand::Rng,
        mut visit: impl FnMut(&[&Sample]),
    ) -> Result<(), Error> {
        let mut games = self.games.clone();
        rng.shuffle(&mut games);
        let mut rest = &mut games[..];
        while !rest.is_empty() {
            let mut total = 0;
            let fits = |place: &&Place| {
                total += place.samples as usize;
                total <= self.window
            };
            let count = rest.iter().take_while(fits).count();
            let window;
            (window, rest) = rest.split_at_mut(count);
            window.sort_unstable();
            let parts = window.chunk_by(|one, other| one.file == other.file);
            let parts: Vec<_> = parts.flat_map(|places| places.chunks(GAMES_IN_A_PART)).collect();
            let loaded: Vec<_> =
                parts.par_iter().map(|part| self.load(part)).collect::<Result<_, _>>()?;
            let mut samples: Vec<&Sample> = loaded.iter().flatten().flatten().collect();
            rng.shuffle(&mut samples);
            visit(&samples);
        }
        Ok(())
    }

    /// The samples of some games of one file.
    fn load(&self, places: &[Place]) -> Result<Vec<Vec<Sample>>, Error> {
        let path = &self.files[places[0].file as usize];
        let mut reader = games::open(path)?;
        let mut read = |place: &Place| -> Result<PlayedGame, Error> {
            reader
                .seek(place.offset)
                .and_then(|()| reader.next_game())
                .in_file(path)?
                .ok_or_else(|| Error::in_file(path, "it has shrunk since training began"))
        };
        places.iter().map(|place| Ok(Sample::from_game(&read(place)?, self.hindsight))).collect()
    }
}
