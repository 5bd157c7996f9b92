use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Value, json};
use taishi_core::{Move, Position};
use taishi_engine::notation::{score_json, score_text, usi_moves};
use taishi_engine::{Analysis, Engine, Limits, Score, Skill, Watch, hash_size};
use taishi_record::Place;
use taishi_search::{Line, Wdl};

use crate::cli::analysis::batch::{self, Batch, Layout};
use crate::cli::arguments::{SearchLimits, level};
use crate::io::answers::Question;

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
/// Of a game in any other format, the last position is taken.
/// Scores are for the side to move. With no limit given, the search goes to depth 16.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    limits: SearchLimits,
    /// How many of the best lines to give
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// Give the chances of two players at this level, from 1 to 20, which is the engine's own
    #[arg(long, value_name = "N", default_value = "20", value_parser = level())]
    level: Skill,
    /// The hash table for each job [default: to suit the limits]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    hash: Option<u32>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

type Answer = (Position, Analysis, Skill);

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let limits = Limits {
        lines: arguments.multipv.into(),
        ..arguments.limits.or(Limits::depth(Analysis::USUAL_DEPTH))
    };
    let (rules, hash) = (
        arguments.batch.common.rules,
        arguments.hash.map_or(hash_size(&limits), |size| size as usize),
    );
    let level = arguments.level;
    let analyse = move |engine: &mut Engine, (mut record, _): Question, watch: Watch<'_>| {
        let game = record.settle(rules);
        Ok((*game.position(), engine.analyse(&game, &limits, watch), level))
    };
    let layout = match arguments.format {
        Format::Table => Layout {
            header: format!(
                "line  best    score   win  draw  loss  depth      nodes  pv   (chances at level {})\n",
                level.level()
            ),
            answer: table_rows,
            error: batch::no_row,
        },
        Format::Jsonl => {
            Layout { header: String::new(), answer: json_line, error: batch::json_error }
        }
        Format::Csv => Layout {
            header: "line,sfen,multipv,bestmove,cp,mate,win,draw,loss,depth,nodes,pv,error\n"
                .into(),
            answer: csv_rows,
            error: csv_error,
        },
    };
    arguments.batch.run(hash, analyse, &layout)
}

fn table_rows(place: &Place, (_, analysis, level): &Answer) -> String {
    let row = |line: &Line| {
        let (moves, wdl) = (usi_moves(&line.moves), line.wdl(*level));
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

fn wdl_json(Wdl { win, draw, loss }: Wdl) -> Value {
    json!([win, draw, loss])
}

fn json_line(place: &Place, (position, analysis, level): &Answer) -> String {
    let line_json = |line: &Line| json!({ "score": score_json(line.score), "wdl": wdl_json(line.wdl(*level)), "pv": usi_moves(&line.moves) });
    let mut record = json!({
        "line": place.line,
        "sfen": position.to_string(),
        "bestmove": analysis.report.best_move().map(|mv| mv.to_string()),
        "score": score_json(analysis.score),
        "wdl": wdl_json(analysis.wdl(*level)),
        "level": level.level(),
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

fn csv_row(row: impl serde::Serialize) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(row).expect("a flat row can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn csv_rows(place: &Place, (position, analysis, level): &Answer) -> String {
    // A space keeps a spreadsheet from taking a board that starts with `+` for a formula.
    let sfen = position.to_string();
    let sfen = if sfen.starts_with('+') { format!(" {sfen}") } else { sfen };
    let row = |rank: usize, score, Wdl { win, draw, loss }, moves: &[Move]| {
        let (kind, number) = Score::cp_or_mate(score);
        let [cp, mate] = ["cp", "mate"].map(|column| (column == kind).then_some(number));
        let (moves, depth, nodes) = (usi_moves(moves), analysis.depth(), analysis.report.nodes);
        let (place, best) = ((place.line, &sfen, rank), (moves.first(), cp, mate));
        csv_row((place, best, (win, draw, loss), depth, nodes, moves.join(" "), ""))
    };
    let others = analysis.report.lines.iter().zip(1..).skip(1);
    let others = others.map(|(line, rank)| row(rank, line.score, line.wdl(*level), &line.moves));
    std::iter::once(row(1, analysis.score, analysis.wdl(*level), analysis.pv()))
        .chain(others)
        .collect()
}

fn csv_error(place: &Place, error: &str) -> String {
    let guard = if error.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    csv_row((place.line, [""; 11], format!("{guard}{error}")))
}
