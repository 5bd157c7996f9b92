//! The engine's answers as the classes of `python/taishi/answers.py`.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use taishi_core::{Color, Move};
use taishi_engine::book::Candidate;
use taishi_engine::{Analysis, Problem, Score, Skill, Value};
use taishi_record::Ending;
use taishi_search::{Line, Wdl};

use crate::moves::{self, Listed};
use crate::records::FlatRecord;

pub(crate) type Made<'py> = PyResult<Bound<'py, PyAny>>;

/// An instance of one of the package's classes.
pub(crate) fn make<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Made<'py> {
    static PACKAGE: pyo3::sync::PyOnceLock<Py<PyModule>> = pyo3::sync::PyOnceLock::new();
    PACKAGE
        .get_or_try_init(py, || py.import("taishi").map(Bound::unbind))?
        .bind(py)
        .call_method1(class, fields)
}

pub(crate) fn outcome<'py>(py: Python<'py>, ending: &Ending) -> Made<'py> {
    make(py, "Outcome", (ending.winner.map(Color::name), &ending.reason))
}

pub(crate) fn score(py: Python<'_>, score: Score) -> Made<'_> {
    let (kind, number) = score.cp_or_mate();
    make(py, "Score", ((kind == "cp").then_some(number), (kind == "mate").then_some(number)))
}

fn wdl(py: Python<'_>, Wdl { win, draw, loss }: Wdl) -> Made<'_> {
    make(py, "Wdl", (win, draw, loss))
}

pub(crate) fn analysis<'py>(py: Python<'py>, analysis: &Analysis, level: Skill) -> Made<'py> {
    let line = |line: &Line| {
        make(
            py,
            "Line",
            (score(py, line.score)?, wdl(py, line.wdl(level))?, moves::list(py, &line.moves)?),
        )
    };
    let report = &analysis.report;
    let lines: Vec<_> = report.lines.iter().map(line).collect::<PyResult<_>>()?;
    let ending = analysis.outcome.map(|ended| outcome(py, &ended.into())).transpose()?;
    let (best, pv) = (report.best_move().map(Listed), moves::list(py, analysis.pv())?);
    let (score, wdl) = (score(py, analysis.score)?, wdl(py, analysis.wdl(level))?);
    make(
        py,
        "Analysis",
        (
            best,
            score,
            wdl,
            pv,
            lines,
            analysis.depth(),
            report.nodes,
            ending,
            level.level(),
            analysis.threat.as_ref().map(line).transpose()?,
        ),
    )
}

pub(crate) fn mate<'py>(py: Python<'py>, problem: &Problem) -> Made<'py> {
    let solution = &problem.solution;
    let duals = solution.duals.as_ref().map(|duals| {
        let by_ply = duals.iter().map(|dual| Ok((dual.ply, moves::list(py, &dual.moves)?)));
        by_ply.collect::<PyResult<std::collections::BTreeMap<_, _>>>()
    });
    let alternatives =
        solution.alternatives.as_ref().map(|others| moves::list(py, others)).transpose()?;
    let cooks = solution.cooks.as_ref();
    let cook = |&(mv, plies): &(Move, u32)| make(py, "Cook", (Listed(mv), plies));
    let each = cooks
        .map(|cooks| cooks.moves.iter().map(cook).collect::<PyResult<Vec<_>>>())
        .transpose()?;
    let record = FlatRecord::from(problem.to_record()).to_python(py)?;
    make(
        py,
        "Mate",
        (
            solution.proof.name(),
            solution.plies(),
            moves::list(py, &solution.line)?,
            alternatives,
            duals.transpose()?,
            solution.searched_plies,
            each,
            cooks.map(|cooks| cooks.searched_plies),
            record,
        ),
    )
}

pub(crate) fn book_move<'py>(py: Python<'py>, candidate: &Candidate) -> Made<'py> {
    let (known, worth) =
        (candidate.known, candidate.score.map(|worth| score(py, worth)).transpose()?);
    let (mv, reply) = (Listed(known.mv), known.reply.map(Listed));
    make(py, "BookMove", (mv, worth, known.depth, known.count, reply, candidate.is_playable))
}

pub(crate) fn solved<'py>(py: Python<'py>, value: Value, ranked: &[(Move, Value)]) -> Made<'py> {
    let one = |&(mv, value): &(Move, Value)| {
        make(py, "SolvedMove", (Listed(mv), value.result(), value.plies()))
    };
    make(
        py,
        "Solved",
        (value.result(), value.plies(), ranked.iter().map(one).collect::<PyResult<Vec<_>>>()?),
    )
}
