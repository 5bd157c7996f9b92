//! A review as the classes of `python/taishi/answers.py`.

use pyo3::prelude::*;
use taishi_core::Color;
use taishi_engine::Review;
use taishi_engine::review::Judged;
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
            (Listed(judged.mv), side, score, judged.chance, judged.loss, mark, better),
        )
    };
    let player = |color| {
        let player = review.player(color);
        make(
            py,
            "Player",
            (player.name, player.accuracy, player.inaccuracies, player.mistakes, player.blunders),
        )
    };
    let moves: Vec<_> = review.moves.iter().map(judged).collect::<PyResult<_>>()?;
    let html = review.to_html(1, Style::Kanji);
    let (black, white, annotated) =
        (player(Color::Black)?, player(Color::White)?, annotated.to_python(py)?);
    let (text, level) = (review.to_text(), review.level.level());
    make(py, "Review", (black, white, review.first_chance, moves, annotated, text, html, level))
}
