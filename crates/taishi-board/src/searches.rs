//! Searches for the page. Each answers with a series of updates.

use std::time::Duration;

use serde::Deserialize;
use taishi_engine::{
    Clock, Engine, Game, Inquiry, Knowledge, Limits, MateLimits, Options, Problem, Progress,
    Report, Review, Skill, Threat, Watch, hash_size,
};
use taishi_record::Record;

use super::positions::GameRequest;
use super::updates::Update;
use crate::Error;

const MOVE_TIME: Duration = Duration::from_secs(1);
const MAX_MOVE_TIME: Duration = Duration::from_secs(30);
const OVERHEAD_MILLISECONDS: u64 = 400;
const MAX_ANALYSIS_TIME: Duration = Duration::from_secs(300);
const THREAT_NODES: u64 = 200_000;
const MATE_TIME: Duration = Duration::from_secs(10);
const MAX_LINES: usize = 5;
/// Each thread takes some 12 MB, and more in a solved ending.
const MAX_REVIEW_THREADS: usize = 4;
const MAX_REVIEW_PLIES: usize = 1_000;

/// A request for a move or for analysis.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct SearchRequest {
    /// The game so far.
    #[serde(flatten)]
    pub game: GameRequest,
    /// For a move: the level, if not full strength.
    pub skill: Option<i64>,
    /// For analysis: how many lines.
    pub lines: Option<usize>,
    /// For a move: the mover's remaining time, increment and byoyomi, in milliseconds.
    pub clock: Option<[u64; 3]>,
    /// The only first moves to choose from, as in USI.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub moves: Vec<String>,
}

#[derive(Clone, Debug)]
enum Goal {
    Move(Skill),
    Analysis,
    Threat,
    Mate,
    Review,
}

impl SearchRequest {
    /// The request's game, and the `limits` with its first moves added.
    fn read(&self, mut limits: Limits) -> Result<(Game, Limits), Error> {
        let game = self.game.game()?;
        for text in &self.moves {
            limits.moves.push(text.parse()?);
        }
        limits.check_moves(&game)?;
        Ok((game, limits))
    }
}

/// A request that has been checked, and is ready to run.
#[derive(Clone, Debug)]
pub struct Search {
    game: Game,
    limits: Limits,
    goal: Goal,
}

impl Search {
    /// For a move to play, which at full strength may be the book's. Its one update has the chosen line.
    pub(super) fn choose_move(request: &SearchRequest) -> Result<Self, Error> {
        let clock = request.clock.map(|times| {
            let [remaining, increment, byoyomi] = times.map(Duration::from_millis);
            Clock { increment, byoyomi, ..Clock::new(remaining) }
        });
        let time = if clock.is_some() { MAX_MOVE_TIME } else { MOVE_TIME };
        let goal = Goal::Move(request.skill.map_or(Skill::MAX, Skill::new));
        let (game, limits) =
            request.read(Limits { movetime: Some(time), clock, ..Limits::default() })?;
        Ok(Self { game, limits, goal })
    }

    /// For live analysis, with an update for each depth.
    pub(super) fn analyse(request: &SearchRequest) -> Result<Self, Error> {
        let lines = request.lines.unwrap_or(1).min(MAX_LINES);
        let (game, limits) = request.read(Limits {
            movetime: Some(MAX_ANALYSIS_TIME),
            lines,
            ..Limits::default()
        })?;
        Ok(Self { game, limits, goal: Goal::Analysis })
    }

    /// For what the opponent would do if it were their move. Its one update has no line in check.
    pub(super) fn threat(request: &GameRequest) -> Result<Self, Error> {
        Ok(Self { game: request.game()?, limits: Limits::nodes(THREAT_NODES), goal: Goal::Threat })
    }

    /// For a proof of a win, with its cooks and its defences.
    pub(super) fn mate(request: &GameRequest) -> Result<Self, Error> {
        Ok(Self { game: request.game()?, limits: Limits::default(), goal: Goal::Mate })
    }

    /// For a review, with an update for each position and a last one that has it all.
    pub(super) fn review(request: &GameRequest) -> Result<Self, Error> {
        let game = request.game()?;
        if game.moves().len() > MAX_REVIEW_PLIES {
            return Err(Error::Request(taishi_record::message!(
                "too-long-to-review",
                "the page reviews games of up to {} moves. Use `taishi review` for this one",
                MAX_REVIEW_PLIES
            )));
        }
        Ok(Self { game, limits: Limits::nodes(Review::USUAL_NODES), goal: Goal::Review })
    }

    /// Runs the search, and gives `show` the JSON of each update. Only a review uses more than one of the `threads`.
    pub fn run(
        &self,
        knowledge: &Knowledge,
        threads: usize,
        watch: Watch<'_>,
        show: impl Fn(String),
    ) -> Result<(), Error> {
        let Self { game, limits, goal } = self;
        let show = |update: Update| show(serde_json::json!(update).to_string());
        let watch = watch.followed_by(|progress| {
            if let Some(update) = self.update_for(progress) {
                show(update);
            }
        });
        let mut engine = Engine::new(self.options(threads), knowledge.clone())?;
        match goal {
            Goal::Move(_) => {
                show(Update::lines(game, &engine.choose_move(game, limits, watch).report));
            }
            Goal::Analysis => {
                // The updates for its depths have said all.
                engine.analyse(game, Inquiry { is_live: true, ..limits.into() }, watch);
            }
            Goal::Threat => show(match Threat::game_after_a_pass(game) {
                Some(passed) => {
                    Update::lines(&passed, &engine.analyse(&passed, limits, watch).report)
                }
                None => Update::lines(game, &Report::default()),
            }),
            Goal::Mate => {
                let limits = MateLimits {
                    time: Some(MATE_TIME),
                    cooks: true,
                    variations: true,
                    ..Problem::composers_limits()
                };
                show(Update::proof(game, &engine.prove(game, &limits, watch)?));
            }
            Goal::Review => {
                let record = Record::from_game(game);
                show(Update::review(&engine.review(record, Review::USUAL_LEVEL, limits, watch)?));
            }
        }
        Ok(())
    }

    fn options(&self, threads: usize) -> Options {
        let usual = Options { overhead_milliseconds: OVERHEAD_MILLISECONDS, ..Options::default() };
        match self.goal {
            Goal::Move(skill) => Options {
                hash_megabytes: hash_size(&self.limits).min(usual.hash_megabytes),
                skill: skill.level().into(),
                // The lower levels vary their openings anyway, and would be stronger with the book.
                own_book: skill == Skill::MAX,
                ..usual
            },
            Goal::Analysis => usual,
            Goal::Threat => Options { hash_megabytes: hash_size(&self.limits), ..usual },
            Goal::Mate => Options { hash_megabytes: Problem::HASH_MEGABYTES, ..usual },
            // Each thread of a review has a table of its own, so the engine's is not used.
            Goal::Review => {
                Options { threads: threads.min(MAX_REVIEW_THREADS), hash_megabytes: 1, ..usual }
            }
        }
    }

    /// What the page is told while the search runs.
    fn update_for(&self, progress: Progress<'_>) -> Option<Update> {
        match progress {
            Progress::Depth(report) if matches!(self.goal, Goal::Analysis) => {
                Some(Update::lines(&self.game, report))
            }
            Progress::Proving(bounds) => {
                Some(Update::Proving { searched: bounds.searched_plies, plies: bounds.plies })
            }
            Progress::Positions { done, total } => {
                Some(Update::Progress { progress: done as f64 / total as f64 })
            }
            Progress::Depth(_) | Progress::Working => None,
        }
    }
}
