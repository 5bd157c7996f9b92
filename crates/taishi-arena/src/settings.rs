//! All that decides which games a match plays, and the schedule that follows from it.

use serde::{Deserialize, Serialize};
use taishi_pool::Shard;

use crate::{DrawRule, EngineSpec, ResignRule, Sprt};

const DEFAULT_GAMES: u64 = 100;
/// An SPRT is meant to end the match by itself, long before this.
const DEFAULT_SPRT_GAMES: u64 = 100_000;

/// The settings of a match, as `match.json` stores them. Two matches are the same if these serialise alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The engines, in the order in which the user gave them.
    pub engines: Vec<EngineSpec>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    /// The number of games for each pairing. It is an even number.
    pub games: u64,
    /// The name of the rule preset.
    pub rules: String,
    /// A game is drawn at this many plies, unless this is 0.
    pub max_plies: u32,
    /// The [fingerprint](crate::Openings::fingerprint) of the openings.
    pub openings: String,
    /// The rule for adjudicating draws, if there is one.
    pub draw: Option<DrawRule>,
    /// The rule for adjudicating losses, if there is one.
    pub resign: Option<ResignRule>,
    /// The sequential probability ratio test that may end the match early, if there is one.
    pub sprt: Option<Sprt>,
    /// The part of the match that is played here.
    #[serde(with = "stored_shard")]
    pub shard: Shard,
}

/// A shard is stored as `[number, count]`, with its number from 1 as the user writes it.
mod stored_shard {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use taishi_pool::Shard;

    #[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub(super) fn serialize<S: Serializer>(
        shard: &Shard,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        [shard.index + 1, shard.count].serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Shard, D::Error> {
        let [number, count] = <[u32; 2]>::deserialize(deserializer)?;
        // The number 0 wraps to an index beyond any count, so the file's reader refuses it as it
        // does any other shard that is not valid.
        Ok(Shard { index: number.wrapping_sub(1), count })
    }
}

/// Who plays a game, and from which opening.
pub(crate) struct Fixture {
    /// An index into [`Settings::pairings`].
    pub(crate) pairing: usize,
    /// The index of the opening.
    pub(crate) opening: u64,
    /// The indices of the engines, by colour.
    pub(crate) engines: [usize; 2],
}

impl Settings {
    /// The value for [`games`](Self::games), from the number that the user asked for, if any. It is rounded up to
    /// even, because each opening is played with both colours.
    pub fn games_per_pairing(asked: Option<u64>, sprt: Option<Sprt>) -> u64 {
        let default = if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        asked.unwrap_or(default).next_multiple_of(2)
    }

    /// The indices of each two engines that meet.
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let challengers = if self.gauntlet { 1 } else { count };
        let mut pairings = Vec::new();
        for first in 0..challengers {
            for second in first + 1..count {
                pairings.push([first, second]);
            }
        }
        pairings
    }

    /// The most cores that one game keeps busy: the mover's threads, and those of an opponent that ponders.
    pub(crate) fn cores_for_a_game(&self) -> usize {
        let busy_cores = |mover: usize, opponent: usize| {
            let opponent = &self.engines[opponent];
            let pondering_threads = if opponent.ponder { opponent.threads() } else { 0 };
            self.engines[mover].threads().saturating_add(pondering_threads)
        };
        self.pairings()
            .into_iter()
            .map(|[first, second]| busy_cores(first, second).max(busy_cores(second, first)))
            .max()
            .unwrap_or(1)
    }

    /// The number of games in all the pairings and all the shards.
    pub(crate) fn total_games(&self) -> u64 {
        self.games.saturating_mul(self.pairings().len() as u64)
    }

    /// The fixture of a game, which is numbered from 0 over the whole match. Games 2n and 2n + 1 are a pair, with
    /// the same opening and the colours swapped. Every pairing plays an opening before any plays the next.
    pub(crate) fn fixture(&self, game: u64) -> Fixture {
        let pairings = self.pairings();
        let pair = game / 2;
        let pairing = (pair % pairings.len() as u64) as usize;
        let opening = pair / pairings.len() as u64;
        let [first, second] = pairings[pairing];
        let engines = if game.is_multiple_of(2) { [first, second] } else { [second, first] };
        Fixture { pairing, opening, engines }
    }

    /// The numbers of this shard's games. The pairs are dealt to the shards in turn, so a pair is never split.
    pub(crate) fn schedule(&self) -> impl Iterator<Item = u64> + use<> {
        let first_pair = u64::from(self.shard.index);
        let pairs = (first_pair..self.total_games() / 2).step_by(self.shard.count as usize);
        pairs.flat_map(|pair| [2 * pair, 2 * pair + 1])
    }

    /// A game's index in this shard's [schedule](Self::schedule).
    pub(crate) fn place_in_schedule(&self, game: u64) -> u64 {
        let pair = game / 2;
        2 * (pair / u64::from(self.shard.count)) + game % 2
    }

    /// The number of games that this shard plays.
    pub fn scheduled_games(&self) -> u64 {
        let first_pair = u64::from(self.shard.index);
        let pairs_from_the_first = (self.total_games() / 2).saturating_sub(first_pair);
        2 * pairs_from_the_first.div_ceil(self.shard.count.into())
    }
}
