//! Where games start: at given positions, or by branching off stored games. A few strong games can so lead many
//! cheap ones into the castles and endings that strong play reaches.

use std::path::PathBuf;

use taishi_core::Position;
use taishi_record::selfplay::PlayedGame;

use crate::Error;
use crate::error::InFile;

/// A game that is as good as decided teaches little.
const MAX_SCORE: i16 = 500;

pub(crate) struct Starts {
    /// Each with the plies at which another may branch off.
    games: Vec<(PlayedGame, Vec<u16>)>,
    positions: Vec<Position>,
}

impl Starts {
    pub(crate) fn read(files: &[PathBuf], positions: &[Position]) -> Result<Self, Error> {
        let mut games = Vec::new();
        for path in files {
            let (mut reader, before) = (crate::games::open(path)?, games.len());
            while let Some(game) = reader.next_legal_game().in_file(path)? {
                let is_open = |ply: &u16| {
                    game.moves[usize::from(*ply)].1.is_some_and(|score| score.abs() <= MAX_SCORE)
                };
                let plies: Vec<u16> = (0..game.moves.len() as u16).filter(is_open).collect();
                if !plies.is_empty() {
                    games.push((game, plies));
                }
            }
            if games.len() == before {
                return Err(Error::in_file(path, "it has no undecided position to start from"));
            }
        }
        Ok(Self { games, positions: positions.to_vec() })
    }

    /// Tells one set from another, wherever its files lie.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        self.games.iter().for_each(|(game, _)| hasher.update(&game.to_bytes()));
        self.positions.iter().for_each(|position| hasher.update(position.to_string().as_bytes()));
        format!("{} games with checksum {:08x}", self.len(), hasher.finalize())
    }

    const fn len(&self) -> usize {
        self.games.len() + self.positions.len()
    }

    /// A position, and whether it is a branch. None if there is nothing to draw from.
    pub(crate) fn draw(&self, rng: &mut fastrand::Rng) -> Option<(Position, bool)> {
        let index = rng.choice(0..self.len())?;
        let Some((game, plies)) = self.games.get(index) else {
            return Some((self.positions[index - self.games.len()], false));
        };
        Some((game.positions().nth((*rng.choice(plies)?).into())?, true))
    }
}
