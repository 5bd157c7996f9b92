//! A review as the classes of `python/taishi/answers.py`.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use taishi_engine::Review;
use taishi_engine::review::{Judged, Marks, PHASES, Player, Totals};
use taishi_report::diagram::Style;

use crate::answers::{Made, make, score};
use crate::moves::{self, Listed};
use crate::records::FlatRecord;

/// A review with no tree of variations in it.
pub(crate) struct Reviewed {
    review: Review,
    annotated: FlatRecord,
}

impl From<Review> for Reviewed {
    fn from(mut review: Review) -> Self {
        let annotated = review.annotated().into();
        review.record.plies.iter_mut().for_each(|ply| ply.variations.clear());
        Self { review, annotated }
    }
}

pub(crate) fn to_python<'py>(
    py: Python<'py>,
    Reviewed { review, annotated }: &Reviewed,
) -> Made<'py> {
    let judged = |judged: &Judged| {
        let (mark, better) =
            (judged.verdict().map(|(_, name)| name), moves::list(py, &judged.better)?);
        let (side, score) = (judged.mover().name(), score(py, judged.score)?);
        make(
            py,
            "Judgement",
            (
                Listed(judged.mv),
                side,
                score,
                judged.chance,
                judged.loss,
                mark,
                better,
                moves::list(py, &judged.refutation)?,
                judged.cost.map(|cost| cost.to_string()),
            ),
        )
    };
    let moves: Vec<_> = review.moves.iter().map(judged).collect::<PyResult<_>>()?;
    let html = review.to_html(1, Style::Kanji);
    let [black, white] = review.players().map(|one| player(py, one));
    let (black, white, annotated) = (black?, white?, annotated.to_python(py)?);
    let (text, level) = (review.to_text(), review.level.level());
    make(py, "Review", (black, white, review.first_chance, moves, annotated, text, html, level))
}

fn player(py: Python<'_>, Player { name, games, accuracy, marks, phases }: Player) -> Made<'_> {
    let by_phase = PyDict::new(py);
    for ((name, _), it) in PHASES.into_iter().zip(phases) {
        by_phase.set_item(
            name,
            make(py, "Marks", (it.moves, it.inaccuracies, it.mistakes, it.blunders))?,
        )?;
    }
    make(
        py,
        "Player",
        (
            name,
            accuracy,
            marks.inaccuracies,
            marks.mistakes,
            marks.blunders,
            games,
            marks.moves,
            by_phase,
        ),
    )
}

fn marks_of(counts: &Bound<'_, PyAny>) -> PyResult<Marks> {
    let count = |name| counts.getattr(name)?.extract();
    Ok(Marks {
        moves: count("moves")?,
        inaccuracies: count("inaccuracies")?,
        mistakes: count("mistakes")?,
        blunders: count("blunders")?,
    })
}

fn player_of(player: &Bound<'_, PyAny>) -> PyResult<Player> {
    let [opening, middlegame, endgame] =
        PHASES.map(|(name, _)| marks_of(&player.getattr("phases")?.get_item(name)?));
    Ok(Player {
        name: player.getattr("name")?.extract()?,
        games: player.getattr("games")?.extract()?,
        accuracy: player.getattr("accuracy")?.extract()?,
        marks: marks_of(player)?,
        phases: [opening?, middlegame?, endgame?],
    })
}

/// Adds up reviews by player, as ``taishi review`` does at the end of many games.
#[pyfunction]
pub(crate) fn totals<'py>(reviews: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut totals = Totals::default();
    for review in reviews.try_iter()? {
        let review = review?;
        totals.add([player_of(&review.getattr("black")?)?, player_of(&review.getattr("white")?)?]);
    }
    totals.players().into_iter().map(|one| player(reviews.py(), one)).collect()
}
