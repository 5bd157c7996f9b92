use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use taishi_core::{Game, Position};
use taishi_search::{Control, MAX_MATE_PLIES, MateLimits, Proof, prove_mate};

use super::arguments::{Common, all_cores, thread_count};
use super::batch::{self, Layout};
use crate::analysis::usi_moves;
use crate::position_stream::Place;

const DEFAULT_PLIES: u32 = 7;
const DEFAULT_PLIES_BY_CHECKS: u32 = 21;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Table,
    #[value(alias = "json")]
    Jsonl,
}

/// Prove the shortest forced win in each position, or that there is none within the limit
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files with one position a line, or positions themselves [default: standard input]
    files: Vec<PathBuf>,
    /// The longest win to look for [default: 7; 21 with --checks-only; 199 with --movetime]
    #[arg(long, visible_alias = "depth", alias = "max-plies", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_MATE_PLIES)))]
    plies: Option<u32>,
    /// Give up on a position after this long
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// Let the attacker play only checks, as in shogi problems
    #[arg(long)]
    checks_only: bool,
    /// The positions to solve at once
    #[arg(long, short, default_value_t = all_cores(), value_parser = thread_count())]
    jobs: usize,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

/// A position, the limit on plies, and what was proved.
type Answer = (Position, u32, Proof);

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let plies = arguments.plies.unwrap_or(match (arguments.movetime, arguments.checks_only) {
        (Some(_), _) => MAX_MATE_PLIES,
        (None, true) => DEFAULT_PLIES_BY_CHECKS,
        (None, false) => DEFAULT_PLIES,
    });
    let mut limits = MateLimits::default();
    (limits.plies, limits.time) = (Some(plies), arguments.movetime.map(Duration::from_millis));
    (limits.checks_only, limits.alternatives) = (arguments.checks_only, true);
    let solve = |game: &Game| (*game.position(), plies, prove_mate(game, &limits, &Control::new()));
    let layout = match arguments.format {
        Format::Table => Layout { header: "", answer: sentence, error: batch::no_row },
        Format::Jsonl => Layout { header: "", answer: json_line, error: batch::json_error },
    };
    batch::run(&arguments.files, &arguments.common, vec![solve; arguments.jobs], &layout)
}

fn sentence(place: &Place, (_, limit, proof): &Answer) -> String {
    let verdict = match proof {
        Proof::Win { line, alternatives } => {
            let others = if alternatives.is_empty() {
                "the only first move".into()
            } else {
                format!("also {}", usi_moves(alternatives).join(" "))
            };
            format!(
                "mate in {} {}: {} ({others})",
                line.len(),
                if line.len() == 1 { "ply" } else { "plies" },
                usi_moves(line).join(" ")
            )
        }
        Proof::NoWin => format!("no mate within {limit} plies"),
        Proof::Unknown { searched_plies } => {
            format!("out of time; no mate within {searched_plies} plies")
        }
    };
    format!("{:>4}  {verdict}\n", place.line)
}

fn json_line(place: &Place, (position, limit, proof): &Answer) -> String {
    let (result, searched, line, alternatives): (_, _, &[_], &[_]) = match proof {
        Proof::Win { line, alternatives } => ("mate", line.len() as u32, line, alternatives),
        Proof::NoWin => ("nomate", *limit, &[], &[]),
        Proof::Unknown { searched_plies } => ("timeout", *searched_plies, &[], &[]),
    };
    let record = json!({
        "line": place.line,
        "sfen": position.to_string(),
        "result": result,
        "plies": (!line.is_empty()).then_some(line.len()),
        "pv": usi_moves(line),
        "alternatives": usi_moves(alternatives),
        "searched_plies": searched,
    });
    format!("{record}\n")
}
