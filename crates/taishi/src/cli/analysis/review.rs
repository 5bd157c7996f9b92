use std::ops::ControlFlow;

use anyhow::Result;
use clap::ValueEnum;
use taishi_engine::review::Totals;
use taishi_engine::{Engine, Limits, Options, Progress, Review, Skill, Watch};
use taishi_output::{RecordSink, Sink};
use taishi_record::extension;

use crate::cli::arguments::{
    Games, KnowledgeArguments, PieceStyle, SearchLimits, all_cores, level, thread_count, useful,
};
use crate::cli::progress;
use crate::io::games::{self, Selection};
use crate::io::terminal::warn_user;
use crate::io::{Problems, Resumption};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// One object a line for each game
    #[value(alias = "jsonl")]
    Json,
    #[value(alias = "kifu")]
    Kif,
    Pgn,
    Html,
}

/// Score each move of a game, mark the errors, and rate each player's accuracy
///
/// With no limit given, each position gets 300,000 nodes.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    limits: SearchLimits,
    /// The positions to search at once
    #[arg(long, short, default_value_t = all_cores(), value_parser = thread_count())]
    jobs: usize,
    /// Judge by the chances of two players at this level, from 1 to 20, which is the engine's own
    #[arg(long, value_name = "N", default_value = Review::USUAL_LEVEL.level().to_string(), value_parser = level())]
    level: Skill,
    /// The format to write [default: by the ending of --out, or text]
    #[arg(long, value_enum, alias = "to", ignore_case = true)]
    format: Option<Format>,
    /// Review only the Nth game, of those that are chosen
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    #[command(flatten)]
    pieces: PieceStyle,
    #[command(flatten)]
    knowledge: KnowledgeArguments,
    #[command(flatten)]
    games: Games,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (selection, out) = arguments.games.select(arguments.game)?;
    let format = arguments.format.or_else(|| Format::from_str(&extension(out?), true).ok());
    let inputs = arguments.knowledge.add_to(selection.inputs());
    let annotated = match format {
        Some(Format::Kif) => Some(taishi_record::Format::KIF),
        Some(Format::Pgn) => Some(taishi_record::Format::PGN),
        _ => None,
    };
    if let Some(format) = annotated {
        let mut sink = RecordSink::new(out, format, &inputs, selection.is_every_game())?;
        let resumption = Resumption::beside(sink.path())?;
        let (problems, totals) = review_each(arguments, selection, &resumption, |review| {
            review.map_or(Ok(()), |review| sink.add(&review.annotated()))
        })?;
        // A record has no place for them.
        totals.inspect(|totals| warn_user!("{totals}"));
        return resumption.finish(problems.finish(sink)).and(problems.verdict());
    }
    let (mut sink, mut games) = (Sink::new(out, &inputs)?, 0);
    let resumption = Resumption::beside(sink.path())?;
    // A game's JSON waits until it is known whether it is the last, which has the totals.
    let mut waiting = None;
    let (problems, totals) = review_each(arguments, selection, &resumption, |review| {
        let Some(review) = review else {
            return waiting.take().map_or(Ok(()), |game| sink.write(format!("{game}\n")));
        };
        games += 1;
        match format {
            Some(Format::Json) => Ok(_ = waiting.insert(review.to_json())),
            Some(Format::Html) => sink.write(review.to_html(games, arguments.pieces.style())),
            _ => sink.write(review.to_text()),
        }
    })?;
    sink.write(match (waiting, totals) {
        (Some(mut last), Some(totals)) => {
            last["totals"] = serde_json::json!(totals.players());
            format!("{last}\n")
        }
        (Some(only), None) => format!("{only}\n"),
        (None, Some(totals)) if format == Some(Format::Html) => totals.to_html(),
        (None, totals) => totals.map_or(String::new(), |totals| totals.to_string()),
    })?;
    resumption.finish(sink.finish(problems.shortfall())).and(problems.verdict())
}

/// It calls `emit` with nothing as each review starts, and then with the review. Of several games, it gives the totals.
fn review_each(
    arguments: &Arguments,
    selection: Selection,
    resumption: &Resumption,
    mut emit: impl FnMut(Option<Review>) -> Result<()>,
) -> Result<(Problems, Option<Totals>)> {
    let limits = arguments.limits.or(Limits::nodes(Review::USUAL_NODES));
    let options =
        Options { hash_megabytes: 1, threads: useful(arguments.jobs), ..Options::default() };
    let engine = Engine::new(options, resumption.add_to(arguments.knowledge.load()?))?;
    let (mut number, mut totals) = (0, Totals::default());
    let problems = games::for_each(selection, |record| {
        emit(None)?;
        let bar = progress::bar(record.plies.len() as u64 + 1);
        number += 1;
        bar.set_message(format!("game {number}"));
        let watch = Watch::new(|progress| {
            if let Progress::Reviewed { done, .. } = progress {
                bar.set_position(done as u64);
            }
            ControlFlow::Continue(())
        });
        let review = engine.review(record, arguments.level, &limits, watch);
        bar.finish_and_clear();
        emit(Some(review.inspect(|review| totals.add(review.players()))?))
    })?;
    Ok((problems, (number > 1).then_some(totals)))
}
