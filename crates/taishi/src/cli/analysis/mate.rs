use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use taishi_core::{Game, Position};
use taishi_engine::notation::{ProofFields, usi_moves};
use taishi_engine::{Engine, MateLimits, Proof, Solution, Watch};
use taishi_record::Place;
use taishi_search::{Dual, MAX_MATE_PLIES};

use crate::cli::analysis::batch::{self, Batch, Layout};
use crate::cli::arguments::Format;
use crate::io::answers::Question;

/// Prove the shortest forced win in each position, or that there is none within the limit
///
/// The side to move may be the defender. Of a game, the last position is taken. Of a KIF or PGN that holds a problem with its solution,
/// the first is.
#[derive(clap::Args)]
pub(crate) struct Arguments {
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

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { movetime, nodes, checks_only, .. } = *arguments;
    let rules = arguments.batch.common.rules;
    let limited_by = match (movetime, nodes) {
        (_, None) => "time",
        (None, _) => "nodes",
        _ => "time or nodes",
    };
    let (plies, time) = (arguments.plies, movetime.map(Duration::from_millis));
    let limits = MateLimits { plies, time, nodes, checks_only, ..MateLimits::default() };
    let solve = move |engine: &mut Engine, (mut record, format): Question, watch: Watch<'_>| {
        let mut game = record.settle(rules);
        let is_a_solution = game.outcome().is_some() && *game.start() != Position::start();
        if is_a_solution && format.is_some_and(taishi_record::Format::is_lossless) {
            game = Game::new(*game.start(), game.rules());
        }
        let (solution, plies) = engine.solve_problem(&game, &limits, watch)?;
        Ok(Answer { position: *game.position(), plies, solution, limited_by })
    };
    let layout = match arguments.format {
        Format::Table => Layout { header: String::new(), answer: sentence, error: batch::no_row },
        Format::Jsonl => {
            Layout { header: String::new(), answer: json_line, error: batch::json_error }
        }
    };
    arguments.batch.run(1, solve, &layout)
}

fn sentence(place: &Place, Answer { plies, solution, limited_by, .. }: &Answer) -> String {
    let list = |moves| usi_moves(moves).join(" ");
    let whole = |line: &[_], first: Option<String>| {
        let duals = solution.duals.iter().flatten();
        let later = duals.map(|dual| format!("at ply {} also {}", dual.ply, list(&dual.moves)));
        let unsought =
            solution.duals.is_none().then(|| format!("out of {limited_by} for the later moves"));
        let remarks = first.into_iter().chain(later).chain(unsought).collect::<Vec<_>>().join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
        let unit = if line.len() == 1 { "ply" } else { "plies" };
        format!("{} {unit}: {}{remarks}", line.len(), usi_moves(line).join(" "))
    };
    let verdict = match &solution.proof {
        Proof::Win { line, alternatives } => {
            let first = match &alternatives[..] {
                [] => "the only first move".into(),
                _ => format!("also {}", list(alternatives)),
            };
            format!("mate in {}", whole(line, Some(first)))
        }
        Proof::Loss { line } if line.is_empty() => "the side to move has lost already".into(),
        Proof::Loss { line } => format!("the side to move is mated in {}", whole(line, None)),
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
