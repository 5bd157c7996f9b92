use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use taishi_core::{Game, Position};
use taishi_engine::notation::{ProofFields, usi_moves};
use taishi_engine::{Engine, MateLimits, Proof, Solution, Watch};
use taishi_record::Place;
use taishi_search::{Dual, MAX_MATE_PLIES};

use super::arguments::Format;
use super::batch::{self, Batch, Layout};
use crate::io::answers::Question;

/// Prove the shortest forced win in each position, or that there is none within the limit
///
/// Of a game, the last position is taken. Of a KIF or PGN that holds a problem with its solution,
/// the first is.
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    batch: Batch,
    /// The longest win to look for [default: 7; 21 with --checks-only; 199 with --movetime or
    /// --nodes; any length in a solved ending]
    #[arg(long, visible_alias = "depth", alias = "max-plies", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_MATE_PLIES)))]
    plies: Option<u32>,
    /// Give up on a position after this long
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// Give up on a position after about this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Let the attacker play only checks, as in shogi problems
    #[arg(long)]
    checks_only: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

struct Answer {
    position: Position,
    /// The longest win that was looked for.
    plies: u32,
    solution: Solution,
    /// What it may have run out of.
    limited_by: &'static str,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { movetime, nodes, checks_only, .. } = *arguments;
    let rules = arguments.batch.common.rules;
    let limited_by = match (movetime, nodes) {
        (_, None) => "time",
        (None, _) => "nodes",
        _ => "time or nodes",
    };
    let limits =
        MateLimits::default().with_time(movetime.map(Duration::from_millis)).with_nodes(nodes);
    let limits =
        limits.with_plies(arguments.plies).with_checks_only(checks_only).with_alternatives(true);
    let solve = move |engine: &mut Engine, (mut record, format): Question, watch: Watch<'_>| {
        let mut game = record.settle(rules);
        let is_a_solution = game.outcome().is_some() && *game.start() != Position::start();
        if is_a_solution && format.is_some_and(taishi_record::Format::is_lossless) {
            game = Game::new(*game.start(), game.rules());
        }
        let plies = engine.mate_horizon(&game, &limits);
        let solution = engine.prove_mate(&game, &limits.clone().with_plies(plies), watch);
        Answer { position: *game.position(), plies, solution, limited_by }
    };
    let layout = match arguments.format {
        Format::Table => Layout { header: "", answer: sentence, error: batch::no_row },
        Format::Jsonl => Layout { header: "", answer: json_line, error: batch::json_error },
    };
    arguments.batch.run(1, solve, &layout)
}

fn sentence(place: &Place, Answer { plies, solution, limited_by, .. }: &Answer) -> String {
    let list = |moves| usi_moves(moves).join(" ");
    let verdict = match &solution.proof {
        Proof::Win { line, alternatives } => {
            let first = if alternatives.is_empty() {
                "the only first move".into()
            } else {
                format!("also {}", list(alternatives))
            };
            let later = solution
                .duals
                .iter()
                .flatten()
                .map(|dual| format!("; at ply {} also {}", dual.ply, list(&dual.moves)));
            let unsought = solution
                .duals
                .is_none()
                .then(|| format!("; out of {limited_by} for the later moves"));
            let (unit, later) = (
                if line.len() == 1 { "ply" } else { "plies" },
                later.chain(unsought).collect::<String>(),
            );
            format!("mate in {} {unit}: {} ({first}{later})", line.len(), list(line))
        }
        Proof::NoWin => format!("no mate within {plies} plies"),
        Proof::Unknown { searched_plies } => {
            format!("out of {limited_by}; no mate within {searched_plies} plies")
        }
    };
    format!("{:>4}  {verdict}\n", place.line)
}

fn json_line(place: &Place, Answer { position, plies, solution, .. }: &Answer) -> String {
    let proof = ProofFields::of(&solution.proof, *plies);
    let dual = |dual: &Dual| json!({ "ply": dual.ply, "moves": usi_moves(&dual.moves) });
    let record = json!({
        "line": place.line,
        "sfen": position.to_string(),
        "result": proof.result,
        "plies": proof.plies,
        "pv": usi_moves(proof.line),
        "alternatives": usi_moves(proof.alternatives),
        "duals": solution.duals.as_ref().map(|duals| duals.iter().map(dual).collect::<Vec<_>>()),
        "searched_plies": proof.searched_plies,
    });
    format!("{record}\n")
}
