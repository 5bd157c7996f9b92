//! `taishi analyse`.

use std::fmt::Write;

use anyhow::{Result, bail};
use taishi_core::Move;
use taishi_engine::notation::{score_text, usi_line};
use taishi_engine::{
    AnalysedLine, Analysis, Engine, Inquiry, Limits, Score, Skill, Watch, hash_size,
};
use taishi_record::Place;
use taishi_search::Wdl;

use crate::cli::analysis::batch::{self, Answer, Batch, Format, Layout};
use crate::cli::analysis::csv;
use crate::cli::arguments::{SearchLimits, level, thread_count};
use crate::io::answers::{Plies, Question};

/// Find the best move and the score for each position in a list
///
/// Each line of input is an SFEN, a Fairy-Stockfish FEN, or a `position` command with or without that word. For a
/// game in any other format, the last position is analysed. Scores are for the side to move. With no limit given,
/// the search goes to depth 16.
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
    /// Analyse each game's position after this many moves
    #[arg(long, value_name = "N", conflicts_with = "every_ply")]
    ply: Option<usize>,
    /// Analyse every position of each game
    #[arg(long)]
    every_ply: bool,
    /// Add what the opponent would do if it were their move
    #[arg(long)]
    threat: bool,
    /// The threads for each position. With more than one thread, the results vary from run to run
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// The skill level that the winning chances assume for both players, from 1 to 20 (full strength)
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

impl Arguments {
    const fn shows_ply(&self) -> bool {
        self.every_ply || self.ply.is_some()
    }

    fn layout(&self) -> Layout<Analysis> {
        match self.batch.format().unwrap_or(Format::Table) {
            Format::Table => {
                let ply = if self.shows_ply() { "  ply" } else { "" };
                let header = format!(
                    "line{ply}  best    score   win  draw  loss  depth      nodes  pv   (chances at level {})\n",
                    self.level.level()
                );
                Layout::table(header, table_rows)
            }
            Format::Jsonl => Layout::json(),
            Format::Csv => {
                let ply = if self.shows_ply() { ",ply" } else { "" };
                let threat = if self.threat { ",threat_cp,threat_mate,threat_pv" } else { "" };
                let columns = format!(
                    "line,sfen,multipv,bestmove,cp,mate,win,draw,loss,depth,nodes,pv,error{ply}{threat}"
                );
                Layout::csv(&columns, csv_rows)
            }
        }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { level, threat, every_ply, .. } = *arguments;
    let limits = Limits {
        lines: arguments.multipv.into(),
        moves: arguments.searchmoves.concat(),
        ..arguments.limits.or(Limits::depth(Analysis::USUAL_DEPTH))
    };
    let hash_megabytes = arguments.hash.map_or(hash_size(&limits), |size| size as usize);
    let mut work = arguments.batch.work(hash_megabytes)?;
    work.options.threads = arguments.threads;
    work.plies =
        if every_ply { Plies::Every } else { arguments.ply.map_or(Plies::Last, Plies::One) };

    let inquiry = Inquiry { limits, level, finds_threat: threat, is_live: false };
    let analyse = move |engine: &mut Engine, question: &Question, watch: Watch<'_>| {
        question.with_game(|game| {
            match inquiry.limits.check_moves(game) {
                Err(error) if every_ply => bail!("at ply {}, {error}", question.ply),
                checked => checked?,
            }
            let analysis = engine.analyse(game, inquiry.clone(), watch);
            Ok(Answer { origin: question.origin(question.ply), found: analysis })
        })
    };
    work.print(analyse, &arguments.layout())
}

fn table_rows(place: &Place, Answer { origin, found: analysis }: &Answer<Analysis>) -> String {
    let mut note = batch::note_in_table(origin);
    let ply = origin.ply.map_or(String::new(), |ply| format!("{ply:>5}"));
    let place = format!("{:>4}{ply}", place.line);
    if let Some(outcome) = analysis.outcome {
        return format!("{place}  The game is over. {outcome}{note}\n");
    }
    let mut rows = String::new();
    for AnalysedLine { score, wdl, pv, depth } in &analysis.lines {
        let percent = |thousandths| format!("{:>5.0}%", f64::from(thousandths) / 10.0);
        let chances = [wdl.win, wdl.draw, wdl.loss].map(percent).concat();
        let _ = writeln!(
            rows,
            "{place}  {:<6}{:>7}{chances}{depth:>7}{:>11}  {}{note}",
            pv[0].to_string(),
            score_text(*score),
            analysis.nodes,
            usi_line(pv)
        );
        // Only the best line's row has the note.
        note.clear();
    }
    if let Some(threat) = analysis.threat.line() {
        let score = score_text(threat.score);
        let _ =
            writeln!(rows, "{place}  threat, {score} for the opponent: {}", usi_line(&threat.pv));
    }
    rows
}

/// The cells of the columns `cp` and `mate`. A score fills only one of the two cells.
fn score_cells(score: Option<Score>) -> [String; 2] {
    match score.map(Score::cp_or_mate) {
        Some(("cp", number)) => [number.to_string(), String::new()],
        Some((_, plies)) => [String::new(), plies.to_string()],
        None => [String::new(), String::new()],
    }
}

fn csv_rows(place: &Place, Answer { origin, found: analysis }: &Answer<Analysis>) -> String {
    let mut optional_cells = Vec::from_iter(origin.ply.map(|ply| ply.to_string()));
    if !analysis.threat.is_not_sought() {
        let threat = analysis.threat.line();
        optional_cells.extend(score_cells(threat.map(|line| line.score)));
        optional_cells.push(threat.map_or(String::new(), |line| usi_line(&line.pv)));
    }
    let sfen = csv::sfen(&analysis.position);
    let row = |rank: usize, score: Score, wdl: Wdl, pv: &[Move]| {
        let no_error = "";
        csv::row((
            (place.line, &sfen, rank),
            (pv.first(), score_cells(Some(score)), wdl),
            (analysis.depth, analysis.nodes, usi_line(pv), no_error),
            &optional_cells,
            csv::origin(place, origin),
        ))
    };
    // A finished game has no line of play, but still gets this first row.
    let mut rows = row(1, analysis.score, analysis.wdl, &analysis.pv);
    for (index, line) in analysis.lines.iter().enumerate().skip(1) {
        rows += &row(index + 1, line.score, line.wdl, &line.pv);
    }
    rows
}
