use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use taishi_engine::{Engine, Limits, Options, Progress, Review, Skill, Watch};
use taishi_output::{RecordSink, Sink};
use taishi_record::extension;

use crate::cli::arguments::{
    Common, KnowledgeArguments, PieceStyle, SearchLimits, all_cores, level, thread_count, useful,
};
use crate::cli::progress;
use crate::cli::records::filter::FilterArguments;
use crate::io::games::{self, Wanted};
use crate::io::{Problems, sources};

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
    /// Files or folders of games: any record, match output or self-play [default: standard input]
    files: Vec<PathBuf>,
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
    common: Common,
    #[command(flatten)]
    filter: FilterArguments,
}

impl Arguments {
    fn wanted(&self) -> Wanted {
        Wanted { rules: self.common.rules, filter: self.filter.to_filter(), only: self.game }
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let out = arguments.common.out.as_deref();
    let format = arguments.format.or_else(|| Format::from_str(&extension(out?), true).ok());
    let sources = sources::expand(&arguments.files)?;
    let (inputs, mut problems) =
        (arguments.knowledge.add_to(sources::inputs(&sources)), Problems::default());
    match format.unwrap_or(Format::Text) {
        format @ (Format::Kif | Format::Pgn) => {
            let format = if format == Format::Kif {
                taishi_record::Format::KIF
            } else {
                taishi_record::Format::PGN
            };
            let mut sink =
                RecordSink::new(out, format, &inputs, arguments.wanted().is_every_game())?;
            review_each(arguments, &sources, &mut problems, |review| {
                sink.add(&review.annotated())
            })?;
            problems.finish(sink)?;
        }
        format => {
            let (mut sink, mut games) = (Sink::new(out, &inputs)?, 0);
            review_each(arguments, &sources, &mut problems, |review| {
                games += 1;
                sink.write(match format {
                    Format::Json => format!("{}\n", review.to_json()),
                    Format::Html => review.to_html(games, arguments.pieces.style()),
                    _ => review.to_text(),
                })
            })?;
            sink.finish(problems.shortfall())?;
        }
    }
    problems.verdict()
}

fn review_each(
    arguments: &Arguments,
    sources: &[taishi_record::Source],
    problems: &mut Problems,
    mut emit: impl FnMut(Review) -> Result<()>,
) -> Result<()> {
    let limits = arguments.limits.or(Limits::nodes(Review::USUAL_NODES));
    let options =
        Options { hash_megabytes: 1, threads: useful(arguments.jobs), ..Options::default() };
    let engine = Engine::new(options, arguments.knowledge.load()?)?;
    games::for_each(sources, arguments.wanted(), problems, |record| {
        let bar = progress::bar(record.plies.len() as u64 + 1);
        let watch = Watch::new(|progress| {
            if let Progress::Reviewed { done, .. } = progress {
                bar.set_position(done as u64);
            }
            ControlFlow::Continue(())
        });
        let review = engine.review(record, arguments.level, &limits, watch);
        bar.finish_and_clear();
        emit(review?)
    })
}
