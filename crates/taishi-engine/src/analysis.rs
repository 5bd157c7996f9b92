//! What an analysis is asked, and what it holds.

use serde::Serialize;
use taishi_core::{Game, Move, Outcome, Position};
use taishi_search::{Limits, Line, Report, Score, Skill, Wdl};

/// What [`Engine::analyse`](crate::Engine::analyse) is asked. Plain [`Limits`] will do for the usual question.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    /// What to search, and when to stop.
    pub limits: Limits,
    /// The chances are given for two players at this level.
    pub level: Skill,
    /// Whether to find the [`Threat`] too, by a search of its own under the same limits.
    pub finds_threat: bool,
    /// Whether this is a front-end's running analysis. That builds on earlier searches, and plays on past a
    /// repetition or a move limit. Any other starts from a clean slate, so that its answer never varies.
    pub is_live: bool,
}

impl From<&Limits> for Inquiry {
    fn from(limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..Self::default() }
    }
}

/// What a position is worth to the side to move.
///
/// It serialises as the JSON of `taishi analyse`, and every other front shows these same fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Analysis {
    /// The position that was analysed.
    #[serde(rename = "sfen")]
    pub position: Position,
    /// There is none if the game is over.
    #[serde(rename = "bestmove")]
    pub best_move: Option<Move>,
    /// A game that is over is [`Score::Won`], [`Score::Lost`] or level.
    pub score: Score,
    /// The chances, between two players of the `level`.
    pub wdl: Wdl,
    /// The level that was asked for.
    pub level: Skill,
    /// The last depth that was finished.
    pub depth: u32,
    /// The positions that the search visited.
    pub nodes: u64,
    /// The principal variation, which is empty if the game is over.
    pub pv: Vec<Move>,
    /// The best lines, best first.
    pub lines: Vec<AnalysedLine>,
    /// What the opponent would do if it were their move.
    #[serde(skip_serializing_if = "Threat::is_not_sought")]
    pub threat: Threat,
    /// The result, if the game is over.
    #[serde(rename = "result", skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// The search's own report, which has what a protocol's `info` lines need.
    #[serde(skip)]
    pub report: Report,
}

/// One of the best lines of an [`Analysis`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AnalysedLine {
    /// Its worth to the side that starts it.
    pub score: Score,
    /// That side's chances.
    pub wdl: Wdl,
    /// Its moves. There is always at least one.
    pub pv: Vec<Move>,
    /// The depth that it was searched to.
    #[serde(skip)]
    pub depth: u32,
}

impl AnalysedLine {
    /// A search's line, with the chances of two players at a level.
    pub fn new(line: &Line, level: Skill) -> Self {
        Self { score: line.score, wdl: line.wdl(level), pv: line.moves.clone(), depth: line.depth }
    }
}

/// What the opponent would do if the side to move passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Threat {
    /// It was not asked for.
    NotSought,
    /// The side to move is in check, or the game is over.
    CannotPass,
    /// The opponent's best line, with the score for them.
    Line(AnalysedLine),
}

impl Threat {
    /// Whether it was left out of the inquiry.
    pub const fn is_not_sought(&self) -> bool {
        matches!(self, Self::NotSought)
    }

    /// The opponent's line, if there is one.
    pub const fn line(&self) -> Option<&AnalysedLine> {
        match self {
            Self::Line(line) => Some(line),
            Self::NotSought | Self::CannotPass => None,
        }
    }

    /// The game as if the side to move had passed, unless it cannot.
    pub fn game_after_a_pass(game: &Game) -> Option<Game> {
        let mut position = *game.position();
        if game.outcome().is_some() || position.in_check() {
            return None;
        }
        position.pass();
        Some(Game::new(position, game.rules()))
    }
}

/// A hash table that suits an analysis, in megabytes. It is cleared for each position, so a larger
/// one would cost a shallow search more than the search itself.
pub fn hash_size(limits: &Limits) -> usize {
    const NODES_PER_MEGABYTE: u64 = 100_000;
    (limits.expected_nodes().unwrap_or(u64::MAX) / NODES_PER_MEGABYTE).clamp(1, 128) as usize
}

impl Analysis {
    /// The depth that a position gets, unless the user says otherwise.
    pub const USUAL_DEPTH: u32 = 16;

    /// Sums up a search of the game. A report with no line stands for a game that is over.
    pub(crate) fn new(game: &Game, report: Report, level: Skill) -> Self {
        let position = *game.position();
        let lines: Vec<_> =
            report.lines.iter().map(|line| AnalysedLine::new(line, level)).collect();
        let outcome = game.outcome().filter(|_| lines.is_empty());
        let best = lines.first().cloned().unwrap_or_else(|| {
            let score = match outcome.and_then(|outcome| outcome.winner) {
                None => Score::Cp(0),
                Some(winner) if winner == position.side_to_move() => Score::Won,
                Some(_) => Score::Lost,
            };
            AnalysedLine { score, wdl: Wdl::certain(score), pv: Vec::new(), depth: 0 }
        });
        Self {
            position,
            best_move: report.best_move(),
            score: best.score,
            wdl: best.wdl,
            level,
            depth: best.depth,
            nodes: report.nodes,
            pv: best.pv,
            lines,
            threat: Threat::NotSought,
            outcome,
            report,
        }
    }
}
