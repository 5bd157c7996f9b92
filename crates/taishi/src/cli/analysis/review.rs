//! `taishi review`.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use taishi_engine::review::Totals;
use taishi_engine::{Engine, Limits, Options, Progress, Review, Skill, Watch};
use taishi_output::{Inputs, RecordSink, Sink};
use taishi_record::extension;

use crate::cli::arguments::{
    Games, KnowledgeArguments, PieceStyle, SearchLimits, all_cores, cap_jobs, level, thread_count,
};
use crate::cli::progress;
use crate::io::games::{self, Selection};
use crate::io::terminal::print_to_stderr;
use crate::io::{Diagnostics, Resumption};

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
/// With no limit given, each position gets 30,000 nodes, and those around a move whose mark is in doubt get
/// 300,000.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    limits: SearchLimits,
    /// The positions to search at once
    #[arg(long, short, default_value_t = all_cores(), value_parser = thread_count())]
    jobs: usize,
    /// The skill level that the winning chances assume for both players, from 1 to 20 (full strength)
    #[arg(long, value_name = "N", default_value = Review::USUAL_PLAYER_LEVEL.level().to_string(), value_parser = level())]
    level: Skill,
    /// The format to write [default: by the extension of --out, or text]
    #[arg(long, value_enum, alias = "to", ignore_case = true)]
    format: Option<Format>,
    /// Review only the Nth of the games that pass the filters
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
    let reviewer = Reviewer { arguments, selection };
    match format.unwrap_or(Format::Text) {
        Format::Kif => reviewer.write_records(taishi_record::Format::KIF, out, &inputs),
        Format::Pgn => reviewer.write_records(taishi_record::Format::PGN, out, &inputs),
        format => reviewer.write_report(format, out, &inputs),
    }
}

struct Reviewer<'a> {
    arguments: &'a Arguments,
    selection: Selection,
}

/// What a [`Reviewer`] reports about each game.
enum Event {
    Starting,
    /// The game's number, from 1, and its review.
    Finished(usize, Box<Review>),
}

impl Reviewer<'_> {
    fn write_records(
        self,
        format: taishi_record::Format,
        out: Option<&Path>,
        inputs: &Inputs,
    ) -> Result<()> {
        let mut sink = RecordSink::new(out, format, inputs, self.selection.is_every_game())?;
        let resumption = Resumption::beside(sink.path())?;
        let (diagnostics, totals) = self.review_each(&resumption, |event| match event {
            Event::Starting => Ok(()),
            Event::Finished(_, review) => Ok(sink.add(&review.annotated())?),
        })?;
        // A record has no place for the totals.
        if let Some(totals) = totals {
            print_to_stderr!("{totals}");
        }
        resumption.finish(diagnostics.finish(sink))?;
        diagnostics.exit_result()
    }

    fn write_report(self, format: Format, out: Option<&Path>, inputs: &Inputs) -> Result<()> {
        let style = self.arguments.pieces.style();
        let mut sink = Sink::new(out, inputs)?;
        let resumption = Resumption::beside(sink.path())?;
        // The totals go into the last game's JSON. So each game's JSON is held back until the next game starts,
        // which shows that it was not the last.
        let mut held_json = None;
        let (diagnostics, totals) =
            self.review_each(&resumption, |event| match (event, format) {
                (Event::Starting, _) => {
                    held_json.take().map_or(Ok(()), |json| Ok(sink.write(format!("{json}\n"))?))
                }
                (Event::Finished(_, review), Format::Json) => {
                    held_json = Some(json!(review));
                    Ok(())
                }
                (Event::Finished(number, review), Format::Html) => {
                    Ok(sink.write(review.to_html(number, style))?)
                }
                (Event::Finished(_, review), _) => Ok(sink.write(review.to_text())?),
            })?;
        if let Some(mut last) = held_json {
            if let Some(totals) = totals {
                last["totals"] = json!(totals.players());
            }
            sink.write(format!("{last}\n"))?;
        } else if let Some(totals) = totals {
            sink.write(if format == Format::Html { totals.to_html() } else { totals.to_string() })?;
        }
        resumption.finish(sink.finish(diagnostics.shortfall()))?;
        diagnostics.exit_result()
    }

    /// Reviews the games in turn. Returns the faults in the input, and the players' totals if there were several
    /// games.
    fn review_each(
        self,
        resumption: &Resumption,
        mut on_event: impl FnMut(Event) -> Result<()>,
    ) -> Result<(Diagnostics, Option<Totals>)> {
        let Self { arguments, selection } = self;
        let limits = arguments.limits.or(Limits::default());
        // Each thread of a review has its own hash table, so the engine's table gets the smallest size.
        let options =
            Options { hash_megabytes: 1, threads: cap_jobs(arguments.jobs), ..Options::default() };
        let engine = Engine::new(options, resumption.add_to(arguments.knowledge.load()?))?;
        let mut number = 0;
        let mut totals = Totals::default();
        if selection.only.is_none() {
            selection.tell_of_namesakes();
        }
        let diagnostics = games::for_each(selection, |record| {
            on_event(Event::Starting)?;
            number += 1;
            let bar = progress::share(1);
            bar.set_message(format!("game {number}"));
            let watch = Watch::default().with_observer(|progress| {
                if let Progress::Positions { done, total } = progress {
                    bar.set_length(total as u64);
                    bar.set_position(done as u64);
                }
            });
            let review = engine.review(record, arguments.level, &limits, watch)?;
            bar.finish_and_clear();
            totals.add(review.players());
            on_event(Event::Finished(number, review.into()))
        })?;
        Ok((diagnostics, (number > 1).then_some(totals)))
    }
}
