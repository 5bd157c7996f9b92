//! What `analyse` and `mate` share: a list of positions in, and a record for each out.

use std::path::PathBuf;

use anyhow::Result;
use taishi_core::Game;

use super::arguments::Common;
use super::progress;
use crate::files::{Failures, Sink, Source};
use crate::position_stream::{self, Place};

/// An output format.
pub(super) struct Layout<T> {
    pub(super) header: &'static str,
    pub(super) answer: fn(&Place, &T) -> String,
    pub(super) error: fn(&Place, &str) -> String,
}

/// For a table, whose reader sees the error on standard error.
pub(super) fn no_row(_: &Place, _: &str) -> String {
    String::new()
}

pub(super) fn json_error(place: &Place, error: &str) -> String {
    format!("{}\n", serde_json::json!({ "line": place.line, "error": error, "file": place.source }))
}

pub(super) fn run<T: Send + 'static>(
    files: &[PathBuf],
    common: &Common,
    workers: Vec<impl FnMut(&Game) -> T + Send>,
    layout: &Layout<T>,
) -> Result<()> {
    let sources = Source::expand(files)?;
    let bar = progress::counter(|| position_stream::count(&sources));
    let (mut sink, mut failures) = (Sink::new(common.out.as_deref())?, Failures::default());
    sink.write(layout.header)?;
    position_stream::answer_all(sources, common.preset.rules, workers, |place, answer| {
        bar.inc(1);
        bar.suspend(|| match answer {
            Ok(answer) => sink.write((layout.answer)(place, &answer)),
            Err(error) => {
                failures.report(place.describe(&error));
                sink.write((layout.error)(place, &error))
            }
        })
    })?;
    bar.finish_and_clear();
    sink.finish(&failures).and(failures.verdict())
}
