//! Searches for the page. Each answers with a series of updates.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use taishi_core::Game;
use taishi_record::Record;
use taishi_search::{Clock, Limits, Line, Report, Skill};

use super::moves::NamedMove;
use super::positions::GameRequest;
use super::records::{ImportNode, nodes_of};
use crate::analysis::after_a_pass;
use crate::notation::{chance_for_black, for_black, score_text};
use crate::review::{Cost, Judged, Player};
use crate::{
    Engine, Error, Knowledge, MateLimits, Options, Problem, Progress, Review, Watch, hash_size,
};

const MOVE_TIME: Duration = Duration::from_secs(1);
const MAX_MOVE_TIME: Duration = Duration::from_secs(30);
const OVERHEAD_MILLISECONDS: u64 = 400;
const MAX_ANALYSIS_TIME: Duration = Duration::from_secs(300);
const THREAT_NODES: u64 = 200_000;
const MATE_TIME: Duration = Duration::from_secs(10);
const MAX_LINES: usize = 5;
const SHOWN_PLIES: usize = 12;
const SHOWN_BETTER_PLIES: usize = 4;
/// Each takes some 12 MB, and more in a solved ending.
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

/// What a search has to show. Chances are Black's expected result, out of 100, at a review's
/// [usual level](Review::USUAL_LEVEL).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Update {
    /// The best lines so far, or the chosen one.
    Lines { lines: Vec<LineView>, nps: u64 },
    /// How far a proof has come: there is no win in `searched` plies, and one in `plies`.
    Proving { searched: u32, plies: Option<u32> },
    /// The end of a proof.
    Proof(ProofView),
    /// How much of a review is done, from 0 to 1.
    Progress { progress: f64 },
    /// A whole review, with the chance before the first move.
    Review { chance: f64, moves: Vec<JudgedView>, players: Box<[Player; 2]> },
}

/// What has been proved, in the words of `taishi mate`. The solution's nodes are as those of an import.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Proof"))]
pub struct ProofView {
    #[cfg_attr(test, ts(type = "'mate' | 'win' | 'mated' | 'loss' | 'nomate' | 'timeout'"))]
    pub result: &'static str,
    pub searched: u32,
    pub plies: Option<u32>,
    pub nodes: Vec<ImportNode>,
    /// The other first moves that are known to win in time, each with its plies.
    pub cooks: Vec<(NamedMove, u32)>,
}

/// A line, with its score for Black as text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Line"))]
pub struct LineView {
    pub score: String,
    pub chance: f64,
    pub depth: u32,
    pub moves: Vec<NamedMove>,
}

/// A reviewed move: the chance after it, and if it has a mark, the starts of a better line and of its refutation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "JudgedMove"))]
pub struct JudgedView {
    pub chance: f64,
    pub mark: Option<&'static str>,
    pub better: Vec<NamedMove>,
    pub refutation: Vec<NamedMove>,
    /// What it costs, where that is plain: a code, and then what the words name.
    pub cost: Option<Vec<String>>,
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
    /// Its game, and some limits with its moves.
    fn read(&self, mut limits: Limits) -> Result<(Game, Limits), Error> {
        let game = self.game.game()?;
        for text in &self.moves {
            let mv = text.parse()?;
            game.position().check_move(mv, game.rules())?;
            limits.moves.push(mv);
        }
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
    pub fn review(request: &GameRequest) -> Result<Self, Error> {
        let game = request.game()?;
        if game.moves().len() > MAX_REVIEW_PLIES {
            return Err(Error::Request(taishi_core::message!(
                "too-long-to-review",
                "the page reviews games of up to {} moves. Use `taishi review` for this one",
                MAX_REVIEW_PLIES
            )));
        }
        Ok(Self { game, limits: Limits::nodes(Review::USUAL_NODES), goal: Goal::Review })
    }

    /// Runs it. `show` is called with each update's JSON, and many times a second with none, and stops the
    /// search by breaking. Only a review uses more than one of the `threads`.
    pub fn run(
        &self,
        knowledge: &Knowledge,
        threads: usize,
        mut show: impl FnMut(Option<String>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut show =
            |update: Option<Update>| show(update.map(|it| serde_json::json!(it).to_string()));
        let Self { game, limits, goal } = self;
        let mut options =
            Options { overhead_milliseconds: OVERHEAD_MILLISECONDS, ..Options::default() };
        match *goal {
            Goal::Move(skill) => {
                options.hash_megabytes = hash_size(limits).min(options.hash_megabytes);
                options.skill = skill.level().into();
                // The lower levels vary their openings anyway, and would be stronger with it.
                options.own_book = skill == Skill::MAX;
            }
            Goal::Analysis => {}
            Goal::Threat => options.hash_megabytes = hash_size(limits),
            Goal::Mate => options.hash_megabytes = Problem::HASH_MEGABYTES,
            // Each of its threads has a table of its own.
            Goal::Review => {
                (options.threads, options.hash_megabytes) = (threads.min(MAX_REVIEW_THREADS), 1);
            }
        }
        let mut engine = Engine::new(options, knowledge.clone())?;
        let watch = Watch::new(|progress| {
            show(match (progress, goal) {
                (Progress::Depth(report), Goal::Analysis) => Some(lines(game, report)),
                (Progress::Proving(bounds), _) => {
                    Some(Update::Proving { searched: bounds.searched_plies, plies: bounds.plies })
                }
                (Progress::Reviewed { done, total }, _) => {
                    Some(Update::Progress { progress: done as f64 / total as f64 })
                }
                _ => None,
            })
        });
        let last = match goal {
            Goal::Move(_) => lines(game, &engine.choose_move(game, limits, watch).report),
            Goal::Threat => after_a_pass(game).map_or(lines(game, &Report::default()), |passed| {
                lines(&passed, &engine.analyse(&passed, limits, watch).report)
            }),
            Goal::Mate => {
                let limits = MateLimits {
                    time: Some(MATE_TIME),
                    cooks: true,
                    variations: true,
                    ..MateLimits::default()
                };
                proof(game, &engine.solve_problem(game, &limits, watch)?)
            }
            Goal::Analysis => return Ok(_ = engine.search(game, limits, watch)),
            Goal::Review => summary(&engine.review(
                Record::from_game(game),
                Review::USUAL_LEVEL,
                limits,
                watch,
            )?),
        };
        let _ = show(Some(last));
        Ok(())
    }
}

fn lines(game: &Game, report: &Report) -> Update {
    let (position, previous) = (game.position(), game.moves().last().copied());
    let view = |line: &Line| LineView {
        score: score_text(for_black(line.score, position.side_to_move())),
        chance: chance_for_black(line.wdl(Review::USUAL_LEVEL), position.side_to_move()),
        depth: line.depth,
        moves: NamedMove::line(
            *position,
            &line.moves[..line.moves.len().min(SHOWN_PLIES)],
            previous,
        ),
    };
    Update::Lines { lines: report.lines.iter().map(view).collect(), nps: report.nodes_per_second() }
}

fn proof(game: &Game, problem: &Problem) -> Update {
    let (solution, previous) = (&problem.solution, game.moves().last().copied());
    let cooks = solution.cooks.iter().flat_map(|cooks| &cooks.moves);
    Update::Proof(ProofView {
        result: solution.proof.name(),
        searched: solution.searched_plies,
        plies: solution.plies(),
        nodes: nodes_of(&problem.to_record()),
        cooks: cooks
            .map(|&(mv, plies)| (NamedMove::new(game.position(), mv, previous), plies))
            .collect(),
    })
}

fn summary(review: &Review) -> Update {
    let view = |(index, judged): (usize, &Judged)| {
        let previous = index.checked_sub(1).map(|index| review.moves[index].mv);
        let mark = judged.verdict().map(|(mark, _)| mark.symbol());
        let shown = judged.better.len().min(if mark.is_some() { SHOWN_BETTER_PLIES } else { 0 });
        JudgedView {
            chance: judged.chance,
            mark,
            refutation: NamedMove::line(
                judged.position.after_unchecked(judged.mv),
                &judged.refutation[..judged.refutation.len().min(SHOWN_PLIES)],
                Some(judged.mv),
            ),
            cost: judged.cost.map(Cost::parts),
            better: NamedMove::line(judged.position, &judged.better[..shown], previous),
        }
    };
    Update::Review {
        chance: review.first_chance,
        moves: review.moves.iter().enumerate().map(view).collect(),
        players: review.players().into(),
    }
}
