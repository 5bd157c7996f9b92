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
mod players;
mod princes;
mod rating;
mod tally;
mod text;

use std::collections::{BTreeMap, HashMap, HashSet};

use taishi_core::{Color, Material, Position};
use taishi_record::{Handicap, Record, one_line};

use self::histogram::Histogram;
use self::players::Players;
use self::princes::{FirstPrinces, Princes};
pub use self::rating::{Pairing, Rating, RatingList, Unrated};
use self::tally::{Row, Tally, commonest_first};
pub use self::tally::{elo, score_interval};

/// Results by colour, player, reason, opening and ending; lengths; and princes.
pub struct Statistics {
    /// How many plies make an opening.
    opening_plies: usize,
    /// The fingerprints of the games so far.
    seen: HashSet<u64>,
    /// How many games have repeated an earlier one move for move.
    repeated_games: u64,
    /// How many finished games began with a handicap.
    handicap_games: u64,
    /// Black's results in all games.
    results: Tally,
    players: Players,
    /// Black's results, by the reason why the game ended.
    reasons: BTreeMap<String, Tally>,
    /// Games from the usual start, by the hash of the position that their opening reaches.
    openings: HashMap<u64, Opening>,
    /// Black's results in games that start elsewhere, by their handicap.
    other_starts: BTreeMap<String, Tally>,
    lengths: Histogram,
    princes: Princes,
    /// The games that reached each material of few pieces, such as `KRvKG`, for the side named first.
    endings: BTreeMap<String, Tally>,
}

/// The games that reach one position, in any order of moves.
struct Opening {
    /// The first order of moves that was seen to reach the position.
    name: String,
    /// Black's results.
    tally: Tally,
}

impl Statistics {
    /// Statistics of no games yet. A game's opening will be the position after `opening_plies` plies.
    pub fn new(opening_plies: usize) -> Self {
        Self {
            opening_plies,
            seen: HashSet::new(),
            repeated_games: 0,
            handicap_games: 0,
            results: Tally::default(),
            players: Players::default(),
            reasons: BTreeMap::new(),
            openings: HashMap::new(),
            other_starts: BTreeMap::new(),
            lengths: Histogram::default(),
            princes: Princes::default(),
            endings: BTreeMap::new(),
        }
    }

    /// Counts a game's main line, with the result that its record gives.
    pub fn add(&mut self, record: &Record) {
        // Records that have a result but no moves may be of different games, so they are no repeats.
        let is_repeat = !record.plies.is_empty() && !self.seen.insert(record.fingerprint());
        self.repeated_games += u64::from(is_repeat);
        let for_side = |side| Tally::of(record.ending.as_ref(), side, is_repeat);
        self.results += for_side(Color::Black);
        self.lengths.add(record.plies.len());
        self.players.add(&record.players, for_side);
        if record.ending.is_some() && Handicap::given_in(&record.start).is_some() {
            self.handicap_games += 1;
        }
        if let Some(ending) = &record.ending {
            let reason = if ending.reason.is_empty() { "not given" } else { &ending.reason };
            *self.reasons.entry(one_line(reason).to_lowercase()).or_default() +=
                for_side(Color::Black);
        }
        *self.opening_of(record) += for_side(Color::Black);

        // Only a capture or a promotion can make a prince or reach an ending.
        let mut first_princes = FirstPrinces::default();
        for (ply, position) in record.material_changes() {
            first_princes.look_at(&position, ply);
            if position.occupied().len() as usize <= Material::MAX_PIECES
                && let Some((material, first)) = Material::with_first_side(&position)
            {
                *self.endings.entry(material.to_string()).or_default() += for_side(first);
            }
        }
        self.princes.add(&first_princes, for_side);
    }

    /// The tally in the table of openings that a game belongs to, which is added if it is new.
    fn opening_of(&mut self, record: &Record) -> &mut Tally {
        if record.start.hash() != Position::start().hash() {
            let name = match Handicap::given_in(&record.start) {
                Some(handicap) => format!("handicap: {}", handicap.name()),
                None => "a set position".into(),
            };
            return self.other_starts.entry(name).or_default();
        }
        let plies = &record.plies[..record.plies.len().min(self.opening_plies)];
        let mut reached = record.start;
        for ply in plies {
            reached.play_unchecked(ply.mv);
        }
        let opening = self.openings.entry(reached.hash()).or_insert_with(|| {
            let moves: Vec<_> = plies.iter().map(|ply| ply.mv.to_string()).collect();
            let name = if moves.is_empty() { "no moves".into() } else { moves.join(" ") };
            Opening { name, tally: Tally::default() }
        });
        &mut opening.tally
    }

    fn opening_rows(&self) -> Vec<Row<'_>> {
        let from_the_start = self.openings.values().map(|opening| (&opening.name, &opening.tally));
        commonest_first(from_the_start.chain(&self.other_starts))
    }
}
