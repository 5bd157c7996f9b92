//! All that decides which games a match plays, as stored in `match.json`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{DrawRule, EngineSpec, ResignRule, Sprt};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub engines: Vec<EngineSpec>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    /// For each pairing. It is even.
    pub games: u64,
    pub rules: String,
    pub max_plies: u32,
    pub openings: String,
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
    pub sprt: Option<Sprt>,
    /// The part played here, from 1, and the number of parts.
    pub shard: (u64, u64),
}

/// Who plays a game, and from where.
pub(crate) struct Fixture {
    pub(crate) pairing: usize,
    pub(crate) opening: u64,
    /// The engines, by colour.
    pub(crate) engines: [usize; 2],
}

impl Settings {
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// The most that one game keeps busy: the mover's threads, and those of an opponent that ponders.
    pub(crate) fn cores_for_a_game(&self) -> usize {
        let turns =
            self.pairings().into_iter().flat_map(|[one, other]| [[one, other], [other, one]]);
        let busy = turns.map(|turn| {
            let [mover, opponent] = turn.map(|engine| &self.engines[engine]);
            mover.threads().saturating_add(if opponent.ponder { opponent.threads() } else { 0 })
        });
        busy.max().unwrap_or(1)
    }

    pub(crate) fn total_games(&self) -> u64 {
        self.games.saturating_mul(self.pairings().len() as u64)
    }

    /// Games are numbered from 0 over the whole match. Each even one is paired with the next.
    pub(crate) fn fixture(&self, game: u64) -> Fixture {
        let pairings = self.pairings();
        let (pairing, opening) =
            ((game / 2 % pairings.len() as u64) as usize, game / 2 / pairings.len() as u64);
        let mut engines = pairings[pairing];
        engines.rotate_left((game % 2) as usize);
        Fixture { pairing, opening, engines }
    }

    /// This shard's games. A pair is never split.
    pub(crate) fn schedule(&self) -> impl Iterator<Item = u64> + use<> {
        let pairs = (self.shard.0 - 1..self.total_games() / 2).step_by(self.shard.1 as usize);
        pairs.flat_map(|pair| [2 * pair, 2 * pair + 1])
    }

    /// A game's place in this shard's schedule.
    pub(crate) fn place(&self, game: u64) -> u64 {
        2 * (game / 2 / self.shard.1) + game % 2
    }

    pub fn scheduled_games(&self) -> u64 {
        2 * (self.total_games() / 2).saturating_sub(self.shard.0 - 1).div_ceil(self.shard.1)
    }

    /// Names each setting that differs from an `earlier` one.
    pub(crate) fn differences(&self, earlier: &Self) -> Vec<String> {
        let [now, earlier] =
            [self, earlier].map(|settings| serde_json::to_value(settings).unwrap_or_default());
        let mut found = Vec::new();
        compare("", &now, &earlier, &mut found);
        found
    }
}

fn compare(path: &str, now: &Value, earlier: &Value, found: &mut Vec<String>) {
    match (now, earlier) {
        _ if now == earlier => {}
        (Value::Object(keys), Value::Object(earlier_keys)) => {
            for key in keys.keys().chain(earlier_keys.keys().filter(|key| !keys.contains_key(*key)))
            {
                compare(format!("{path} {key}").trim(), &now[key], &earlier[key], found);
            }
        }
        (Value::Array(list), Value::Array(earlier_list)) if path == "engines" => {
            compare("the number of engines", &list.len().into(), &earlier_list.len().into(), found);
            for (index, (now, earlier)) in list.iter().zip(earlier_list).enumerate() {
                compare(&format!("engine {}", index + 1), now, earlier, found);
            }
        }
        _ => found.push(format!("{path} was {earlier} and is now {now}").replace("null", "unset")),
    }
}
