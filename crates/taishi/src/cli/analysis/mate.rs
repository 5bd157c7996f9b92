use std::time::Duration;

use anyhow::Result;
use taishi_core::{Game, Position};
use taishi_engine::{Engine, MateLimits, Problem, Watch};
use taishi_output::RecordSink;
use taishi_record::{Place, extension};
use taishi_search::MAX_MATE_PLIES;

use crate::cli::analysis::batch::{self, Batch, Layout};
use crate::cli::arguments::Format;
use crate::io::answers::Question;

/// Prove a forced win in each position and shorten it, or prove that there is none within the limit
///
/// With no limit given, every line of 7 plies is searched, or of 21 with --checks-only, and then
/// longer wins are sought for a few seconds. If --out ends in .kif, .kifu or .pgn, the solution is
/// written as a record, with each defence as a variation.
///
/// The side to move may be the defender. Of a game, the last position is taken. Of a KIF or PGN that
/// holds a problem with its solution, the first is.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    batch: Batch,
    /// The longest win to look for. As the only limit, it makes the answer exact however long that takes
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
    /// List the other first moves that win within --plies [default for that: 4 more than the solution, and at least 7]
    #[arg(long)]
    cooks: bool,
    /// How to print the results [default: table]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { ref batch, plies, movetime, nodes, checks_only, cooks, format } = *arguments;
    let (rules, out) = (batch.common.rules, batch.common.out.as_deref());
    let as_record = out.and_then(|out| taishi_record::Format::named(&extension(out)));
    let as_record = as_record.filter(|as_record| as_record.is_lossless() && format.is_none());
    let (time, variations) = (movetime.map(Duration::from_millis), as_record.is_some());
    let limits =
        MateLimits { plies, time, nodes, checks_only, cooks, variations, ..MateLimits::default() };
    let solve = move |engine: &mut Engine, question: Question, watch: Watch<'_>| {
        let mut game = question.game(rules)?;
        let is_a_solution = game.outcome().is_some() && *game.start() != Position::start();
        if is_a_solution && question.format.is_some_and(taishi_record::Format::is_lossless) {
            game = Game::new(*game.start(), game.rules());
        }
        Ok(engine.solve_problem(&game, &limits, watch)?)
    };
    let work = batch.work(Problem::HASH_MEGABYTES)?;
    if let Some(format) = as_record {
        let inputs = work.inputs();
        let mut sink = RecordSink::new(out, format, &inputs, false)?;
        let problems = work.each(solve, |_, answer| {
            answer.map_or(Ok(()), |problem| sink.add(&problem.to_record()))
        })?;
        return problems.finish(sink).and(problems.verdict());
    }
    let layout = match format {
        Some(Format::Jsonl) => {
            Layout { header: String::new(), answer: json_line, error: batch::json_error }
        }
        _ => Layout { header: String::new(), answer: sentence, error: batch::no_row },
    };
    work.print(solve, &layout)
}

fn sentence(place: &Place, problem: &Problem) -> String {
    format!("{:>4}  {}\n", place.line, problem.to_text())
}

fn json_line(place: &Place, problem: &Problem) -> String {
    let mut fields = serde_json::json!({ "line": place.line });
    for (name, value) in problem.to_json() {
        fields[name] = value;
    }
    format!("{fields}\n")
}
