//! What `analyse` and `mate` share: a list of positions in, and a record for each out.

use std::path::PathBuf;

use anyhow::Result;
use taishi_engine::{Engine, Watch};
use taishi_output::Sink;
use taishi_record::Place;

use crate::cli::arguments::{Common, PoolArguments};
use crate::cli::progress;
use crate::io::answers::{self, Question};
use crate::io::{Problems, sources};

#[derive(clap::Args)]
pub(crate) struct Batch {
    /// Files or folders of positions or games, or positions themselves [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    pub(crate) common: Common,
}

/// An output format.
pub(crate) struct Layout<T> {
    pub(crate) header: String,
    pub(crate) answer: fn(&Place, &T) -> String,
    pub(crate) error: fn(&Place, &str) -> String,
}

/// For a table, whose reader sees the error on standard error.
pub(crate) fn no_row(_: &Place, _: &str) -> String {
    String::new()
}

pub(crate) fn json_error(place: &Place, error: &str) -> String {
    format!("{}\n", serde_json::json!({ "line": place.line, "error": error, "file": place.source }))
}

impl Batch {
    pub(crate) fn run<T: Send + 'static>(
        &self,
        hash_megabytes: usize,
        answer: impl Fn(&mut Engine, Question, Watch<'_>) -> Result<T> + Send + Sync + 'static,
        layout: &Layout<T>,
    ) -> Result<()> {
        let sources = sources::expand(&self.files)?;
        let inputs = self.pool.add_to(sources::inputs(&sources));
        let (mut sink, mut problems) =
            (Sink::new(self.common.out.as_deref(), &inputs)?, Problems::default());
        let pool = self.pool.start(hash_megabytes)?;
        let bar = progress::counter(|| answers::count(&sources));
        sink.write(&layout.header)?;
        problems.is_empty = true;
        answers::answer_all(sources, pool, answer, |place, answer| {
            problems.is_empty = false;
            bar.inc(1);
            bar.suspend(|| {
                match answer.and_then(|answer| answer.map_err(|error| error.to_string())) {
                    Ok(answer) => sink.write((layout.answer)(place, &answer)),
                    Err(error) => {
                        problems.report(place.describe(&error));
                        sink.write((layout.error)(place, &error))
                    }
                }
            })
        })?;
        bar.finish_and_clear();
        sink.finish(problems.shortfall()).and(problems.verdict())
    }
}
