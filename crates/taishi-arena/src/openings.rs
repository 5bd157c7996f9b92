//! Where the games of each round start.

use fastrand::Rng;
use taishi_core::{AttackMaps, Game, MoveGenerator, Position, Rules};
use taishi_record::{Handicap, Record};

use crate::error::{Error, Result};

/// The length of a random opening.
const RANDOM_PLIES: usize = 8;
/// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads neighbouring numbers over all 64 bits.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// What is wrong with playing a handicap with both colours, and the way out.
pub(crate) const SWAPPED_HANDICAPS: &str = "Each engine gives the pieces in turn, so the Elo is not that of a match \
    at that handicap. With --no-swap, the second engine always gives them";

/// An opening from the user's file, checked for a match.
pub struct Opening {
    /// The opening's position and moves, in USI's form.
    pub line: String,
    /// A warning about the opening for the user, if there is one.
    pub note: Option<String>,
}

impl Opening {
    /// Checks that a record's moves are legal under the match's `rules`, and that the game is not over.
    ///
    /// `asked_rules` is the preset that the user named, if any. The match may have chosen another
    /// rule preset to suit an engine. If the game is over only under that preset, the user has made
    /// no mistake, so the opening gets a warning and is accepted.
    pub fn from_record(
        record: &Record,
        rules: Rules,
        asked_rules: Option<Rules>,
        max_plies: u32,
    ) -> Result<Self> {
        let game = replay(record, rules, max_plies)?;
        let mut note = None;
        if let Some(outcome) = game.outcome() {
            let as_asked = replay(record, asked_rules.unwrap_or_default(), max_plies)?;
            if as_asked.outcome().is_some() {
                return Err(Error::Invalid(format!("the game is already over. {outcome}")));
            }
            note = Some(format!("under this preset the game is over at once. {outcome}"));
        }
        Ok(Self { line: game.to_string(), note })
    }
}

fn replay(record: &Record, rules: Rules, max_plies: u32) -> Result<Game> {
    let mut game = Game::new(record.start, rules);
    game.set_max_plies(max_plies);
    for ply in &record.plies {
        game.play(ply.mv).map_err(Error::invalid)?;
    }
    Ok(game)
}

/// The openings of a match.
pub enum Openings {
    /// Lines in USI's form, used in order and then again from the top.
    Listed(Vec<String>),
    /// A few random quiet moves from the start position.
    Random {
        /// The seed from which all the openings are derived.
        seed: u64,
    },
}

impl Openings {
    /// A text that identifies this set of openings. It does not depend on the path or the format of
    /// the file that they came from.
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Listed(lines) => {
                let checksum = crc32fast::hash(lines.join("\n").as_bytes());
                format!("{} openings with checksum {checksum:08x}", lines.len())
            }
            Self::Random { seed } => format!("random with seed {seed}"),
        }
    }

    /// Whether any of the openings starts from a handicap.
    pub(crate) fn has_a_handicap(&self) -> bool {
        let Self::Listed(lines) = self else { return false };
        let mut games = lines.iter().filter_map(|line| line.parse::<Game>().ok());
        games.any(|game| Handicap::given_in(game.start()).is_some())
    }

    /// The game as it stands after the opening with this index.
    pub(crate) fn get(&self, index: u64, rules: Rules) -> Result<Game> {
        match self {
            Self::Listed(lines) => {
                let line = &lines[(index % lines.len() as u64) as usize];
                Game::from_usi(line, rules).map_err(Error::invalid)
            }
            Self::Random { seed } => Ok(random_opening(*seed, index, rules)),
        }
    }
}

/// Each index has its own random numbers, so an opening does not depend on which others have been played.
fn random_opening(seed: u64, index: u64, rules: Rules) -> Game {
    let own_seed = Rng::with_seed(seed).u64(..) ^ index.wrapping_mul(GOLDEN_GAMMA);
    let mut rng = Rng::with_seed(own_seed).fork();
    loop {
        if let Some(game) = try_quiet_opening(&mut rng, rules) {
            return game;
        }
    }
}

/// Plays a few random moves, and gives up if they let either side capture or promote on the way.
/// Such an opening is roughly balanced, and needs no search to show it.
fn try_quiet_opening(rng: &mut Rng, rules: Rules) -> Option<Game> {
    let mut game = Game::default();
    game.set_rules(rules);
    for _ in 0..RANDOM_PLIES {
        let mv = rng.choice(game.legal_moves())?;
        game.play(mv).ok()?;
        if has_tactical_move(game.position(), rules) {
            return None;
        }
    }
    Some(game)
}

fn has_tactical_move(position: &Position, rules: Rules) -> bool {
    let mut found = false;
    MoveGenerator::new(position, rules).tactical(&AttackMaps::of(position), |_| found = true);
    found
}
