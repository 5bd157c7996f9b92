//! Where each pair of games starts.

use anyhow::Result;
use taishi_core::{AttackMaps, Game, MoveGenerator, Rules};
use taishi_record::Record;

const RANDOM_PLIES: usize = 8;

pub enum Openings {
    /// Lines in USI's form, used in order and then again from the top.
    Listed(Vec<String>),
    Random {
        seed: u64,
    },
}

impl Openings {
    /// A record as a match would start from it. Its moves must be legal.
    pub fn replay(record: &Record, rules: Rules, max_plies: u32) -> Result<Game> {
        let mut game = Game::new(record.start, rules);
        game.set_max_plies(max_plies);
        record.plies.iter().try_for_each(|ply| game.play(ply.mv))?;
        Ok(game)
    }

    /// Tells one set of openings from another, wherever its file lies and however it was saved.
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Listed(lines) => format!(
                "{} openings with checksum {:08x}",
                lines.len(),
                crc32fast::hash(lines.join("\n").as_bytes())
            ),
            Self::Random { seed } => format!("random with seed {seed}"),
        }
    }

    pub(crate) fn get(&self, index: u64, rules: Rules) -> Result<Game> {
        match self {
            Self::Listed(lines) => {
                Ok(Game::from_usi(&lines[(index % lines.len() as u64) as usize], rules)?)
            }
            Self::Random { seed } => {
                let stream = fastrand::Rng::with_seed(*seed).u64(..)
                    ^ index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let mut rng = fastrand::Rng::with_seed(stream).fork();
                loop {
                    if let Some(game) = random_opening(&mut rng, rules) {
                        return Ok(game);
                    }
                }
            }
        }
    }
}

/// A few random moves, unless they let either side capture or promote on the way. That leaves
/// the game about even with no need for a search.
fn random_opening(rng: &mut fastrand::Rng, rules: Rules) -> Option<Game> {
    let mut game = Game::default();
    game.set_rules(rules);
    for _ in 0..RANDOM_PLIES {
        game.play(rng.choice(game.legal_moves())?).ok()?;
        let mut is_calm = true;
        let maps = AttackMaps::of(game.position());
        MoveGenerator::new(game.position(), rules).tactical(&maps, |_| is_calm = false);
        is_calm.then_some(())?;
    }
    Some(game)
}
