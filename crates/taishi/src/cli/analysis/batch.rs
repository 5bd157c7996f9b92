//! The code that `analyse` and `mate` share: reading a list of positions, and writing a result for each position.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use taishi_engine::{Engine, Options, Watch};
use taishi_output::{Inputs, Sink};
use taishi_record::{Place, Source, extension, one_line};

use crate::cli::analysis::csv;
use crate::cli::arguments::{Common, PoolArguments};
use crate::cli::progress;
use crate::io::answers::{self, Failure, Plies, Question};
use crate::io::origin::Origin;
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

/// What the engine has found, with what the input says about the position.
pub(crate) struct Answer<T> {
    pub(crate) origin: Origin,
    pub(crate) found: T,
}

/// An output format.
pub(crate) struct Layout<T> {
    header: String,
    answer: fn(&Place, &Answer<T>) -> String,
    /// Formats the row of a position that failed, from its place, the error and the header, which gives CSV
    /// its columns.
    error: fn(&Place, &Failure, &str) -> String,
    /// Whether a heading names each of several files. The other formats name the file in every row.
    heads_files: bool,
}

impl<T: Serialize> Layout<T> {
    /// A table has no row for an error, since that goes to standard error anyway.
    pub(crate) fn table(header: String, rows: fn(&Place, &Answer<T>) -> String) -> Self {
        Self { header, answer: rows, error: |_, _, _| String::new(), heads_files: true }
    }

    pub(crate) fn json() -> Self {
        Self { header: String::new(), answer: json_line, error: json_error, heads_files: false }
    }

    /// The rows must end in the [cells of their origin](csv::origin), whose columns are added here.
    pub(crate) fn csv(columns: &str, rows: fn(&Place, &Answer<T>) -> String) -> Self {
        let header = format!("{columns},{}\n", csv::ORIGIN_COLUMNS);
        Self { header, answer: rows, error: csv::error_row, heads_files: false }
    }
}

/// The note on a position's line, as the end of a row in a table.
pub(crate) fn note_in_table(origin: &Origin) -> String {
    origin.note.as_ref().map_or(String::new(), |note| format!("  # {}", one_line(note)))
}

fn json_line<T: Serialize>(place: &Place, Answer { origin, found }: &Answer<T>) -> String {
    json_row(place, origin, found)
}

fn json_row(place: &Place, origin: &Origin, found: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Row<'a, T> {
        line: usize,
        file: &'a str,
        #[serde(flatten)]
        origin: &'a Origin,
        #[serde(flatten)]
        found: T,
    }
    let row = Row { line: place.line, file: &place.source, origin, found };
    format!("{}\n", serde_json::json!(row))
}

fn json_error(place: &Place, Failure { origin, cause }: &Failure, _: &str) -> String {
    json_row(place, origin, serde_json::json!({ "error": cause }))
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
        answer: impl Fn(&mut Engine, &Question, Watch<'_>) -> Result<T> + Send + Sync + 'static,
        mut emit: impl FnMut(&Place, Result<&T, &Failure>) -> Result<()>,
    ) -> Result<Diagnostics> {
        let pool = self.batch.pool.start_with(&self.options, &self.resumption)?;
        let bar = progress::counter(|| answers::count(&self.sources, self.plies));
        let mut diagnostics = Diagnostics::default();
        let shown = bar.clone();
        let watched = move |engine: &mut Engine, question: &Question, watch: Watch<'_>| {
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
                    if let Err(failure) = &answer {
                        diagnostics.report(place.describe(&failure.cause));
                    }
                    emit(place, answer.as_ref())
                })
            },
        )?;
        bar.finish_and_clear();
        Ok(diagnostics)
    }

    /// Answers every position, and writes the results in the `layout`.
    pub(crate) fn print<T: Send + 'static>(
        mut self,
        answer: impl Fn(&mut Engine, &Question, Watch<'_>) -> Result<Answer<T>> + Send + Sync + 'static,
        layout: &Layout<T>,
    ) -> Result<()> {
        let mut sink = Sink::new(self.batch.common.out.as_deref(), &self.inputs())?;
        self.resumption = Resumption::beside(sink.path())?;
        sink.write(&layout.header)?;
        let needs_headings = layout.heads_files && self.sources.len() > 1;
        let mut headed_file = String::new();
        let diagnostics = self.each(answer, |place, answer| {
            if needs_headings && answer.is_ok() && headed_file != place.source {
                headed_file.clone_from(&place.source);
                sink.write(format!("{}:\n", one_line(&headed_file)))?;
            }
            let text = answer.map_or_else(
                |failure| (layout.error)(place, failure, &layout.header),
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
