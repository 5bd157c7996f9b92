//! The input and the result of an analysis.

use serde::Serialize;
use taishi_core::{Game, Move, Outcome, Position};
use taishi_search::{Limits, Line, Report, Score, Skill, Wdl};

/// The input of [`Engine::analyse`](crate::Engine::analyse). Plain [`Limits`] convert into an inquiry with the
/// default settings.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    /// What to search, and when to stop.
    pub limits: Limits,
    /// The skill level that the winning chances assume for both players. It does not weaken the search.
    pub level: Skill,
    /// Whether to find the [`Threat`] too, by a second search under the same limits.
    pub finds_threat: bool,
    /// Whether this is a front-end's running analysis. A live analysis keeps the hash table of earlier searches, and
    /// searches even if a repetition or the move limit has ended the game. Any other analysis first clears the hash
    /// table and the histories, so that its result is repeatable.
    pub is_live: bool,
}

impl From<&Limits> for Inquiry {
    fn from(limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..Self::default() }
    }
}

/// What a position is worth to the side to move.
///
/// An analysis serialises as the JSON of `taishi analyse`. The Python package has the same fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Analysis {
    /// The position that was analysed.
    #[serde(rename = "sfen")]
    pub position: Position,
    /// The best move, or `None` if the game is over.
    #[serde(rename = "bestmove")]
    pub best_move: Option<Move>,
    /// The score for the side to move. If the game is over, the score is [`Score::Won`], [`Score::Lost`], or 0 for a
    /// draw.
    pub score: Score,
    /// The chances of a win, a draw and a loss, if both players are of the skill `level`.
    pub wdl: Wdl,
    /// The skill level that the chances assume.
    pub level: Skill,
    /// The last depth that was finished.
    pub depth: u32,
    /// The number of positions that the search visited.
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
    /// The score for the side that makes the line's first move.
    pub score: Score,
    /// The chances of a win, a draw and a loss for the side that makes the first move.
    pub wdl: Wdl,
    /// The line's moves. There is always at least one move.
    pub pv: Vec<Move>,
    /// The depth to which the line was searched.
    #[serde(skip)]
    pub depth: u32,
}

impl AnalysedLine {
    /// Converts a line from the search. Its chances assume that both players are of the skill `level`.
    pub fn new(line: &Line, level: Skill) -> Self {
        Self { score: line.score, wdl: line.wdl(level), pv: line.moves.clone(), depth: line.depth }
    }
}

/// What the opponent would do if the side to move passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Threat {
    /// The inquiry did not ask for the threat.
    NotSought,
    /// The side to move is in check, the game is over, or the opponent would have no move.
    Absent,
    /// The opponent's best line, with the score from the opponent's point of view.
    Line(AnalysedLine),
}

impl Threat {
    /// Whether the inquiry did not ask for the threat.
    pub const fn is_not_sought(&self) -> bool {
        matches!(self, Self::NotSought)
    }

    /// The opponent's line, if there is one.
    pub const fn line(&self) -> Option<&AnalysedLine> {
        match self {
            Self::Line(line) => Some(line),
            Self::NotSought | Self::Absent => None,
        }
    }
}

/// Returns a hash table size, in megabytes, that suits an analysis under these limits.
///
/// The table is cleared for each position. Clearing a large table would take longer than a shallow search does.
pub fn hash_size(limits: &Limits) -> usize {
    const NODES_PER_MEGABYTE: u64 = 100_000;
    (limits.expected_nodes().unwrap_or(u64::MAX) / NODES_PER_MEGABYTE).clamp(1, 128) as usize
}

impl Analysis {
    /// The default search depth.
    pub const USUAL_DEPTH: u32 = 16;

    /// Builds the analysis from a search's report. A report with no line means that the game is over.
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
