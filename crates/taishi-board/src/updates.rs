//! The updates that a search sends to the page. Their moves are written in the page's notations, and their scores
//! are from Black's point of view.

use serde::Serialize;
use serde_json::{Value, json};
use taishi_core::{Game, Move};
use taishi_engine::notation::{chance_for_black, for_black, score_text};
use taishi_engine::review::{Cost, Judgement, Player};
use taishi_engine::{AnalysedLine, Problem, Report, Review};

use super::moves::NamedMove;
use super::records::{ImportNode, nodes_of};

const SHOWN_PLIES: usize = 12;
const SHOWN_BETTER_PLIES: usize = 4;

/// One message from a search to the page. Chances are Black's expected result, out of 100, at a review's [usual
/// level](Review::USUAL_PLAYER_LEVEL).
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
    /// How much of a review is done, from 0 to 1. The update at half way has a first estimate of each position's
    /// chance.
    Progress {
        progress: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        chances: Option<Vec<f64>>,
    },
    /// A whole review, with the chance before the first move.
    Review { chance: f64, moves: Vec<JudgedView>, players: Box<[Player; 2]> },
}

/// The result of a proof. `result` takes the same values as in `taishi mate`, and `nodes` holds the solution in the
/// same form as an imported game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Proof"))]
pub struct ProofView {
    #[cfg_attr(test, ts(type = "'mate' | 'win' | 'mated' | 'loss' | 'nomate' | 'timeout'"))]
    pub result: &'static str,
    pub searched: u32,
    pub plies: Option<u32>,
    pub nodes: Vec<ImportNode>,
    /// The other first moves that are known to win within the limit, each with the length of its win in plies.
    pub cooks: Vec<(NamedMove, u32)>,
}

/// A line of play. Its score is text, from Black's point of view.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Line"))]
pub struct LineView {
    pub score: String,
    pub chance: f64,
    pub depth: u32,
    pub moves: Vec<NamedMove>,
}

/// A reviewed move, with Black's chance after it. A move with a mark also has the first moves of a better line, and
/// the first moves of its refutation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "JudgedMove"))]
pub struct JudgedView {
    pub chance: f64,
    pub mark: Option<&'static str>,
    pub better: Vec<NamedMove>,
    pub refutation: Vec<NamedMove>,
    /// What the move loses or misses, if that is clear: a translation code, followed by the values to insert.
    #[cfg_attr(test, ts(type = "[CostCode, ...string[]] | null"))]
    pub cost: Option<Value>,
    /// If the move repeats an oversight, the number of the player's first move that made it, from 1.
    pub repeats: Option<usize>,
}

/// The code by which the page translates what a move loses or misses.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) enum CostCode {
    AllowsMate,
    MissesWin,
    MissesGain,
    MissesGainFor,
    Loses,
    LosesFor,
    LetsElephantPromote,
}

impl Update {
    /// The lines that a search of the game has found.
    pub(super) fn lines(game: &Game, report: &Report) -> Self {
        let position = *game.position();
        let mover = position.side_to_move();
        let view = |line: AnalysedLine| LineView {
            score: score_text(for_black(line.score, mover)),
            chance: chance_for_black(line.wdl, mover),
            depth: line.depth,
            moves: NamedMove::line(
                position,
                start_of(&line.pv, SHOWN_PLIES),
                game.moves().last().copied(),
            ),
        };
        let lines =
            report.lines.iter().map(|line| AnalysedLine::new(line, Review::USUAL_PLAYER_LEVEL));
        Self::Lines { lines: lines.map(view).collect(), nps: report.nodes_per_second() }
    }

    pub(super) fn proof(game: &Game, problem: &Problem) -> Self {
        let solution = &problem.solution;
        let cooks = solution.cooks.iter().flat_map(|cooks| &cooks.moves);
        Self::Proof(ProofView {
            result: solution.proof.name(),
            searched: solution.searched_plies,
            plies: solution.plies(),
            nodes: nodes_of(*game.position(), &problem.solution_plies()),
            cooks: cooks.map(|&(mv, plies)| (NamedMove::in_game(game, mv), plies)).collect(),
        })
    }

    pub(super) fn review(review: &Review) -> Self {
        let mut previous = None;
        let view =
            |judgement: &Judgement| JudgedView::new(judgement, previous.replace(judgement.mv));
        Self::Review {
            chance: review.first_chance,
            moves: review.moves.iter().map(view).collect(),
            players: review.players().into(),
        }
    }
}

impl JudgedView {
    fn new(judgement: &Judgement, previous: Option<Move>) -> Self {
        let &Judgement { position, mv, chance, lapse, cost, repeats, .. } = judgement;
        let better =
            if lapse.is_some() { start_of(&judgement.better, SHOWN_BETTER_PLIES) } else { &[] };
        let refutation = start_of(&judgement.refutation, SHOWN_PLIES);
        Self {
            chance,
            mark: lapse.map(|lapse| lapse.mark().symbol()),
            better: NamedMove::line(position, better, previous),
            refutation: NamedMove::line(position.after_unchecked(mv), refutation, Some(mv)),
            cost: cost.map(code_and_values),
            repeats,
        }
    }
}

fn start_of(line: &[Move], plies: usize) -> &[Move] {
    &line[..line.len().min(plies)]
}

/// Returns the code by which the page translates a cost, followed by the values to insert into the translation. A
/// value is a number of plies, or a piece's SFEN symbol.
fn code_and_values(cost: Cost) -> Value {
    match cost {
        Cost::AllowsMate(plies) => json!([CostCode::AllowsMate, plies.to_string()]),
        Cost::MissesWin => json!([CostCode::MissesWin]),
        Cost::MissesGain(won, None) => json!([CostCode::MissesGain, won.symbol()]),
        Cost::MissesGain(won, Some(given)) => {
            json!([CostCode::MissesGainFor, won.symbol(), given.symbol()])
        }
        Cost::Loses(lost, None) => json!([CostCode::Loses, lost.symbol()]),
        Cost::Loses(lost, Some(won)) => json!([CostCode::LosesFor, lost.symbol(), won.symbol()]),
        Cost::LetsElephantPromote => json!([CostCode::LetsElephantPromote]),
    }
}
