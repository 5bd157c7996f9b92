//! Where games start: at given positions, or by branching off stored games. By branching, a few strong games can
//! lead many cheap games into the castles and endings that strong play reaches.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use taishi_core::Position;
use taishi_record::selfplay::PlayedGame;

use crate::Error;
use crate::error::InFile;

/// No game branches off at a larger score, since a game that is as good as decided teaches little.
const MAX_SCORE: i16 = 500;

/// The starts that a run draws from.
pub(super) struct Starts {
    trunks: Vec<Trunk>,
    positions: Vec<Position>,
}

/// A stored game that new games may branch off.
struct Trunk {
    game: PlayedGame,
    /// The plies at which the game was undecided. There is at least one.
    undecided_plies: Vec<u16>,
}

/// The first position of one game.
pub(super) struct Start {
    pub(super) position: Position,
    /// Whether the position is from a stored game.
    pub(super) is_branch: bool,
}

impl Starts {
    pub(super) fn read(files: &[PathBuf], positions: &[Position]) -> Result<Self, Error> {
        let mut trunks = Vec::new();
        for path in files {
            trunks.extend(read_trunks(path)?);
        }
        Ok(Self { trunks, positions: positions.to_vec() })
    }

    const fn len(&self) -> usize {
        self.trunks.len() + self.positions.len()
    }

    /// A random start, or the start position if there is nothing to draw from.
    pub(super) fn draw(&self, rng: &mut fastrand::Rng) -> Start {
        let Some(index) = rng.choice(0..self.len()) else {
            return Start { position: Position::start(), is_branch: false };
        };
        match self.trunks.get(index) {
            Some(trunk) => Start { position: trunk.draw_position(rng), is_branch: true },
            None => Start { position: self.positions[index - self.trunks.len()], is_branch: false },
        }
    }
}

/// The starts are stored as a count and a checksum, which tell one set from another.
impl Serialize for Starts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut hasher = crc32fast::Hasher::new();
        for trunk in &self.trunks {
            hasher.update(&trunk.game.to_bytes());
        }
        for position in &self.positions {
            hasher.update(position.to_string().as_bytes());
        }
        let checksum = hasher.finalize();
        serializer.serialize_str(&format!("{} games with checksum {checksum:08x}", self.len()))
    }
}

impl Trunk {
    fn draw_position(&self, rng: &mut fastrand::Rng) -> Position {
        let ply = *rng.choice(&self.undecided_plies).expect("a trunk has an undecided ply");
        self.game.positions().nth(ply.into()).expect("the ply is one of the game's")
    }
}

fn read_trunks(path: &Path) -> Result<Vec<Trunk>, Error> {
    let mut trunks = Vec::new();
    let mut reader = crate::games::open(path)?;
    while let Some(game) = reader.next_legal_game().in_file(path)? {
        let mut undecided_plies = Vec::new();
        for (ply, (_, score)) in game.moves.iter().enumerate() {
            if score.is_some_and(|score| score.abs() <= MAX_SCORE) {
                undecided_plies.push(ply as u16);
            }
        }
        if !undecided_plies.is_empty() {
            trunks.push(Trunk { game, undecided_plies });
        }
    }
    if trunks.is_empty() {
        return Err(Error::in_file(path, "it has no undecided position to start from"));
    }
    Ok(trunks)
}
