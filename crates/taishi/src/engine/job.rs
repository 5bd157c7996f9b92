//! The work that the engine does on its own thread, and what comes of it.

use taishi_core::{Game, Move};
use taishi_search::{
    Control, Limits, MateLimits, Proof, Report, Searcher, Skill, divide, prove_mate,
};

use super::Options;

#[derive(Clone, Debug)]
pub(crate) enum Job {
    /// Choose a move, as well as the `Skill` option allows.
    Play(Limits),
    /// Search at full strength, with no contempt.
    Analyse(Limits),
    Perft(u32),
    Mate(MateLimits),
}

pub(crate) enum Answer {
    Move {
        report: Report,
        /// Whether the score has fallen to the `ResignScore` option.
        is_hopeless: bool,
    },
    /// The count for each move, or none if it was stopped.
    Perft(Option<Vec<(Move, u64)>>),
    Mate(Proof),
    Failed(String),
}

impl Job {
    pub(super) fn run(
        self,
        searcher: &mut Searcher,
        game: &Game,
        options: &Options,
        control: &Control,
        progress: impl FnMut(&Report),
    ) -> Answer {
        match self {
            Self::Play(mut limits) => {
                limits.lines = options.multi_pv as usize;
                limits.contempt = options.contempt as i32;
                if let Some(clock) = &mut limits.clock {
                    clock.overhead = std::time::Duration::from_millis(options.move_overhead as u64);
                }
                let skill = Skill::new(options.skill);
                let report =
                    skill.search(searcher, game, &limits, control, fastrand::u64(..), progress);
                let score = report.lines.first().map_or(0, |line| line.score.value());
                let is_hopeless =
                    options.resign_score > 0 && i64::from(score) <= -options.resign_score;
                Answer::Move { report, is_hopeless }
            }
            Self::Analyse(mut limits) => {
                limits.lines = options.multi_pv as usize;
                Answer::Move {
                    report: searcher.search(game, &limits, control, progress),
                    is_hopeless: false,
                }
            }
            Self::Perft(depth) => {
                divide(game.position(), game.rules(), depth, options.threads as usize, control)
                    .map_or_else(|error| Answer::Failed(error.to_string()), Answer::Perft)
            }
            Self::Mate(limits) => Answer::Mate(prove_mate(game, &limits, control)),
        }
    }
}
