//! Random openings for testing engines, with scores in a chosen range.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use taishi_core::{Game, Move, Position, Rules};
use taishi_search::Limits;

use crate::notation::for_black;
use crate::{Engine, EnginePool, Error, Watch};

/// The most random moves that are tried at each ply.
const MOVES_TRIED: usize = 6;
/// The nodes of the quick search that scores each random move.
const NODES_TO_STEER: u64 = 300;
/// The search for openings gives up after this many consecutive attempts that miss the range or are duplicates.
const MAX_MISSES: usize = 300;

/// The settings for generating openings. The same settings always give the same openings, unless the limits include
/// a time.
#[derive(Clone, Debug)]
pub struct Openings {
    /// The seed for the random moves.
    pub seed: u64,
    /// The length of each opening.
    pub plies: usize,
    /// The positions to start from, which are used in turn. If the list is empty, the usual start position is used.
    pub starts: Arc<[Position]>,
    /// The range for Black's score at the end of an opening. With `starts`, the range is relative to the score of
    /// the opening's start.
    pub scores: RangeInclusive<i32>,
    /// The limits of the search that gives the final score.
    pub limits: Limits,
    /// The rules under which the openings are played.
    pub rules: Rules,
}

impl Openings {
    /// Scores that favour neither side.
    pub const EVEN: RangeInclusive<i32> = -40..=40;
    /// Scores at which Black wins about half of the games. Such openings give fewer pairs of games that are both
    /// drawn.
    pub const LEANING: RangeInclusive<i32> = 70..=130;

    /// Makes the default settings. The openings have 8 plies, or 16 if the scores favour one side, because few short
    /// openings give a lead.
    pub fn new(seed: u64, scores: RangeInclusive<i32>, limits: Limits) -> Self {
        let plies = if scores.contains(&0) { 8 } else { 16 };
        Self { seed, plies, starts: Arc::default(), scores, limits, rules: Rules::Standard }
    }

    /// Generates openings that end in distinct positions, for as long as new positions can be found.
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

    /// Plays one random opening, and returns it if its final score is within the range.
    fn try_one(
        &self,
        engine: &mut Engine,
        start: Option<Position>,
        mut rng: fastrand::Rng,
        watch: Watch<'_>,
    ) -> Option<Game> {
        let mut game = Game::new(start.unwrap_or(Position::start()), self.rules);
        // A start that the user gave may favour one side, so scores are measured relative to the start's score.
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

    /// Tries a few random moves, and returns the first whose score is within the range allowed at this ply. If no
    /// move qualifies, returns the move whose score is nearest to that range.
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

    /// Returns how far a score is from the range that is allowed at a ply.
    ///
    /// An opening starts at a score of 0, which may be outside the target range. So the range is widened to include
    /// `bound × ply / plies` for each bound, and narrows to the target by the last ply.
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
