//! What a collection of games adds up to. Games are counted one at a time, and only a hash of each is kept.
//!
//! ```
//! use taishi_report::stats::Statistics;
//!
//! let mut statistics = Statistics::new(2);
//! for record in taishi_record::Reader::new("[Result \"1-0\"]\n\n1. c4 g6 1-0".as_bytes()).records() {
//!     statistics.add(&record?);
//! }
//! assert_eq!(statistics.to_json(10)["black_wins"], 1);
//! # Ok::<(), taishi_record::ReadError>(())
//! ```

mod histogram;
mod html;
mod json;
mod outline;
mod princes;
mod tally;
mod text;

use std::collections::{BTreeMap, HashMap, HashSet};

use taishi_core::{Color, Material, Position};

use self::histogram::Histogram;
use self::princes::Princes;
use self::tally::Tally;
pub use self::tally::{elo, score_interval};
use taishi_record::{Handicap, Record, one_line};

/// Results by colour, player, reason, opening and ending; lengths; and princes.
pub struct Statistics {
    opening_plies: usize,
    /// The fingerprints of the games so far.
    seen: HashSet<u64>,
    repeated_games: u64,
    /// For Black, as are the reasons and the openings.
    results: Tally,
    players: BTreeMap<String, Tally>,
    reasons: BTreeMap<String, Tally>,
    /// By the position reached, under the first order of moves that was seen to reach it.
    openings: HashMap<u64, (String, Tally)>,
    /// Games that start elsewhere, by their handicap.
    other_starts: BTreeMap<String, Tally>,
    handicaps: Vec<(u64, &'static str)>,
    lengths: Histogram,
    princes: Princes,
    endings: BTreeMap<String, Tally>,
}

impl Statistics {
    /// An opening is the position after so many plies.
    pub fn new(opening_plies: usize) -> Self {
        let start = |handicap: &Handicap| (handicap.position().hash(), handicap.name());
        Self {
            opening_plies,
            seen: HashSet::new(),
            repeated_games: 0,
            results: Tally::default(),
            players: BTreeMap::new(),
            reasons: BTreeMap::new(),
            openings: HashMap::new(),
            other_starts: BTreeMap::new(),
            handicaps: Handicap::USUAL.iter().map(start).collect(),
            lengths: Histogram::default(),
            princes: Princes::default(),
            endings: BTreeMap::new(),
        }
    }

    /// Counts a game's main line, with the result that its record gives.
    pub fn add(&mut self, record: &Record) {
        // A record of only a result shows no game to be the same as.
        let is_repeat = !record.plies.is_empty() && !self.seen.insert(record.fingerprint());
        self.repeated_games += u64::from(is_repeat);
        let for_side = |side| Tally::of(record.ending.as_ref(), side, is_repeat);
        self.results += for_side(Color::Black);
        self.lengths.add(record.plies.len());
        for (name, side) in record.players.iter().zip(Color::ALL) {
            if !name.trim().is_empty() {
                *self.players.entry(one_line(name).trim().into()).or_default() += for_side(side);
            }
        }
        if let Some(ending) = &record.ending {
            let reason = if ending.reason.is_empty() { "not given" } else { &ending.reason };
            *self.reasons.entry(one_line(reason).to_lowercase()).or_default() +=
                for_side(Color::Black);
        }
        *self.opening_of(record) += for_side(Color::Black);

        let mut crowned = [None; 2];
        for (ply, position) in record.material_changes() {
            princes::spot(&position, ply, &mut crowned);
            if position.occupied().len() as usize <= Material::MAX_PIECES
                && let Some((material, first)) = Material::with_first_side(&position)
            {
                *self.endings.entry(material.to_string()).or_default() += for_side(first);
            }
        }
        self.princes.add(crowned, for_side);
    }

    fn opening_of(&mut self, record: &Record) -> &mut Tally {
        if record.start.hash() != Position::start().hash() {
            let handicap = self.handicaps.iter().find(|(hash, _)| *hash == record.start.hash());
            let name =
                handicap.map_or("a set position".into(), |(_, name)| format!("handicap: {name}"));
            return self.other_starts.entry(name).or_default();
        }
        let moves = record.plies.iter().take(self.opening_plies).map(|ply| ply.mv);
        let reached = moves.clone().fold(record.start, |position, mv| position.after_unchecked(mv));
        let name = || {
            let names: Vec<_> = moves.map(|mv| mv.to_string()).collect();
            if names.is_empty() { "no moves".into() } else { names.join(" ") }
        };
        &mut self.openings.entry(reached.hash()).or_insert_with(|| (name(), Tally::default())).1
    }

    fn opening_rows(&self) -> Vec<Row<'_>> {
        let from_the_start = self.openings.values().map(|(name, tally)| (name, tally));
        commonest_first(from_the_start.chain(&self.other_starts))
    }
}

type Row<'a> = (&'a str, Tally);

fn commonest_first<'a>(rows: impl IntoIterator<Item = (&'a String, &'a Tally)>) -> Vec<Row<'a>> {
    let mut rows: Vec<_> = rows.into_iter().map(|(name, &tally)| (name.as_str(), tally)).collect();
    rows.sort_by_key(|&(name, tally)| (std::cmp::Reverse(tally.games()), name));
    rows
}
