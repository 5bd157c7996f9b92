//! Random openings for testing engines, with scores in a chosen range.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use taishi_core::{Game, Move, Position, Rules};
use taishi_search::Limits;

use crate::notation::for_black;
use crate::{Engine, EnginePool, Error, Watch};

/// So many random moves are tried for each ply.
const MOVES_TRIED: usize = 6;
const NODES_TO_STEER: u64 = 300;
/// After so many openings in a row that miss the range or repeat, there are taken to be no more.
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

    /// The openings have 8 plies, or 16 if the scores favour one side: there are few short ways to a lead.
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
        let mut starts = self.starts.iter().copied().cycle();
        let mut tries = VecDeque::new();
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            for _ in 0..MAX_MISSES {
                while tries.len() < pool.backlog() {
                    let recipe = self.clone();
                    let start = starts.next();
                    let rng = seeds.fork();
                    tries.push_back(
                        pool.submit(move |engine, watch| recipe.try_one(engine, start, rng, watch)),
                    );
                }
                match tries.pop_front()?.wait() {
                    Ok(Some(game)) if seen.insert(game.position().hash()) => return Some(Ok(game)),
                    Ok(_) => {}
                    Err(error) => return Some(Err(error)),
                }
            }
            None
        })
    }

    /// Plays one opening, and gives it if it ends within the range of scores.
    fn try_one(
        &self,
        engine: &mut Engine,
        start: Option<Position>,
        mut rng: fastrand::Rng,
        watch: Watch<'_>,
    ) -> Option<Game> {
        let mut game = Game::new(start.unwrap_or(Position::start()), self.rules);
        // A start that the user gave may be uneven, so scores count from its own.
        let mut score_of_start = |limits: &Limits| match start {
            Some(_) => blacks_score(engine, &game, limits, Watch::default()),
            None => 0,
        };
        let steering_base = score_of_start(&Limits::nodes(NODES_TO_STEER));
        let base = score_of_start(&self.limits);
        for _ in 0..self.plies {
            let mv = self.steer(engine, &mut game, steering_base, &mut rng)?;
            game.play(mv).ok()?;
        }
        if game.outcome().is_some() || game.position().in_check() {
            return None;
        }
        let score = blacks_score(engine, &game, &self.limits, watch) - base;
        self.scores.contains(&score).then_some(game)
    }

    /// The first of a few random moves that keeps the score on course, or else the one that comes nearest.
    fn steer(
        &self,
        engine: &mut Engine,
        game: &mut Game,
        base: i32,
        rng: &mut fastrand::Rng,
    ) -> Option<Move> {
        let ply = game.moves().len() + 1;
        let mut moves = game.legal_moves();
        rng.shuffle(&mut moves);
        let mut nearest = None;
        for mv in moves.into_iter().take(MOVES_TRIED) {
            game.play(mv).ok()?;
            let score =
                blacks_score(engine, game, &Limits::nodes(NODES_TO_STEER), Watch::default());
            game.undo();
            let miss = self.distance_from_course(score - base, ply);
            if miss == 0 {
                return Some(mv);
            }
            if nearest.is_none_or(|(least_miss, _)| miss < least_miss) {
                nearest = Some((miss, mv));
            }
        }
        nearest.map(|(_, mv)| mv)
    }

    /// How far a score is from the range that is allowed at a ply. A range that leaves out the even scores is
    /// approached a little with each ply.
    fn distance_from_course(&self, score: i32, ply: usize) -> i64 {
        let so_far = |bound: i64| bound * ply as i64 / self.plies as i64;
        let low = i64::from(*self.scores.start());
        let high = i64::from(*self.scores.end());
        let score = i64::from(score);
        let nearest_allowed = score.clamp(low.min(so_far(low)), high.max(so_far(high)));
        (score - nearest_allowed).abs()
    }
}

fn blacks_score(engine: &mut Engine, game: &Game, limits: &Limits, watch: Watch<'_>) -> i32 {
    for_black(engine.analyse(game, limits, watch).score, game.position().side_to_move()).value()
}
