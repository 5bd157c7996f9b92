//! Playing below full strength, in a way that a person can enjoy.
//!
//! A weak level searches several candidate moves briefly, misjudges their lines as `sight.rs`
//! describes, and chooses at random among the moves that then look good.

mod sight;

use taishi_core::{AttackMaps, Game, Role};

use crate::ordering::static_exchange;
use crate::{Control, Limits, Line, Progress, Report, Searcher};
use sight::Sight;

/// A level of play, from 1 to 20, which is full strength and the default.
///
/// A weaker level errs as people do. It sees less far, it overlooks moves, and it chooses at random
/// among the moves that look nearly as good as the best. But it recaptures, presses on when it is
/// far ahead, and finishes off a bare king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Skill(u8);

/// Every level considers at least this many moves.
const MIN_CANDIDATES: usize = 6;

impl Skill {
    /// Full strength.
    pub const MAX: Self = Self(20);

    /// Levels below this do not use the tablebases, and so can be beaten in solved endgames too.
    const KNOWS_ENDINGS: u8 = 15;

    /// When the evaluation is at least this high (about a silver ahead), the level rises by one for
    /// each of the player's moves since the last capture, promotion or pawn move. Otherwise a weak
    /// level would make no progress in a won game.
    const FAR_AHEAD: i32 = 400;

    /// The nearest level to a number.
    pub const fn new(level: i64) -> Self {
        match level {
            ..=1 => Self(1),
            20.. => Self::MAX,
            _ => Self(level as u8),
        }
    }

    /// The level as a number from 1 to 20.
    pub const fn level(self) -> u8 {
        self.0
    }

    /// This level plus `levels`. The raise stops at `KNOWS_ENDINGS`, which is strong enough to
    /// finish a game, and a higher level stays as it is.
    fn raised_by(self, levels: u32) -> Self {
        let raised = (u32::from(self.level()) + levels).min(Self::KNOWS_ENDINGS.into());
        Self(self.level().max(raised as u8))
    }

    /// Scales a parameter to this level, as `at_level_zero` × `ratio`^level. A fixed ratio keeps
    /// the steps between levels about equal.
    fn scaled(self, at_level_zero: f64, ratio: f64) -> f64 {
        at_level_zero * ratio.powi(self.level().into())
    }

    /// The soft limit on the nodes of a search.
    fn nodes(self) -> u64 {
        self.scaled(30.0, 1.47) as u64
    }

    /// The chance of missing a quiet reply.
    fn blindness(self) -> f64 {
        self.scaled(1.25, 0.83)
    }

    /// How many of the best moves are searched, and so can be chosen.
    fn candidates(self) -> usize {
        (self.scaled(35.0, 0.82) as usize).max(MIN_CANDIDATES)
    }

    /// The softmax's temperature: a move that seems this many points worse is e times less likely.
    fn temperature(self) -> f64 {
        self.scaled(125.0, 0.86)
    }

    /// Searches like [`Searcher::search`], but at this level, and puts the chosen line first in the
    /// report. The same `seed` gives the same choice.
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
        let position = game.position();
        let is_mopping_up = position.is_bare(!position.side_to_move());
        let level = if is_mopping_up {
            self.raised_by(Self::KNOWS_ENDINGS.into())
        } else if searcher.evaluator.evaluate(position) >= Self::FAR_AHEAD {
            self.raised_by(game.idle_plies() / 2)
        } else {
            self
        };

        // The search has a line for each candidate, but the caller sees only as many as it asked for.
        let lines_shown = limits.lines.max(1);
        let limits = Limits {
            soft_nodes: Some(limits.soft_nodes.unwrap_or(u64::MAX).min(level.nodes())),
            lines: if is_mopping_up { lines_shown } else { lines_shown.max(level.candidates()) },
            ignores_tables: level.level() < Self::KNOWS_ENDINGS,
            ..limits.clone()
        };
        let mut report = searcher.search(game, &limits, control, |progress| match progress {
            Progress::Depth(report) => {
                let mut report = report.clone();
                report.lines.truncate(lines_shown);
                watcher(Progress::Depth(&report));
            }
            other => watcher(other),
        });

        // Against a bare king the best move is always played.
        if !is_mopping_up {
            let evaluator = &searcher.evaluator;
            let sight = Sight { game, evaluator, blindness: level.blindness(), seed };
            if let Some(chosen) = level.choose(&report.lines, &sight) {
                report.lines[..=chosen].rotate_right(1);
            }
        }
        report.lines.truncate(lines_shown);
        report
    }

    /// The index of the line to play, or `None` to play the best.
    fn choose(self, lines: &[Line], sight: &Sight<'_>) -> Option<usize> {
        // A line from the tablebases is certain, so it is not misjudged.
        let unsolved = lines.iter().take_while(|line| !line.is_solved).count();
        let lines = &lines[..unsolved];
        obvious_recapture(sight.game, lines).or_else(|| self.sample_by_softmax(lines, sight))
    }

    /// Draws the index of a line, with a probability proportional to e^(perceived score / temperature).
    fn sample_by_softmax(self, lines: &[Line], sight: &Sight<'_>) -> Option<usize> {
        // Adding Gumbel noise, −ln(−ln(uniform)), and taking the best is the same as sampling from the softmax.
        let mut rng = fastrand::Rng::with_seed(sight.seed);
        let mut noisy_scores = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let uniform = rng.f64().max(f64::MIN_POSITIVE);
            let noise = -(-uniform.ln()).ln();
            if let Some(score) = sight.perceived_score(line) {
                noisy_scores.push((score + (self.temperature() * noise) as i32, index));
            }
        }
        noisy_scores.into_iter().max().map(|(_, index)| index)
    }
}

/// The index of the best line that takes the piece which has just captured, if that wins material and scores
/// within a pawn of the best line of all.
fn obvious_recapture(game: &Game, lines: &[Line]) -> Option<usize> {
    let square = game.last_capture()?.to();
    let position = game.position();
    let least_score = lines.first()?.score.value() - static_exchange::value(Role::Pawn);
    let wins_material =
        |mv| static_exchange::wins_at_least(position, &AttackMaps::of(position), mv, 1);
    lines.iter().position(|line| {
        let mv = line.moves[0];
        mv.to() == square && line.score.value() >= least_score && wins_material(mv)
    })
}

impl Default for Skill {
    fn default() -> Self {
        Self::MAX
    }
}
