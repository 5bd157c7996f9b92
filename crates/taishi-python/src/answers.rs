//! Converts the engine's answers into the classes of `python/taishi/answers.py`. Each answer is passed to Python as
//! dicts and lists, with the fields of the command's JSON, and its class builds an instance from that data.

use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde::Serialize;
use taishi_core::Move;
use taishi_engine::book::Candidate;
use taishi_engine::review::{Player, Totals};
use taishi_engine::{Analysis, Problem, Review, Value};
use taishi_report::diagram::Style;

use crate::classes::{self, PyObjectResult, class, make};
use crate::moves::SharedMove;
use crate::records::FlatRecord;

fn from_data<'py>(py: Python<'py>, name: &str, answer: &impl Serialize) -> PyObjectResult<'py> {
    class(py, name)?.call_method1("_from_data", (pythonize(py, answer)?,))
}

pub(crate) fn analysis<'py>(py: Python<'py>, analysis: &Analysis) -> PyObjectResult<'py> {
    from_data(py, "Analysis", analysis)
}

pub(crate) fn mate<'py>(py: Python<'py>, problem: &Problem) -> PyObjectResult<'py> {
    let record = FlatRecord::from(problem.to_record()).to_python(py)?;
    class(py, "Mate")?.call_method1("_from_data", (pythonize(py, problem)?, record))
}

/// A review whose tree of variations has been flattened. Dropping a deep tree recurses, and could overflow the small
/// stack of a Python thread.
pub(crate) struct FlatReview {
    review: Review,
    annotated: FlatRecord,
}

impl From<Review> for FlatReview {
    fn from(mut review: Review) -> Self {
        let annotated = review.annotated().into();
        review.record.plies.iter_mut().for_each(|ply| ply.variations.clear());
        Self { review, annotated }
    }
}

pub(crate) fn review<'py>(
    py: Python<'py>,
    FlatReview { review, annotated }: &FlatReview,
) -> PyObjectResult<'py> {
    let data = pythonize(py, review)?;
    let annotated = annotated.to_python(py)?;
    let html = review.to_html(1, Style::Kanji);
    class(py, "Review")?.call_method1("_from_data", (data, annotated, review.to_text(), html))
}

/// Adds up reviews by player, as ``taishi review`` does at the end of many games.
#[pyfunction]
pub(crate) fn totals<'py>(reviews: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut totals = Totals::default();
    for review in reviews.try_iter()? {
        let review = review?;
        let player = |side| -> PyResult<Player> {
            Ok(depythonize(&review.getattr(side)?.call_method0("as_dict")?)?)
        };
        totals.add([player("black")?, player("white")?]);
    }
    totals.players().iter().map(|player| from_data(reviews.py(), "Player", player)).collect()
}

pub(crate) fn book_move<'py>(py: Python<'py>, candidate: &Candidate) -> PyObjectResult<'py> {
    let Candidate { known, score, is_playable } = *candidate;
    let score = score.map(|score| classes::score(py, score)).transpose()?;
    let reply = known.reply.map(SharedMove);
    make(
        py,
        "BookMove",
        (SharedMove(known.mv), score, known.depth, known.count, reply, is_playable),
    )
}

pub(crate) fn solved<'py>(
    py: Python<'py>,
    value: Value,
    ranked: &[(Move, Value)],
) -> PyObjectResult<'py> {
    let solved_move = |&(mv, value): &(Move, Value)| {
        make(py, "SolvedMove", (SharedMove(mv), value.result(), value.plies()))
    };
    let moves: Vec<_> = ranked.iter().map(solved_move).collect::<PyResult<_>>()?;
    make(py, "Solved", (value.result(), value.plies(), moves))
}
