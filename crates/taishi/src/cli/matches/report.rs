//! `taishi report`, which gives the result of a match from its folders.

use std::path::PathBuf;

use anyhow::Result;
use taishi_arena::Standings;

use crate::io::terminal::say;

/// Give the result of a match from its folder, or pool its shards and its other runs
#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Folders written by `taishi match --out`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(in crate::cli) fn run(arguments: &Arguments) -> Result<()> {
    print_summary(&taishi_arena::merge(&arguments.folders)?, arguments.json)
}

pub(super) fn print_summary(standings: &Standings, as_json: bool) -> Result<()> {
    let summary = standings.summary();
    let text = if as_json { serde_json::to_string(&summary)? } else { summary.to_string() };
    say!("{text}");
    Ok(())
}
