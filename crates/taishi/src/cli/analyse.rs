use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use taishi_core::{Game, Position};
use taishi_search::{Control, Limits, Searcher};

use super::arguments::{Common, SearchLimits, all_cores, thread_count};
use super::batch::{self, Layout};
use crate::analysis::{
    Analysis, hash_size, line_json, score_json, score_text, usi_moves, wdl_json,
};
use crate::network_file;
use crate::position_stream::Place;

const DEFAULT_DEPTH: u32 = 16;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    #[value(alias = "json")]
    Jsonl,
    Csv,
}

/// Find the best move and the score for each position in a list
///
/// A line is an SFEN, a Fairy-Stockfish FEN, or a `position` command with or without that word.
/// Scores are for the side to move. With no limit given, the search goes to depth 16.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files with one position a line, or positions themselves [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    limits: SearchLimits,
    /// How many of the best lines to give
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// The positions to search at once
    #[arg(long, short, default_value_t = all_cores(), value_parser = thread_count())]
    jobs: usize,
    /// The hash table for each job [default: to suit the limits]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    hash: Option<u32>,
    /// A network file to use
    #[arg(long, value_name = "FILE", default_value = network_file::BUILT_IN)]
    network: String,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

type Answer = (Position, Analysis);

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut limits = arguments.limits.or(Limits::depth(DEFAULT_DEPTH));
    limits.lines = arguments.multipv.into();
    let (limits, evaluator) = (&limits, network_file::evaluator(&arguments.network)?);
    let worker = |_| {
        let mut searcher =
            Searcher::new(arguments.hash.map_or(hash_size(limits), |size| size as usize))?;
        searcher.set_evaluator(evaluator.clone());
        Ok(move |game: &Game| {
            (*game.position(), Analysis::of(game, &mut searcher, limits, &Control::new()))
        })
    };
    let workers = (0..arguments.jobs).map(worker).collect::<Result<_>>()?;
    let layout = match arguments.format {
        Format::Table => Layout {
            header: "line  best    score   win  draw  loss  depth      nodes  pv\n",
            answer: table_rows,
            error: batch::no_row,
        },
        Format::Jsonl => Layout { header: "", answer: json_line, error: batch::json_error },
        Format::Csv => Layout {
            header: "line,sfen,multipv,bestmove,cp,mate,win,draw,loss,depth,nodes,pv,error\n",
            answer: csv_rows,
            error: csv_error,
        },
    };
    batch::run(&arguments.files, &arguments.common, workers, &layout)
}

fn table_rows(place: &Place, (_, analysis): &Answer) -> String {
    let row = |line: &taishi_search::Line| {
        let (moves, wdl) = (usi_moves(&line.moves), line.score.wdl());
        let chances = [wdl.win, wdl.draw, wdl.loss]
            .map(|chance| format!("{:>5.0}%", f64::from(chance) / 10.0))
            .concat();
        let (number, score, nodes) = (place.line, score_text(line.score), analysis.report.nodes);
        format!(
            "{number:>4}  {:<6}{score:>7}{chances}{:>7}{nodes:>11}  {}\n",
            moves[0],
            line.depth,
            moves.join(" ")
        )
    };
    match analysis.outcome {
        Some(outcome) => format!("{:>4}  The game is over. {outcome}\n", place.line),
        None => analysis.report.lines.iter().map(row).collect(),
    }
}

fn json_line(place: &Place, (position, analysis): &Answer) -> String {
    let mut record = json!({
        "line": place.line,
        "sfen": position.to_string(),
        "bestmove": analysis.report.best_move().map(|mv| mv.to_string()),
        "score": score_json(analysis.score),
        "wdl": wdl_json(analysis.wdl),
        "depth": analysis.depth(),
        "nodes": analysis.report.nodes,
        "pv": usi_moves(analysis.pv()),
        "lines": analysis.report.lines.iter().map(line_json).collect::<Vec<_>>(),
    });
    if let Some(outcome) = analysis.outcome {
        record["result"] = json!({ "winner": outcome.winner.map(taishi_core::Color::name), "reason": outcome.reason.name() });
    }
    format!("{record}\n")
}

fn csv_rows(place: &Place, (position, analysis): &Answer) -> String {
    // A space keeps a spreadsheet from taking a board that starts with `+` for a formula.
    let sfen = position.to_string();
    let sfen = if sfen.starts_with('+') { format!("\" {sfen}\"") } else { sfen };
    let row = |rank: usize, score, taishi_search::Wdl { win, draw, loss }, moves: &[_]| {
        let score = match score {
            taishi_search::Score::Cp(value) => format!("{value},"),
            taishi_search::Score::Mate(plies) => format!(",{plies}"),
        };
        let (moves, depth, nodes) = (usi_moves(moves), analysis.depth(), analysis.report.nodes);
        let best = moves.first().map_or("", String::as_str);
        format!(
            "{},{sfen},{rank},{best},{score},{win},{draw},{loss},{depth},{nodes},{},\n",
            place.line,
            moves.join(" ")
        )
    };
    let others = analysis
        .report
        .lines
        .iter()
        .zip(1..)
        .skip(1)
        .map(|(line, rank)| row(rank, line.score, line.score.wdl(), &line.moves));
    std::iter::once(row(1, analysis.score, analysis.wdl, analysis.pv())).chain(others).collect()
}

fn csv_error(place: &Place, error: &str) -> String {
    let guard = if error.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{},,,,,,,,,,,,\"{guard}{}\"\n", place.line, error.replace('"', "\"\""))
}
