//! The running totals of a match, and its summary.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::Serialize;
use taishi_core::Color;

use crate::referee::FAULTS;
use crate::stats::{Pentanomial, Rating};
use crate::{GameLine, Settings, Sprt};

/// One side's results.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Losses, draws and wins.
    games: [u64; 3],
    pairs: Pentanomial,
    distinct_pairs: u64,
}

impl Tally {
    fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    fn plus(self, other: Self) -> Self {
        Self {
            games: std::array::from_fn(|index| self.games[index] + other.games[index]),
            pairs: std::array::from_fn(|index| self.pairs[index] + other.pairs[index]),
            distinct_pairs: self.distinct_pairs + other.distinct_pairs,
        }
    }
}

pub struct Standings {
    settings: Settings,
    /// For the first engine of each pairing.
    tallies: Vec<Tally>,
    /// The half points and the hash of each game whose twin is still to come, by run and pair.
    unpaired: HashMap<(usize, u64), (usize, u64)>,
    /// The hashes of the games so far, and of the pairs.
    seen: HashSet<u64>,
    repeated_games: u64,
    reasons: BTreeMap<String, u64>,
    faults: BTreeMap<String, BTreeMap<String, u64>>,
    /// The first bound that the SPRT crossed. Games that were already in play cannot undo it.
    verdict: Option<bool>,
    /// A shard cannot: the test is on all the parts together.
    pub(crate) may_stop_early: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent: Option<String>,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    pentanomial: Pentanomial,
    #[serde(flatten)]
    rating: Rating,
}

#[derive(Serialize)]
struct SprtState {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    bounds: [f64; 2],
    /// `H0` or `H1`.
    accepted: Option<&'static str>,
}

/// It displays as text, and serialises as the output of `--json`.
#[derive(Serialize)]
pub struct Summary {
    version: u32,
    total_games: u64,
    planned_games: u64,
    /// Those whose moves are exactly an earlier game's.
    repeated_games: u64,
    /// The first engine against all the others.
    #[serde(flatten)]
    first: Row,
    sprt: Option<SprtState>,
    engines: Vec<Row>,
    pairings: Vec<Row>,
    reasons: BTreeMap<String, u64>,
    faults: BTreeMap<String, BTreeMap<String, u64>>,
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Standings {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            tallies: vec![Tally::default(); settings.pairings().len()],
            may_stop_early: settings.shard.1 == 1,
            settings,
            unpaired: HashMap::new(),
            seen: HashSet::new(),
            repeated_games: 0,
            reasons: BTreeMap::new(),
            faults: BTreeMap::new(),
            verdict: None,
        }
    }

    pub(crate) fn add(&mut self, game: &GameLine) {
        self.add_from_run(0, game);
    }

    /// Runs from other openings each number their games from 1.
    pub(crate) fn add_from_run(&mut self, run: usize, game: &GameLine) {
        let number = game.game - 1;
        let first_engine = Color::ALL[(number % 2) as usize];
        let half_points =
            game.winning_color().map_or(1, |winner| 2 * usize::from(winner == first_engine));
        let (pairing, moves) =
            (self.settings.fixture(number).pairing, hash((&game.sfen, &game.moves)));
        self.repeated_games += u64::from(!self.seen.insert(moves));
        let tally = &mut self.tallies[pairing];
        tally.games[half_points] += 1;
        if let Some((twin, twins_moves)) = self.unpaired.remove(&(run, number / 2)) {
            let mut both = [moves, twins_moves];
            both.rotate_left(first_engine.index());
            tally.distinct_pairs += u64::from(self.seen.insert(hash((pairing, both))));
            tally.pairs[half_points + twin] += 1;
            if self.may_stop_early && self.verdict.is_none() {
                self.verdict = self.settings.sprt.and_then(|sprt| sprt.verdict(tally.pairs));
            }
        } else {
            self.unpaired.insert((run, number / 2), (half_points, moves));
        }
        *self.reasons.entry(game.reason.clone()).or_default() += 1;
        if FAULTS.contains(&game.reason.as_str()) {
            let loser =
                if game.winning_color() == Some(Color::Black) { &game.white } else { &game.black };
            *self
                .faults
                .entry(loser.clone())
                .or_default()
                .entry(game.reason.clone())
                .or_default() += 1;
        }
    }

    pub fn games(&self) -> u64 {
        self.tallies.iter().flat_map(|tally| tally.games).sum()
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.verdict.is_some()
    }

    fn row(&self, engine: usize, opponent: Option<usize>, tally: Tally) -> Row {
        let name = |engine: usize| self.settings.engines[engine].name.clone();
        let ([losses, draws, wins], games) = (tally.games, tally.games.iter().sum());
        let score = (2 * wins + draws) as f64 / (2 * games) as f64;
        Row {
            name: name(engine),
            opponent: opponent.map(name),
            games,
            wins,
            draws,
            losses,
            score,
            pentanomial: tally.pairs,
            rating: Rating::of(tally.pairs, tally.distinct_pairs),
        }
    }

    pub fn summary(&self) -> Summary {
        let pairings = self.settings.pairings();
        let overall = |engine| {
            let involved =
                pairings.iter().zip(&self.tallies).filter(|(pairing, _)| pairing.contains(&engine));
            let sides = involved.map(
                |(pairing, &tally)| if pairing[0] == engine { tally } else { tally.reversed() },
            );
            self.row(engine, None, sides.fold(Tally::default(), Tally::plus))
        };
        let sprt = self.settings.sprt.map(|test| {
            let pairs = self.tallies[0].pairs;
            let verdict =
                self.verdict.or_else(|| test.verdict(pairs).filter(|_| self.settings.shard.1 == 1));
            SprtState {
                test,
                llr: test.llr(pairs),
                bounds: test.bounds(),
                accepted: verdict.map(|h1| if h1 { "H1" } else { "H0" }),
            }
        });
        Summary {
            version: GameLine::VERSION,
            total_games: self.games(),
            planned_games: self.settings.scheduled_games().max(self.games()),
            repeated_games: self.repeated_games,
            first: overall(0),
            sprt,
            engines: (0..self.settings.engines.len()).map(overall).collect(),
            pairings: pairings
                .iter()
                .zip(&self.tallies)
                .map(|(&[one, other], &tally)| self.row(one, Some(other), tally))
                .collect(),
            reasons: self.reasons.clone(),
            faults: self.faults.clone(),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, wins, draws, losses, rating, .. } = self;
        let opponent =
            self.opponent.as_ref().map(|opponent| format!(" vs {opponent}")).unwrap_or_default();
        write!(
            f,
            "{name}{opponent}: +{wins} ={draws} -{losses}, {:.1}%, Elo {rating}",
            100.0 * self.score.max(0.0)
        )
    }
}

impl Summary {
    /// The first engine's score on one line.
    pub fn headline(&self) -> String {
        let llr = self.sprt.as_ref().map(|sprt| format!(", LLR {:.2}", sprt.llr));
        format!("{}{}", self.first, llr.unwrap_or_default())
    }
}

fn counts(counts: &BTreeMap<String, u64>) -> String {
    counts.iter().map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} of {} games. Elo is given with its 95% interval, from game pairs.",
            self.total_games, self.planned_games
        )?;
        for row in &self.pairings {
            writeln!(f, "{row}\n  pairs by points (0, ½, 1, 1½, 2): {:?}", row.pentanomial)?;
        }
        if self.engines.len() > 2 {
            let mut ranking: Vec<_> = self.engines.iter().collect();
            ranking.sort_by(|one, other| other.score.total_cmp(&one.score));
            ranking.iter().zip(1..).try_for_each(|(row, place)| writeln!(f, "{place}. {row}"))?;
        }
        if let Some(SprtState { test, llr, bounds: [lower, upper], accepted }) = &self.sprt {
            let verdict = accepted.map_or("undecided".into(), |name| format!("{name} accepted"));
            writeln!(
                f,
                "SPRT [{}, {}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
                test.elo0, test.elo1
            )?;
        }
        if self.repeated_games > 0 {
            let count = self.repeated_games;
            writeln!(
                f,
                "Games that repeat an earlier one exactly: {count}. A repeated pair does not narrow the interval."
            )?;
        }
        write!(f, "Endings: {}", counts(&self.reasons))?;
        self.faults
            .iter()
            .try_for_each(|(name, faults)| write!(f, "\nFaults of {name}: {}", counts(faults)))
    }
}
