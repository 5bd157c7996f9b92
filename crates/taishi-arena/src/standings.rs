//! The running totals of a match.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use taishi_core::Color;
use taishi_record::Handicap;
use taishi_report::stats::{Pairing, RatingList};

use crate::player::Fault;
use crate::settings::Fixture;
use crate::stats::{Difference, Hypothesis, Pentanomial, mean_and_variance};
use crate::summary::{EngineRow, Row, SprtState, Summary};
use crate::{GameLine, Settings};

/// One side's results.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Losses, draws and wins.
    games: [u64; 3],
    rounds: Pentanomial,
    /// The rounds that are no exact repeat of an earlier one.
    distinct_rounds: Pentanomial,
}

impl Tally {
    /// The number of rounds that count as evidence.
    fn samples(self) -> u64 {
        self.distinct_rounds.iter().sum()
    }

    fn game_count(self) -> u64 {
        self.games.iter().sum()
    }

    /// The share of the points, which is NaN before the first game.
    fn score(self) -> f64 {
        let [_, draws, wins] = self.games;
        (2 * wins + draws) as f64 / (2 * self.game_count()) as f64
    }

    /// These results as the rating list takes them, if there are any. Every game counts in the score, but only
    /// whole and distinct rounds narrow an interval.
    fn to_pairing(self, players: [usize; 2]) -> Option<Pairing> {
        let (_, variance) = mean_and_variance(self.rounds.map(|count| count as f64));
        (self.game_count() > 0).then(|| Pairing {
            players,
            games: self.game_count(),
            score: self.score(),
            variance: if self.samples() == 0 { 0.0 } else { variance },
            samples: self.samples().max(1),
        })
    }

    /// The same results from the opponent's side.
    fn reversed(mut self) -> Self {
        self.games.reverse();
        self.rounds.reverse();
        self.distinct_rounds.reverse();
        self
    }

    fn plus(self, other: Self) -> Self {
        Self {
            games: std::array::from_fn(|index| self.games[index] + other.games[index]),
            rounds: std::array::from_fn(|index| self.rounds[index] + other.rounds[index]),
            distinct_rounds: std::array::from_fn(|index| {
                self.distinct_rounds[index] + other.distinct_rounds[index]
            }),
        }
    }
}

/// What the statistics need of one game.
#[derive(Clone, Copy)]
struct Played {
    /// What the pairing's first engine scored: 0, 1 or 2.
    half_points: usize,
    moves_hash: u64,
}

/// The results of a match so far.
pub struct Standings {
    settings: Settings,
    /// The results of each pairing, from its first engine's side.
    tallies: Vec<Tally>,
    /// The pairing of the game that was added last.
    latest_pairing: usize,
    /// Each game whose twin, with the colours swapped, is still to come. The key is its run and its pair.
    unpaired: HashMap<(usize, u64), Played>,
    /// For the hash of each game's moves, the number of the first game that had them.
    originals: HashMap<u64, u64>,
    /// The hashes of the rounds so far.
    seen_rounds: HashSet<u64>,
    /// How many of the latest rounds, without a break, have each repeated an earlier one.
    pub(crate) copied_rounds_in_a_row: u64,
    repeated_games: u64,
    handicap_games: u64,
    /// How many games ended for each reason.
    reasons: BTreeMap<String, u64>,
    /// For each engine, how many games it lost by misbehaving, for each reason.
    faults: BTreeMap<String, BTreeMap<String, u64>>,
    /// The first bound that the SPRT crossed. Games that were already in play cannot undo it.
    verdict: Option<Hypothesis>,
    /// Whether the SPRT may end the match. In a shard it may not, as the test is on all the parts together.
    pub(crate) may_stop_early: bool,
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn moves_hash(game: &GameLine) -> u64 {
    hash((&game.sfen, &game.moves))
}

impl Standings {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            tallies: vec![Tally::default(); settings.pairings().len()],
            may_stop_early: settings.shard.is_whole(),
            settings,
            latest_pairing: 0,
            unpaired: HashMap::new(),
            originals: HashMap::new(),
            seen_rounds: HashSet::new(),
            copied_rounds_in_a_row: 0,
            repeated_games: 0,
            handicap_games: 0,
            reasons: BTreeMap::new(),
            faults: BTreeMap::new(),
            verdict: None,
        }
    }

    pub(crate) fn add(&mut self, game: &GameLine) {
        self.add_from_run(0, game);
    }

    /// Adds a game of one `run`. Merged runs each number their games from 1, so the run is needed
    /// to find the other game of the pair.
    pub(crate) fn add_from_run(&mut self, run: usize, game: &GameLine) {
        let number = game.game - 1;
        let Fixture { pairing, is_swapped, .. } = self.settings.fixture(number);
        let first_engines_color = if is_swapped { Color::White } else { Color::Black };
        let half_points = match game.winning_color() {
            Some(winner) if winner == first_engines_color => 2,
            Some(_) => 0,
            None => 1,
        };
        let this = Played { half_points, moves_hash: moves_hash(game) };
        self.tallies[pairing].games[half_points] += 1;
        self.latest_pairing = pairing;
        match self.originals.entry(this.moves_hash) {
            Entry::Occupied(_) => self.repeated_games += 1,
            Entry::Vacant(place) => {
                place.insert(game.game);
            }
        }
        if game.sfen.parse().is_ok_and(|start| Handicap::given_in(&start).is_some()) {
            self.handicap_games += 1;
        }

        let pair = (run, number / 2);
        match self.unpaired.remove(&pair) {
            Some(twin) if is_swapped => self.add_round(pairing, &[twin, this]),
            Some(twin) => self.add_round(pairing, &[this, twin]),
            None if self.settings.no_swap => self.add_round(pairing, &[this]),
            None => {
                self.unpaired.insert(pair, this);
            }
        }
        self.count_ending(game);
    }

    /// Counts the games of one round, in the order of their numbers.
    fn add_round(&mut self, pairing: usize, games: &[Played]) {
        let half_points: usize = games.iter().map(|game| game.half_points).sum();
        let quarters_of_the_points = 2 * half_points / games.len();
        let moves_hashes: Vec<_> = games.iter().map(|game| game.moves_hash).collect();
        let tally = &mut self.tallies[pairing];
        tally.rounds[quarters_of_the_points] += 1;
        if self.seen_rounds.insert(hash((pairing, moves_hashes))) {
            tally.distinct_rounds[quarters_of_the_points] += 1;
            self.copied_rounds_in_a_row = 0;
        } else {
            self.copied_rounds_in_a_row += 1;
        }
        if self.may_stop_early && self.verdict.is_none() {
            self.verdict = self
                .settings
                .sprt
                .and_then(|sprt| sprt.verdict(tally.distinct_rounds, games.len() as u64));
        }
    }

    fn count_ending(&mut self, game: &GameLine) {
        *self.reasons.entry(game.reason.clone()).or_default() += 1;
        if Fault::is_misbehaviour(&game.reason) {
            let loser =
                if game.winning_color() == Some(Color::Black) { &game.white } else { &game.black };
            let losers_faults = self.faults.entry(loser.clone()).or_default();
            *losers_faults.entry(game.reason.clone()).or_default() += 1;
        }
    }

    /// The number of the first game so far that has the same start and the same moves as this one.
    pub(crate) fn original_of(&self, game: &GameLine) -> Option<u64> {
        self.originals.get(&moves_hash(game)).copied()
    }

    /// The number of games so far, in all pairings.
    pub fn games(&self) -> u64 {
        self.tallies.iter().flat_map(|tally| tally.games).sum()
    }

    /// The number of whole rounds so far, in all pairings.
    pub(crate) fn rounds(&self) -> u64 {
        self.tallies.iter().flat_map(|tally| tally.rounds).sum()
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    fn row(&self, engine: usize, opponent: Option<usize>, tally: Tally) -> Row {
        let name = |engine: usize| self.settings.engines[engine].name.clone();
        let [losses, draws, wins] = tally.games;
        Row {
            name: name(engine),
            opponent: opponent.map(name),
            games: tally.game_count(),
            wins,
            draws,
            losses,
            score: tally.score(),
            pentanomial: (!self.settings.no_swap).then_some(tally.rounds),
            difference: Difference::of(tally.score(), tally.rounds, tally.samples()),
        }
    }

    /// An engine's results against all its opponents.
    fn overall_row(&self, engine: usize) -> Row {
        let mut total = Tally::default();
        for ([first, second], &tally) in self.settings.pairings().into_iter().zip(&self.tallies) {
            if engine == first {
                total = total.plus(tally);
            } else if engine == second {
                total = total.plus(tally.reversed());
            }
        }
        self.row(engine, None, total)
    }

    fn sprt_state(&self) -> Option<SprtState> {
        let test = self.settings.sprt?;
        let rounds = self.tallies[0].distinct_rounds;
        let round_size = self.settings.games_per_round();
        let mut accepted = self.verdict;
        // Pooled parts are judged once, on all their games. A single shard is never judged.
        if accepted.is_none() && self.settings.shard.is_whole() {
            accepted = test.verdict(rounds, round_size);
        }
        Some(SprtState { test, llr: test.llr(rounds, round_size), bounds: test.bounds(), accepted })
    }

    fn ratings(&self) -> RatingList {
        let tallies = self.settings.pairings().into_iter().zip(&self.tallies);
        let results: Vec<_> =
            tallies.filter_map(|(engines, tally)| tally.to_pairing(engines)).collect();
        RatingList::fit(self.settings.engines.len(), &results)
    }

    /// The score of the latest game's pairing, on one line. An Elo against several opponents together would mean
    /// nothing, and ratings are too slow to fit after every game.
    pub fn headline(&self) -> String {
        let llr = self.sprt_state().map(|sprt| format!(", LLR {:.2}", sprt.llr));
        let [first, second] = self.settings.pairings()[self.latest_pairing];
        let opponent = (self.settings.engines.len() > 2).then_some(second);
        let row = self.row(first, opponent, self.tallies[self.latest_pairing]);
        format!("{row}{}", llr.unwrap_or_default())
    }

    /// The results so far, with their ratings and the state of the SPRT.
    pub fn summary(&self) -> Summary {
        let pairings = self.settings.pairings();
        let ratings = self.ratings();
        Summary {
            version: GameLine::VERSION,
            total_games: self.games(),
            planned_games: self.settings.scheduled_games().max(self.games()),
            repeated_games: self.repeated_games,
            handicap_games: self.handicap_games,
            no_swap: self.settings.no_swap,
            first: self.overall_row(0),
            sprt: self.sprt_state(),
            engines: (0..self.settings.engines.len())
                .map(|engine| EngineRow::new(self.overall_row(engine), ratings.rating(engine)))
                .collect(),
            pairings: pairings
                .iter()
                .zip(&self.tallies)
                .map(|(&[one, other], &tally)| self.row(one, Some(other), tally))
                .collect(),
            reasons: self.reasons.clone(),
            faults: self.faults.clone(),
            ratings,
        }
    }
}
