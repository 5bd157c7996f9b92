//! The searches that the page can request. Each search answers with a series of updates.

use std::time::Duration;

use serde::Deserialize;
use taishi_engine::{
    Clock, Engine, Game, Inquiry, Knowledge, Limits, MateLimits, Options, Problem, Progress,
    Report, Review, Skill, Watch, hash_size,
};
use taishi_record::Record;

use super::positions::GameRequest;
use super::updates::Update;
use crate::Error;

const MOVE_TIME: Duration = Duration::from_secs(1);
const MAX_MOVE_TIME: Duration = Duration::from_secs(30);
/// The option `MoveOverhead` in the page's games: the time reserved on each move for delays outside the engine.
const OVERHEAD_MILLISECONDS: u64 = 400;
const MAX_ANALYSIS_TIME: Duration = Duration::from_secs(300);
const THREAT_NODES: u64 = 200_000;
const MATE_TIME: Duration = Duration::from_secs(10);
const MAX_LINES: usize = 5;
/// Each thread needs about 12 MB of memory, and more when it probes the tablebase.
const MAX_REVIEW_THREADS: usize = 4;
const MAX_REVIEW_PLIES: usize = 1_000;

/// A request for a move or for analysis.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct SearchRequest {
    /// The game so far.
    #[serde(flatten)]
    pub game: GameRequest,
    /// The skill level for choosing a move. The default is full strength.
    pub skill: Option<i64>,
    /// The number of best lines that an analysis shows.
    pub lines: Option<usize>,
    /// The clock for choosing a move: the mover's remaining time, increment and byoyomi, in milliseconds.
    pub clock: Option<[u64; 3]>,
    /// If any moves are given, in USI notation, only these are searched at the root.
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
    /// Parses the request's game, and adds the request's root moves to the `limits`.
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
    /// Prepares a search for a move to play. At full strength the move may come from the book. The search sends one
    /// update, with the chosen line.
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

    /// Prepares a live analysis, which sends an update for each depth.
    pub(super) fn analyse(request: &SearchRequest) -> Result<Self, Error> {
        let lines = request.lines.unwrap_or(1).min(MAX_LINES);
        let (game, limits) = request.read(Limits {
            movetime: Some(MAX_ANALYSIS_TIME),
            lines,
            ..Limits::default()
        })?;
        Ok(Self { game, limits, goal: Goal::Analysis })
    }

    /// Prepares a search for what the opponent would play if the side to move passed. The search sends one update.
    /// That update has no line if the side to move is in check, the game is over, or the opponent would have no move.
    pub(super) fn threat(request: &GameRequest) -> Result<Self, Error> {
        Ok(Self { game: request.game()?, limits: Limits::nodes(THREAT_NODES), goal: Goal::Threat })
    }

    /// Prepares a proof of a forced win, with the defences and the cooks (other first moves that also win).
    pub(super) fn mate(request: &GameRequest) -> Result<Self, Error> {
        Ok(Self { game: request.game()?, limits: Limits::default(), goal: Goal::Mate })
    }

    /// Prepares a game review. It sends a progress update for each search, and then the whole review.
    pub(super) fn review(request: &GameRequest) -> Result<Self, Error> {
        let game = request.game()?;
        if game.moves().len() > MAX_REVIEW_PLIES {
            return Err(Error::Request(taishi_record::message!(
                "too-long-to-review",
                "the page reviews games of up to {} moves. Use `taishi review` for this one",
                MAX_REVIEW_PLIES
            )));
        }
        Ok(Self { game, limits: Limits::default(), goal: Goal::Review })
    }

    /// Whether the search chooses a move to play, for which a game is waiting.
    pub const fn is_for_a_move(&self) -> bool {
        matches!(self.goal, Goal::Move(_))
    }

    /// Runs the search, and calls `show` with the JSON of each update. Only a review uses more than one of the
    /// `threads`.
    pub fn run(
        &self,
        knowledge: &Knowledge,
        threads: usize,
        watch: Watch<'_>,
        show: impl Fn(String),
    ) -> Result<(), Error> {
        let Self { game, limits, goal } = self;
        let show = |update: Update| show(serde_json::json!(update).to_string());
        let watch = watch.with_observer(|progress| {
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
                // The result is dropped, because the watch has already sent an update for each depth.
                engine.analyse(game, Inquiry { is_live: true, ..limits.into() }, watch);
            }
            Goal::Threat => show(match engine.find_threat(game, limits, watch) {
                Some(threat) => {
                    Update::lines(&Game::new(threat.position, game.rules()), &threat.report)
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
                show(Update::review(&engine.review(
                    record,
                    Review::USUAL_PLAYER_LEVEL,
                    limits,
                    watch,
                )?));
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
                // The lower levels play without the book. Their openings vary anyway, and the book would make them
                // stronger than they are meant to be.
                own_book: skill == Skill::MAX,
                ..usual
            },
            Goal::Analysis => usual,
            Goal::Threat => Options { hash_megabytes: hash_size(&self.limits), ..usual },
            Goal::Mate => Options { hash_megabytes: Problem::HASH_MEGABYTES, ..usual },
            // Each thread of a review has its own hash table. The engine's table is unused, so it gets the smallest
            // size.
            Goal::Review => {
                Options { threads: threads.min(MAX_REVIEW_THREADS), hash_megabytes: 1, ..usual }
            }
        }
    }

    /// Turns a running search's progress into an update, if the page needs one.
    fn update_for(&self, progress: Progress<'_>) -> Option<Update> {
        match progress {
            Progress::Depth(report) if matches!(self.goal, Goal::Analysis) => {
                Some(Update::lines(&self.game, report))
            }
            Progress::Proving(bounds) => {
                Some(Update::Proving { searched: bounds.searched_plies, plies: bounds.plies })
            }
            Progress::Positions { done, total } => {
                Some(Update::Progress { progress: done as f64 / total as f64, chances: None })
            }
            Progress::Glanced(chances) => {
                Some(Update::Progress { progress: 0.5, chances: Some(chances.to_vec()) })
            }
            Progress::Depth(_) | Progress::Working => None,
        }
    }
}
