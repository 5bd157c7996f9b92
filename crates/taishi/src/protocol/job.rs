//! The work that a protocol asks of the engine, and what comes of it.

use std::ops::ControlFlow;

use taishi_core::Move;
use taishi_engine::{
    Control, Engine, Error, Game, Limits, MateLimits, Progress, Report, Solution, Watch,
};

#[derive(Clone, Debug)]
pub(crate) enum Job {
    /// Choose a move, as well as the `Skill` option allows.
    Play(Limits),
    /// Search at full strength, with no contempt.
    Analyse(Limits),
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
    /// The count for each move, or none if it was stopped.
    Perft(Option<Vec<(Move, u64)>>),
    Mate(Box<Solution>),
    Failed(String),
}

impl Job {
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
                Answer::Move { report: engine.search(game, &limits, watch), is_hopeless: false }
            }
            Self::Perft(depth) => match engine.perft(game, depth, control) {
                Ok(counts) => Answer::Perft(Some(counts)),
                Err(Error::Stopped) => Answer::Perft(None),
                Err(error) => Answer::Failed(error.to_string()),
            },
            Self::Mate(limits) => {
                let limits = MateLimits {
                    time: engine.options().with_overhead(&limits).expected_time(),
                    plies: limits.depth.filter(|&depth| depth > 0),
                    nodes: limits.nodes.filter(|&nodes| nodes > 0),
                    moves: limits.moves,
                    checks_only: true,
                    ..MateLimits::default()
                };
                Answer::Mate(engine.prove_mate(game, &limits, watch).into())
            }
        }
    }
}
