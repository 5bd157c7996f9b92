//! `taishi mate`.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use taishi_engine::notation::usi_line;
use taishi_engine::{Engine, MateLimits, Problem, Watch};
use taishi_output::RecordSink;
use taishi_record::{Place, Record, append, extension};
use taishi_search::{Dual, MAX_MATE_PLIES};

use crate::cli::analysis::batch::{self, Answer, Batch, Format, Layout};
use crate::cli::analysis::csv;
use crate::io::answers::Question;

const CSV_COLUMNS: &str =
    "line,sfen,result,plies,pv,alternatives,duals,searched_plies,cooks,cooks_searched_plies,error";

/// Prove a forced win in each position and shorten it, or prove that there is none within the limit
///
/// With no limit given, every line of 7 plies is searched, or of 21 with --checks-only, and then
/// longer wins are sought for a few seconds. If --out ends in .kif, .kifu or .pgn, the solution is
/// written as a record, with each defence as a variation.
///
/// The side to move may be the defender. For a game, the last position is solved. For a KIF or PGN record that holds
/// a problem with its solution, the first position is solved.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    batch: Batch,
    /// The longest win to look for. If this is the only limit, the result is exact, however long the search takes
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
    /// List the other first moves that win within --plies [which then defaults to 4 more than the solution, and at
    /// least 7]
    #[arg(long)]
    cooks: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { ref batch, plies, movetime, nodes, checks_only, cooks } = *arguments;
    let format = batch.format();
    let out = batch.common.out.as_deref();
    let as_record = out.and_then(|out| taishi_record::Format::named(&extension(out)));
    let as_record = as_record.filter(|as_record| as_record.is_lossless() && format.is_none());
    let limits = MateLimits {
        plies,
        time: movetime.map(Duration::from_millis),
        nodes,
        checks_only,
        cooks,
        variations: as_record.is_some(),
        ..Problem::composers_limits()
    };
    let solve = move |engine: &mut Engine, question: &Question, watch: Watch<'_>| {
        question.with_game(|game| {
            let posed = Problem::posed_by(game, question.format);
            let problem = engine.prove(&posed, &limits, watch)?;
            Ok(Answer { origin: question.origin(posed.moves().len()), found: problem })
        })
    };
    let work = batch.work(Problem::HASH_MEGABYTES)?;
    if let Some(format) = as_record {
        let inputs = work.inputs();
        let mut sink = RecordSink::new(out, format, &inputs, false)?;
        let diagnostics = work.each(solve, |_, answer| {
            answer.map_or(Ok(()), |answer| Ok(sink.add(&solution_record(answer))?))
        })?;
        return diagnostics.finish(sink).and(diagnostics.exit_result());
    }
    let layout = match format {
        Some(Format::Jsonl) => Layout::json(),
        Some(Format::Csv) => Layout::csv(CSV_COLUMNS, csv_row),
        _ => Layout::table(String::new(), sentence),
    };
    work.print(solve, &layout)
}

/// The solution as a record, whose first comment ends with the note on the problem's line.
fn solution_record(Answer { origin, found: problem }: &Answer<Problem>) -> Record {
    let mut record = problem.to_record();
    append(&mut record.comment, origin.note.as_deref().unwrap_or_default());
    record
}

fn sentence(place: &Place, Answer { origin, found: problem }: &Answer<Problem>) -> String {
    format!("{:>4}  {}{}\n", place.line, problem.to_text(), batch::note_in_table(origin))
}

/// Formats a problem as a CSV row. A dual (a later move that wins as fast) is written `PLY:MOVE`, and a cook
/// (another first move that wins) is written `MOVE:PLIES`. An unknown list of alternatives or duals is `?`, to
/// distinguish it from an empty list.
fn csv_row(place: &Place, Answer { origin, found: problem }: &Answer<Problem>) -> String {
    let solution = &problem.solution;
    let unknown = || "?".to_owned();
    let alternatives = solution.alternatives.as_deref().map_or_else(unknown, usi_line);
    let duals = match &solution.duals {
        None if solution.plies().is_some() => unknown(),
        duals => {
            let each =
                |dual: &Dual| dual.moves.iter().map(|mv| format!("{}:{mv}", dual.ply)).join(" ");
            duals.iter().flatten().map(each).join(" ")
        }
    };
    let cooks = solution.cooks.iter().flat_map(|cooks| &cooks.moves);
    let no_error = "";
    csv::row((
        (place.line, csv::sfen(problem.position()), solution.proof.name(), solution.plies()),
        (usi_line(&solution.line), alternatives, duals, solution.searched_plies),
        cooks.map(|(mv, plies)| format!("{mv}:{plies}")).join(" "),
        solution.cooks.as_ref().map(|cooks| cooks.searched_plies),
        no_error,
        csv::origin(place, origin),
    ))
}
