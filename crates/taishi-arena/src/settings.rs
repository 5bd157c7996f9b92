//! All that decides which games a match plays, and the schedule that follows from it.
//!
//! A *round* is the games that two engines play from one opening. It is a pair of games with the colours swapped,
//! or under `--no-swap` a single game. Shards and statistics both take rounds whole.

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
    /// Whether each opening is played once, with the pairing's first engine as Black, and not once with each colour.
    #[serde(default)]
    pub no_swap: bool,
    /// The number of games for each pairing. It is a whole number of rounds.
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
    /// Whether the pairing's first engine has White.
    pub(crate) is_swapped: bool,
}

impl Settings {
    /// The value for [`games`](Self::games), from the number that the user asked for, if any. It is rounded up to
    /// even if each opening is played with both colours.
    pub fn games_per_pairing(asked: Option<u64>, sprt: Option<Sprt>, no_swap: bool) -> u64 {
        let default = if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        let games = asked.unwrap_or(default);
        if no_swap { games } else { games.next_multiple_of(2) }
    }

    pub(crate) fn games_per_round(&self) -> u64 {
        if self.no_swap { 1 } else { 2 }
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

    /// The number of rounds in all the pairings and all the shards.
    fn total_rounds(&self) -> u64 {
        self.total_games() / self.games_per_round()
    }

    /// The fixture of a game, which is numbered from 0 over the whole match. The games of a round have consecutive
    /// numbers. Every pairing plays an opening before any plays the next.
    pub(crate) fn fixture(&self, game: u64) -> Fixture {
        let pairings = self.pairings();
        let round = game / self.games_per_round();
        let pairing = (round % pairings.len() as u64) as usize;
        let opening = round / pairings.len() as u64;
        let [first, second] = pairings[pairing];
        let is_swapped = !game.is_multiple_of(self.games_per_round());
        let engines = if is_swapped { [second, first] } else { [first, second] };
        Fixture { pairing, opening, engines, is_swapped }
    }

    /// The numbers of this shard's games. The rounds are dealt to the shards in turn, so a pair is never split.
    pub(crate) fn schedule(&self) -> impl Iterator<Item = u64> + use<> {
        let round_size = self.games_per_round();
        let first_round = u64::from(self.shard.index);
        let rounds = (first_round..self.total_rounds()).step_by(self.shard.count as usize);
        rounds.flat_map(move |round| round * round_size..(round + 1) * round_size)
    }

    /// A game's index in this shard's [schedule](Self::schedule).
    pub(crate) fn place_in_schedule(&self, game: u64) -> u64 {
        let round_size = self.games_per_round();
        let round = game / round_size;
        round_size * (round / u64::from(self.shard.count)) + game % round_size
    }

    /// The number of games that this shard plays.
    pub fn scheduled_games(&self) -> u64 {
        let first_round = u64::from(self.shard.index);
        let rounds_from_the_first = self.total_rounds().saturating_sub(first_round);
        self.games_per_round() * rounds_from_the_first.div_ceil(self.shard.count.into())
    }
}
