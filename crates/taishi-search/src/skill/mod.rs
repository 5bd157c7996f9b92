//! Playing below full strength, in a way that a person can enjoy.

mod sight;

use taishi_core::{AttackMaps, Game, Role};

use crate::ordering::static_exchange;
use crate::{Control, Limits, Line, Progress, Report, Searcher};
use sight::Sight;

/// A level of play, from 1 to 20, which is full strength and the default.
///
/// A weaker level errs as people do. It sees less far, it overlooks moves, and among those that look
/// nearly as good it chooses by lot. But it takes back a piece, presses on when it is far ahead, and finishes off
/// a bare king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Skill(u8);

impl Skill {
    /// Full strength.
    pub const MAX: Self = Self(20);

    /// Levels below this guess at solved endings too, and so can be beaten there.
    const KNOWS_ENDINGS: u8 = 15;

    /// With this lead, about a silver, a level plays one level better for each of its moves since the last capture,
    /// promotion or pawn move. Otherwise it would wander about in a won game.
    const FAR_AHEAD: i32 = 400;

    /// The nearest level to a number.
    pub const fn new(level: i64) -> Self {
        match level {
            ..=1 => Self(1),
            20.. => Self::MAX,
            _ => Self(level as u8),
        }
    }

    /// From 1 to 20.
    pub const fn level(self) -> u8 {
        self.0
    }

    /// So many levels higher, but no higher than it takes to finish a game.
    fn raised_by(self, levels: u32) -> Self {
        let raised = (u32::from(self.0) + levels).min(Self::KNOWS_ENDINGS.into());
        Self(self.0.max(raised as u8))
    }

    /// Each measure of skill changes by a fixed ratio from level to level, which keeps the steps even.
    fn scaled(self, at_level_zero: f64, ratio: f64) -> f64 {
        at_level_zero * ratio.powi(self.0.into())
    }

    fn nodes(self) -> u64 {
        self.scaled(30.0, 1.47) as u64
    }

    /// The chance of missing a quiet reply.
    fn blindness(self) -> f64 {
        self.scaled(1.25, 0.83)
    }

    fn candidates(self) -> usize {
        (self.scaled(35.0, 0.82) as usize).max(6)
    }

    /// A move that scores this much worse is e times less likely.
    fn temperature(self) -> f64 {
        self.scaled(125.0, 0.86)
    }

    /// As [`Searcher::search`], with the chosen line first. The same `seed` makes the same choice.
    pub fn search(
        self,
        searcher: &mut Searcher,
        game: &Game,
        limits: &Limits,
        control: &Control,
        seed: u64,
        mut watcher: impl FnMut(Progress<'_>),
    ) -> Report {
        if self == Self::MAX {
            return searcher.search(game, limits, control, watcher);
        }
        let shown = limits.lines.max(1);
        let mut limits = limits.clone();
        let position = game.position();
        let is_finishing = position.is_bare(!position.side_to_move());
        let level = if is_finishing {
            self.raised_by(Self::KNOWS_ENDINGS.into())
        } else if searcher.evaluator.evaluate(position) >= Self::FAR_AHEAD {
            self.raised_by(game.idle_plies() / 2)
        } else {
            self
        };
        limits.soft_nodes = Some(limits.soft_nodes.unwrap_or(u64::MAX).min(level.nodes()));
        limits.lines = if is_finishing { shown } else { shown.max(level.candidates()) };
        limits.ignores_tables = level.0 < Self::KNOWS_ENDINGS;
        let mut report = searcher.search(game, &limits, control, |progress| match progress {
            Progress::Depth(report) => {
                let mut report = report.clone();
                report.lines.truncate(shown);
                watcher(Progress::Depth(&report));
            }
            other => watcher(other),
        });

        let sight =
            Sight { game, evaluator: &searcher.evaluator, blindness: level.blindness(), seed };
        let guesses =
            report.lines.iter().take_while(|line| !line.is_solved && !is_finishing).count();
        let guesses = &report.lines[..guesses];
        if let Some(chosen) = taking_back(game, guesses).or_else(|| level.draw(guesses, &sight)) {
            report.lines[..=chosen].rotate_right(1);
        }
        report.lines.truncate(shown);
        report
    }

    /// Draws one of the lines, with the chances falling as their apparent scores do.
    fn draw(self, lines: &[Line], sight: &Sight<'_>) -> Option<usize> {
        // Adding Gumbel noise and taking the best is the same as drawing by softmax.
        let mut rng = fastrand::Rng::with_seed(sight.seed);
        let noisy = |(line, index): (&Line, usize)| {
            let noise = -(-rng.f64().max(f64::MIN_POSITIVE).ln()).ln();
            Some((sight.perceive(line)? + (self.temperature() * noise) as i32, index))
        };
        lines.iter().zip(0..).filter_map(noisy).max().map(|(_, index)| index)
    }
}

/// The best line that takes the piece which has just captured, if that is within a pawn of the best of all
/// and costs no material.
fn taking_back(game: &Game, lines: &[Line]) -> Option<usize> {
    let (square, position) = (game.last_capture()?.to(), game.position());
    let least = lines.first()?.score.value() - static_exchange::value(Role::Pawn);
    let is_free = |mv| static_exchange::wins_at_least(position, &AttackMaps::of(position), mv, 1);
    lines.iter().position(|line| {
        line.moves[0].to() == square && line.score.value() >= least && is_free(line.moves[0])
    })
}

impl Default for Skill {
    fn default() -> Self {
        Self::MAX
    }
}
