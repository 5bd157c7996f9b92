//! The code that `analyse` and `mate` share: reading a list of positions, and writing a result for each position.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use taishi_engine::{Engine, Options, Watch};
use taishi_output::{Inputs, Sink};
use taishi_record::{Place, Source, extension};

use crate::cli::arguments::{Common, PoolArguments};
use crate::cli::progress;
use crate::io::answers::{self, Plies, Question};
use crate::io::{Diagnostics, Resumption, sources};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "text")]
    Table,
    #[value(alias = "json")]
    Jsonl,
    Csv,
}

#[derive(clap::Args)]
pub(crate) struct Batch {
    /// Files or folders of positions or games, or positions themselves [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    pub(crate) common: Common,
    /// How to print the results [default: by the extension of --out, or table]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

/// An output format.
pub(crate) struct Layout<T> {
    pub(crate) header: String,
    pub(crate) answer: fn(&Place, &T) -> String,
    /// Formats the row of a position that failed, from its place, the error and the header, which gives CSV
    /// its columns.
    pub(crate) error: fn(&Place, &str, &str) -> String,
}

/// The table's [`Layout::error`]. It prints no row, since the error goes to standard error anyway.
pub(crate) fn no_row(_: &Place, _: &str, _: &str) -> String {
    String::new()
}

/// Formats a result as one line of JSON, with the number of the input line that the position came from.
pub(crate) fn json_line(place: &Place, ply: Option<usize>, answer: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Placed<T> {
        line: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        ply: Option<usize>,
        #[serde(flatten)]
        answer: T,
    }
    format!("{}\n", serde_json::json!(Placed { line: place.line, ply, answer }))
}

pub(crate) fn json_error(place: &Place, error: &str, _: &str) -> String {
    format!("{}\n", serde_json::json!({ "line": place.line, "error": error, "file": place.source }))
}

/// A batch that is ready to run: its arguments have been expanded into sources.
pub(crate) struct Work<'a> {
    batch: &'a Batch,
    sources: Vec<Source>,
    /// The options that each engine of the pool starts with.
    pub(crate) options: Options,
    /// Which positions of a game to answer.
    pub(crate) plies: Plies,
    resumption: Resumption,
}

impl Batch {
    /// The format that was asked for, or else the format that the output file's extension names.
    pub(crate) fn format(&self) -> Option<Format> {
        self.format.or_else(|| Format::from_str(&extension(self.common.out.as_deref()?), true).ok())
    }

    pub(crate) fn work(&self, hash_megabytes: usize) -> Result<Work<'_>> {
        let sources = sources::expand(&self.files)?;
        let options = Options { hash_megabytes, ..Options::default() };
        Ok(Work {
            batch: self,
            sources,
            options,
            plies: Plies::Last,
            resumption: Resumption::default(),
        })
    }
}

impl Work<'_> {
    pub(crate) fn inputs(&self) -> Inputs {
        self.batch.pool.add_to(sources::inputs(&self.sources))
    }

    /// Calls `answer` for each position, and passes each result or error to `emit` in the order of the input.
    pub(crate) fn each<T: Send + 'static>(
        &self,
        answer: impl Fn(&mut Engine, Question, Watch<'_>) -> Result<T> + Send + Sync + 'static,
        mut emit: impl FnMut(&Place, Result<&T, &str>) -> Result<()>,
    ) -> Result<Diagnostics> {
        let pool = self.batch.pool.start_with(&self.options, &self.resumption)?;
        let bar = progress::counter(|| answers::count(&self.sources, self.plies));
        let mut diagnostics = Diagnostics::default();
        let shown = bar.clone();
        let watched = move |engine: &mut Engine, question, watch: Watch<'_>| {
            answer(engine, question, watch.with_observer(progress::follower(shown.clone())))
        };
        diagnostics.had_no_input = true;
        let rules = self.batch.common.rules;
        answers::answer_all(
            self.sources.clone(),
            rules,
            self.plies,
            pool,
            watched,
            |place, answer| {
                diagnostics.had_no_input = false;
                bar.inc(1);
                bar.suspend(|| {
                    let answer =
                        answer.and_then(|answer| answer.map_err(|error| error.to_string()));
                    if let Err(error) = &answer {
                        diagnostics.report(place.describe(error));
                    }
                    emit(place, answer.as_ref().map_err(String::as_str))
                })
            },
        )?;
        bar.finish_and_clear();
        Ok(diagnostics)
    }

    /// Answers every position, and writes the results in the `layout`.
    pub(crate) fn print<T: Send + 'static>(
        mut self,
        answer: impl Fn(&mut Engine, Question, Watch<'_>) -> Result<T> + Send + Sync + 'static,
        layout: &Layout<T>,
    ) -> Result<()> {
        let mut sink = Sink::new(self.batch.common.out.as_deref(), &self.inputs())?;
        self.resumption = Resumption::beside(sink.path())?;
        sink.write(&layout.header)?;
        let diagnostics = self.each(answer, |place, answer| {
            let text = answer.map_or_else(
                |error| (layout.error)(place, error, &layout.header),
                |answer| (layout.answer)(place, answer),
            );
            Ok(sink.write(text)?)
        })?;
        // An existing file is replaced only if no input failed.
        let written = sink.finish(diagnostics.shortfall());
        self.resumption.finish(written)?;
        diagnostics.exit_result()
    }
}
