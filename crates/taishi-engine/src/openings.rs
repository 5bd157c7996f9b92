//! Random openings for testing engines, with scores in a chosen range.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;

use std::sync::Arc;

use taishi_core::{Game, Position, Rules};
use taishi_search::Limits;

use crate::notation::for_black;
use crate::{Engine, EnginePool, Error, Watch};

/// Each move is the first of so many random ones that keeps the score on course, or else the nearest.
const MOVES_TRIED: usize = 6;
const NODES_TO_STEER: u64 = 300;
/// After so many in a row that miss the range or repeat, there are taken to be no more.
const MAX_MISSES: usize = 300;

/// What makes a set of openings. The same one always gives the same set, if its limits are not on time.
#[derive(Clone, Debug)]
pub struct Openings {
    /// Decides the moves.
    pub seed: u64,
    /// The length of each.
    pub plies: usize,
    /// These are used in turn, or if there is none, the start position.
    pub starts: Arc<[Position]>,
    /// For Black, at the end. With `starts`, they count from the score of the start.
    pub scores: RangeInclusive<i32>,
    /// For the search that gives that score.
    pub limits: Limits,
    /// The preset.
    pub rules: Rules,
}

impl Openings {
    /// Scores that favour neither side.
    pub const EVEN: RangeInclusive<i32> = -40..=40;
    /// Scores at which Black wins about as often as not, so that fewer pairs of games are both drawn.
    pub const LEANING: RangeInclusive<i32> = 70..=130;

    /// Of 8 plies, or of 16 if the scores favour one side: there are few short ways to a lead.
    pub fn new(seed: u64, scores: RangeInclusive<i32>, limits: Limits) -> Self {
        let plies = if scores.contains(&0) { 8 } else { 16 };
        Self { seed, plies, starts: Arc::default(), scores, limits, rules: Rules::Standard }
    }

    /// Openings that end in distinct positions, for as long as new ones can be found.
    pub fn find<'a>(
        &'a self,
        pool: &'a EnginePool,
    ) -> impl Iterator<Item = Result<Game, Error>> + 'a {
        let mut seeds = fastrand::Rng::with_seed(self.seed).fork();
        let (mut tries, mut seen) = (VecDeque::new(), HashSet::new());
        let mut starts = self.starts.iter().copied().cycle();
        let mut next_try = move || {
            while tries.len() < pool.backlog() {
                let (recipe, start, rng) = (self.clone(), starts.next(), seeds.fork());
                tries.push_back(
                    pool.submit(move |engine, watch| recipe.try_one(engine, start, rng, watch)),
                );
            }
            let found = tries.pop_front()?.wait().transpose()?;
            let is_repeat = found.as_ref().is_ok_and(|game| !seen.insert(game.position().hash()));
            (!is_repeat).then_some(found)
        };
        std::iter::from_fn(move || (0..MAX_MISSES).find_map(|_| next_try()))
    }

    fn try_one(
        &self,
        engine: &mut Engine,
        start: Option<Position>,
        mut rng: fastrand::Rng,
        watch: Watch<'_>,
    ) -> Option<Game> {
        let (mut game, quick) = (
            Game::new(start.unwrap_or(Position::start()), self.rules),
            Limits::nodes(NODES_TO_STEER),
        );
        let [quick_base, base] = [&quick, &self.limits]
            .map(|limits| start.map_or(0, |_| score(engine, &game, limits, Watch::default())));
        for ply in 1..=self.plies {
            let (mut moves, mut nearest) = (game.legal_moves(), None);
            rng.shuffle(&mut moves);
            for mv in moves.into_iter().take(MOVES_TRIED) {
                game.play(mv).ok()?;
                let score = score(engine, &game, &quick, Watch::default()) - quick_base;
                game.undo();
                let miss = self.distance_from_course(score, ply);
                if nearest.is_none_or(|(least, _)| miss < least) {
                    nearest = Some((miss, mv));
                }
                if miss == 0 {
                    break;
                }
            }
            game.play(nearest?.1).ok()?;
        }
        let is_open = game.outcome().is_none() && !game.position().in_check();
        (is_open && self.scores.contains(&(score(engine, &game, &self.limits, watch) - base)))
            .then_some(game)
    }

    /// A range that leaves out the even scores is approached a little with each ply.
    fn distance_from_course(&self, score: i32, ply: usize) -> i64 {
        let [low, high, score] = [*self.scores.start(), *self.scores.end(), score].map(i64::from);
        let so_far = |bound: i64| bound * ply as i64 / self.plies as i64;
        (low.min(so_far(low)) - score).max(score - high.max(so_far(high))).max(0)
    }
}

fn score(engine: &mut Engine, game: &Game, limits: &Limits, watch: Watch<'_>) -> i32 {
    for_black(engine.analyse(game, limits, watch).score, game.position().side_to_move()).value()
}
