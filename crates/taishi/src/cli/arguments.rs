//! Arguments that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{RangedU64ValueParser, TypedValueParser};
use taishi_core::Rules;
use taishi_engine::options::MAX_THREADS;
pub(super) use taishi_engine::options::{all_cores, cap_jobs};
use taishi_engine::{Disk, EnginePool, Knowledge, Options};
use taishi_output::Inputs;
use taishi_record::Filter;
use taishi_report::diagram::Style;
use taishi_search::{Limits, MAX_DEPTH, Skill};

use crate::io::games::Selection;
use crate::io::terminal::print_to_stderr;
use crate::io::{Resumption, sources};

#[derive(clap::Args)]
pub(super) struct RulesArgument {
    /// The rule preset: standard, bare-king or fairy-stockfish
    #[arg(long, value_name = "PRESET", default_value_t)]
    pub(super) rules: Rules,
}

/// The arguments of every command that turns files into results.
#[derive(clap::Args)]
pub(super) struct Common {
    /// Write to this file, and not to standard output
    #[arg(long, short, visible_alias = "output", value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The rule preset: standard, bare-king or fairy-stockfish [default: the record's, or standard]
    #[arg(long, value_name = "PRESET")]
    pub(super) rules: Option<Rules>,
}

/// The arguments of every command that reads many games.
#[derive(clap::Args)]
pub(super) struct Games {
    /// Files or folders of games: any record, match output or self-play [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
    #[command(
        flatten,
        next_help_heading = "Choosing games (a flag that is repeated passes any of its values)"
    )]
    filter: Filter,
}

impl Games {
    /// Returns the selection of games and the output's path. The selection is every game that passes the filters, or
    /// just the game whose number is `only`.
    pub(super) fn select(&self, only: Option<u64>) -> Result<(Selection, Option<&Path>)> {
        let Common { out, rules } = &self.common;
        let sources = match out {
            Some(out) => sources::expand_apart_from(out, &self.files)?,
            None => sources::expand(&self.files)?,
        };
        Ok((
            Selection { sources, rules: *rules, filter: self.filter.clone(), only },
            out.as_deref(),
        ))
    }
}

/// Loads the built-in network and book, and the tablebase in a folder.
pub(super) fn load_tables(folder: &str) -> Result<Knowledge> {
    let knowledge = Knowledge::default().with_tables(folder, &Disk)?;
    knowledge.tables().on_fault(|fault| print_to_stderr!("warning: {fault}"));
    if knowledge.tables().names().is_empty() {
        print_to_stderr!(
            "note: {folder} has no tables. Only those of three pieces, which are built in, are used"
        );
    }
    Ok(knowledge)
}

/// The arguments of every command that searches.
#[derive(clap::Args)]
pub(super) struct KnowledgeArguments {
    /// A network file to use, or `handwritten`
    #[arg(long, value_name = "FILE", default_value = Knowledge::BUILT_IN)]
    network: String,
    /// A tablebase's folder, made by `taishi tables build`, or several folders joined as in `PATH`
    #[arg(long, value_name = "DIR")]
    tables: Option<String>,
}

impl KnowledgeArguments {
    pub(super) fn load(&self) -> Result<Knowledge> {
        let with_tables = self.tables.as_deref().map(load_tables).transpose()?;
        Ok(with_tables.unwrap_or_default().with_network(&self.network, &Disk)?)
    }

    /// Adds the network's file to the `inputs`, so that no output may overwrite it.
    pub(super) fn add_to(&self, inputs: Inputs) -> Inputs {
        inputs.with(&self.network)
    }
}

/// The arguments of every command that distributes positions over several engines.
#[derive(clap::Args)]
pub(super) struct PoolArguments {
    /// The positions to work on at once [default: enough to use every core]
    #[arg(long, short, value_parser = thread_count())]
    jobs: Option<usize>,
    #[command(flatten)]
    knowledge: KnowledgeArguments,
}

impl PoolArguments {
    pub(super) fn start(&self, hash_megabytes: usize) -> Result<EnginePool> {
        self.start_with(&Options { hash_megabytes, ..Options::default() }, &Resumption::default())
    }

    pub(super) fn start_with(
        &self,
        options: &Options,
        resumption: &Resumption,
    ) -> Result<EnginePool> {
        let jobs = self.jobs.map_or((all_cores() / options.threads).max(1), cap_jobs);
        Ok(EnginePool::new(jobs, options, &resumption.add_to(self.knowledge.load()?))?)
    }

    pub(super) fn add_to(&self, inputs: Inputs) -> Inputs {
        self.knowledge.add_to(inputs)
    }
}

/// Rows for people, or a line of JSON for each.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[value(alias = "text")]
    Table,
    #[value(alias = "json")]
    Jsonl,
}

pub(super) fn level() -> impl TypedValueParser<Value = Skill> {
    clap::value_parser!(i64).range(1..=Skill::MAX.level().into()).map(Skill::new)
}

pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    (1..=MAX_THREADS as u64).into()
}

#[derive(clap::Args)]
pub(super) struct SearchLimits {
    /// Search each position to this depth
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Search each position for this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for this long
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    movetime: Option<u64>,
}

impl SearchLimits {
    pub(super) fn or(&self, default: Limits) -> Limits {
        let movetime = self.movetime.map(std::time::Duration::from_millis);
        let limits = Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() };
        if limits.is_bounded() { limits } else { default }
    }
}

#[derive(clap::Args)]
pub(super) struct PieceStyle {
    /// Draw pieces with letters and move marks, and not with kanji
    #[arg(long)]
    letters: bool,
}

impl PieceStyle {
    pub(super) fn style(&self) -> Style {
        if self.letters { Style::Letters } else { Style::Kanji }
    }
}
