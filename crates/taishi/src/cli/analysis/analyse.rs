use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use taishi_core::{Move, Position};
use taishi_engine::notation::{score_json, score_text, usi_line, usi_moves};
use taishi_engine::{Analysis, Engine, Limits, Score, Skill, Watch, hash_size};
use taishi_record::Place;
use taishi_search::{Line, Wdl};

use crate::cli::analysis::batch::{self, Batch, Format, Layout};
use crate::cli::analysis::csv;
use crate::cli::arguments::{SearchLimits, level, thread_count};
use crate::io::answers::{Plies, Question};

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
    /// Search only these first moves, as in `7g7f,2g2f`
    #[arg(long, value_name = "MOVE", num_args = 1.., value_delimiter = ',', value_parser = moves)]
    searchmoves: Vec<MoveList>,
    /// Of each game, take the position after this many moves
    #[arg(long, value_name = "N", conflicts_with = "every_ply")]
    ply: Option<usize>,
    /// Of each game, take every position
    #[arg(long)]
    every_ply: bool,
    /// Add what the opponent would do if it were their move
    #[arg(long)]
    threat: bool,
    /// The threads for each position. With more than one, the answers vary from run to run
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Give the chances of two players at this level, from 1 to 20, which is the engine's own
    #[arg(long, value_name = "N", default_value = "20", value_parser = level())]
    level: Skill,
    /// The hash table for each job [default: to suit the limits]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    hash: Option<u32>,
}

type MoveList = Vec<Move>;

fn moves(text: &str) -> Result<MoveList> {
    Ok(text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
}

struct Answer {
    position: Position,
    analysis: Analysis,
    level: Skill,
    /// Whether the threat was asked for. The ply is here only if it was.
    has_threat: bool,
    ply: Option<usize>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { level, threat, every_ply, .. } = *arguments;
    let limits = Limits {
        lines: arguments.multipv.into(),
        moves: arguments.searchmoves.concat(),
        ..arguments.limits.or(Limits::depth(Analysis::USUAL_DEPTH))
    };
    let mut work =
        arguments.batch.work(arguments.hash.map_or(hash_size(&limits), |size| size as usize))?;
    work.options.threads = arguments.threads;
    work.plies =
        if every_ply { Plies::Every } else { arguments.ply.map_or(Plies::Last, Plies::One) };
    let (rules, has_ply) = (arguments.batch.common.rules, every_ply || arguments.ply.is_some());
    let analyse = move |engine: &mut Engine, question: Question, watch: Watch<'_>| {
        let place = if every_ply { format!("at ply {}, ", question.ply) } else { String::new() };
        question.with_game(rules, |game| {
            let analysis = engine.examine(game, &limits, threat, watch);
            Ok(Answer {
                position: *game.position(),
                analysis: analysis.map_err(|error| anyhow!("{place}{error}"))?,
                level,
                has_threat: threat,
                ply: has_ply.then_some(question.ply),
            })
        })
    };
    let when = |is_wanted, columns| if is_wanted { columns } else { "" };
    let layout = match arguments.batch.format().unwrap_or(Format::Table) {
        Format::Table => Layout {
            header: format!(
                "line{}  best    score   win  draw  loss  depth      nodes  pv   (chances at level {})\n",
                when(has_ply, "  ply"),
                level.level()
            ),
            answer: table_rows,
            error: batch::no_row,
        },
        Format::Jsonl => {
            Layout { header: String::new(), answer: json_line, error: batch::json_error }
        }
        Format::Csv => Layout {
            header: format!(
                "line,sfen,multipv,bestmove,cp,mate,win,draw,loss,depth,nodes,pv,error{}{}\n",
                when(has_ply, ",ply"),
                when(threat, ",threat_cp,threat_mate,threat_pv")
            ),
            answer: csv_rows,
            error: csv::error_row,
        },
    };
    work.print(analyse, &layout)
}

fn table_rows(place: &Place, Answer { analysis, level, ply, .. }: &Answer) -> String {
    let place =
        format!("{:>4}{}", place.line, ply.map_or(String::new(), |ply| format!("{ply:>5}")));
    let row = |line: &Line| {
        let (wdl, score, nodes) = (line.wdl(*level), score_text(line.score), analysis.report.nodes);
        let chances = [wdl.win, wdl.draw, wdl.loss]
            .map(|chance| format!("{:>5.0}%", f64::from(chance) / 10.0))
            .concat();
        format!(
            "{place}  {:<6}{score:>7}{chances}{:>7}{nodes:>11}  {}\n",
            line.moves[0].to_string(),
            line.depth,
            usi_line(&line.moves)
        )
    };
    let threat = |line: &Line| {
        format!(
            "{place}  threat, {} for the opponent: {}\n",
            score_text(line.score),
            usi_line(&line.moves)
        )
    };
    match analysis.outcome {
        Some(outcome) => format!("{place}  The game is over. {outcome}\n"),
        None => analysis
            .report
            .lines
            .iter()
            .map(row)
            .chain(analysis.threat.iter().map(threat))
            .collect(),
    }
}

fn wdl_json(Wdl { win, draw, loss }: Wdl) -> Value {
    json!([win, draw, loss])
}

fn json_line(
    place: &Place,
    Answer { position, analysis, level, has_threat, ply }: &Answer,
) -> String {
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
    if let Some(ply) = ply {
        record["ply"] = json!(ply);
    }
    if *has_threat {
        record["threat"] = analysis.threat.as_ref().map(line_json).into();
    }
    if let Some(outcome) = analysis.outcome {
        record["result"] = json!({ "winner": outcome.winner.map(taishi_core::Color::name), "reason": outcome.reason.name() });
    }
    format!("{record}\n")
}

/// A score in one of two columns, `cp` and `mate`.
fn csv_score(score: Option<Score>) -> [String; 2] {
    let number = |column| score.map(Score::cp_or_mate).filter(|(kind, _)| *kind == column);
    ["cp", "mate"]
        .map(|column| number(column).map_or(String::new(), |(_, number)| number.to_string()))
}

fn csv_rows(
    place: &Place,
    Answer { position, analysis, level, has_threat, ply }: &Answer,
) -> String {
    let mut extras = Vec::from_iter(ply.map(|ply| ply.to_string()));
    if *has_threat {
        extras.extend(csv_score(analysis.threat.as_ref().map(|line| line.score)));
        extras.push(analysis.threat.as_ref().map_or(String::new(), |line| usi_line(&line.moves)));
    }
    let sfen = csv::sfen(position);
    let row = |rank: usize, score, Wdl { win, draw, loss }, moves: &[Move]| {
        let [cp, mate] = csv_score(Some(score));
        let (moves, depth, nodes) = (usi_moves(moves), analysis.depth(), analysis.report.nodes);
        let (place, best) = ((place.line, &sfen, rank), (moves.first(), cp, mate));
        csv::row((place, best, (win, draw, loss), depth, nodes, moves.join(" "), "", &extras))
    };
    let others = analysis.report.lines.iter().zip(1..).skip(1);
    let others = others.map(|(line, rank)| row(rank, line.score, line.wdl(*level), &line.moves));
    std::iter::once(row(1, analysis.score, analysis.wdl(*level), analysis.pv()))
        .chain(others)
        .collect()
}
