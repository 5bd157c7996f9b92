//! Judging one position on its own, as batch analysis and reviews do.

use taishi_core::{Game, Move, Outcome};
use taishi_search::{Control, Limits, Line, Report, Score, Searcher, Skill, Wdl};

use crate::memo::{self, Memo};
use crate::watch::Progress;

/// What a position is worth. Every score in it is exact for its depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// It has no line if the game is over.
    pub report: Report,
    /// The result, if the game is over.
    pub outcome: Option<Outcome>,
    /// For the side to move. A game that is over is [`Score::Won`], [`Score::Lost`] or level.
    pub score: Score,
    /// What the opponent would do if it were their move, with the score for them. There is none unless it was asked
    /// for, nor if the side to move is in check.
    pub threat: Option<Line>,
}

/// A hash table that suits an analysis, in megabytes. It is cleared for each position, so a larger
/// one would cost a shallow search more than the search itself.
pub fn hash_size(limits: &Limits) -> usize {
    const NODES_PER_MEGABYTE: u64 = 100_000;
    (limits.expected_nodes().unwrap_or(u64::MAX) / NODES_PER_MEGABYTE).clamp(1, 128) as usize
}

impl Analysis {
    /// The depth that a position gets, unless the user says otherwise.
    pub const USUAL_DEPTH: u32 = 16;

    pub(crate) fn of(
        game: &Game,
        searcher: &mut Searcher,
        memo: Option<&dyn Memo>,
        limits: &Limits,
        control: &Control,
        tell: &mut dyn FnMut(Progress<'_>),
    ) -> Self {
        let Some(outcome) = game.outcome() else {
            let limits = &Limits { whole_depths: true, ..limits.clone() };
            let recalled =
                memo.and_then(|memo| memo::recall(memo, game, limits, searcher.equipment()));
            let report = recalled.unwrap_or_else(|| {
                searcher.clear();
                let report = searcher.search(game, limits, control, |report| tell(report.into()));
                if let Some(memo) = memo.filter(|_| !control.is_stopped()) {
                    memo.note(memo::key(game, limits, searcher.equipment()), &memo::write(&report));
                }
                report
            });
            return Self { score: report.lines[0].score, report, outcome: None, threat: None };
        };
        let mover = game.position().side_to_move();
        Self {
            report: Report::default(),
            outcome: Some(outcome),
            threat: None,
            score: match outcome.winner {
                None => Score::Cp(0),
                Some(winner) if winner == mover => Score::Won,
                Some(_) => Score::Lost,
            },
        }
    }

    /// The chances of the side to move, between two players of a level.
    pub fn wdl(&self, level: Skill) -> Wdl {
        self.report.lines.first().map_or(Wdl::certain(self.score), |line| line.wdl(level))
    }

    /// The best line, which is empty if the game is over.
    pub fn pv(&self) -> &[Move] {
        self.report.lines.first().map_or(&[], |line| &line.moves)
    }

    /// The last depth that was finished.
    pub fn depth(&self) -> u32 {
        self.report.lines.first().map_or(0, |line| line.depth)
    }
}

/// The game as if the side to move had passed, which it cannot do in check.
pub(crate) fn after_a_pass(game: &Game) -> Option<Game> {
    let mut position = *game.position();
    (game.outcome().is_none() && !position.in_check()).then(|| {
        position.pass();
        Game::new(position, game.rules())
    })
}
