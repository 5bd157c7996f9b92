//! Where each pair of games starts.

use anyhow::{Result, anyhow, ensure};
use taishi_core::{Game, MoveGenerator, Rules};
use taishi_record::positions;

const RANDOM_PLIES: usize = 8;

pub enum Openings {
    /// Lines in USI's form, used in order and then again from the top.
    Listed(Vec<String>),
    Random {
        seed: u64,
    },
}

impl Openings {
    /// Reads a file's text. A bad line is an error, since leaving it out would change the match.
    pub fn parse(text: &str, rules: Rules, max_plies: u32) -> Result<Self> {
        let mut openings = Vec::new();
        let lines = text.lines().zip(1..).skip_while(|(line, _)| !positions::recognises(line));
        for (line, number) in lines.filter(|(line, _)| !positions::is_comment(line)) {
            let read = || {
                let lenient = positions::parse_line(line, rules)?;
                let mut game = Game::new(*lenient.start(), rules);
                game.set_max_plies(max_plies);
                lenient.moves().iter().try_for_each(|&mv| game.play(mv))?;
                game.outcome()
                    .map_or(Ok(game), |outcome| Err(anyhow!("the game is already over. {outcome}")))
            };
            openings.push(read().map_err(|error| anyhow!("line {number}: {error}"))?.to_string());
        }
        ensure!(
            !openings.is_empty(),
            "line 1: found no opening: expected an SFEN or 'startpos moves …' on each line"
        );
        Ok(Self::Listed(openings))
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
        MoveGenerator::new(game.position(), rules).tactical(|_| is_calm = false);
        is_calm.then_some(())?;
    }
    Some(game)
}
