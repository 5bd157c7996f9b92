//! The work that a protocol asks of the engine, which is called a *job*, and the job's result.

use std::ops::ControlFlow;

use taishi_core::Move;
use taishi_engine::{
    Control, Engine, Error, Game, Inquiry, Limits, MateLimits, Progress, Report, Solution, Watch,
};

#[derive(Clone, Debug)]
pub(crate) enum Job {
    /// Choose a move, as well as the `Skill` option allows.
    Play(Limits),
    /// Search at full strength, with no contempt.
    Analyse(Limits),
    /// Count the positions at this depth.
    Perft(u32),
    /// Prove a mate by checks.
    Mate(Limits),
}

pub(crate) enum Answer {
    Move {
        report: Report,
        /// Whether the score has fallen to the `ResignScore` option.
        is_hopeless: bool,
    },
    /// The count for each move, or `None` if the perft was stopped.
    Perft(Option<Vec<(Move, u64)>>),
    Mate(Box<Solution>),
    Failed(String),
}

impl Job {
    /// Does the work on the calling thread, and passes on a report of each depth.
    pub(super) fn run(
        self,
        engine: &mut Engine,
        game: &Game,
        control: &Control,
        report: impl Fn(&Report),
    ) -> Answer {
        let watch = Watch::new(|progress| {
            if let Progress::Depth(news) = progress {
                report(news);
            }
            ControlFlow::Continue(())
        });
        let watch = watch.with_control(control);
        match self {
            Self::Play(limits) => {
                let choice = engine.choose_move(game, &limits, watch);
                Answer::Move { report: choice.report, is_hopeless: choice.is_hopeless }
            }
            Self::Analyse(limits) => {
                let limits = Limits { lines: engine.options().lines, ..limits };
                let inquiry = Inquiry { limits, is_live: true, ..Inquiry::default() };
                Answer::Move {
                    report: engine.analyse(game, inquiry, watch).report,
                    is_hopeless: false,
                }
            }
            Self::Perft(depth) => match engine.perft(game, depth, control.stop()) {
                Ok(counts) => Answer::Perft(Some(counts)),
                Err(Error::Stopped) => Answer::Perft(None),
                Err(error) => Answer::Failed(error.to_string()),
            },
            Self::Mate(limits) => {
                let limits = mate_limits(limits, engine);
                match engine.prove(game, &limits, watch) {
                    Ok(problem) => Answer::Mate(problem.solution.into()),
                    Err(error) => Answer::Failed(error.to_string()),
                }
            }
        }
    }
}

/// The limits of `go mate` as the prover takes them. A depth or a count of nodes that is 0 is no limit.
fn mate_limits(limits: Limits, engine: &Engine) -> MateLimits {
    MateLimits {
        time: engine.options().with_overhead(&limits).expected_time(),
        plies: limits.depth.filter(|&depth| depth > 0),
        // With no limit at all the engine would choose its own limit, whereas USI asks it to search until
        // `stop`.
        nodes: Some(limits.nodes.filter(|&nodes| nodes > 0).unwrap_or(u64::MAX)),
        moves: limits.moves,
        checks_only: true,
        ..MateLimits::default()
    }
}
