//! Playing below full strength, in a way that a person can enjoy.

use taishi_core::Game;

use crate::{Control, Limits, Report, Searcher};

/// A level of play, from 1 to 20, which is full strength and the default.
///
/// A weaker level sees less far, and then chooses among its best few moves by lot, with the
/// chances falling as the scores do. So its mistakes are moves that looked nearly as good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill(u8);

impl Skill {
    /// Full strength.
    pub const MAX: Self = Self(20);

    /// Levels below this guess at solved endings too, and so can be beaten there.
    const KNOWS_ENDINGS: u8 = 15;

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

    fn nodes(self) -> u64 {
        (14.7 * 1.52_f64.powi(self.0.into())) as u64
    }

    fn candidates(self) -> usize {
        ((30.0 * 0.8_f64.powi(self.0.into())) as usize).max(3)
    }

    /// A move that scores this much worse is e times less likely.
    fn temperature(self) -> f64 {
        378.0 * 0.78_f64.powi(self.0.into())
    }

    /// As [`Searcher::search`], with the chosen line first. The same `seed` makes the same choice.
    pub fn search(
        self,
        searcher: &mut Searcher,
        game: &Game,
        limits: &Limits,
        control: &Control,
        seed: u64,
        mut watcher: impl FnMut(Option<&Report>),
    ) -> Report {
        if self == Self::MAX {
            return searcher.search(game, limits, control, watcher);
        }
        let shown = limits.lines.max(1);
        let mut limits = limits.clone();
        limits.soft_nodes = Some(limits.soft_nodes.unwrap_or(u64::MAX).min(self.nodes()));
        limits.lines = shown.max(self.candidates());
        limits.ignores_tables = self.0 < Self::KNOWS_ENDINGS;
        let mut report = searcher.search(game, &limits, control, |report| {
            let mut report = report.cloned();
            if let Some(report) = &mut report {
                report.lines.truncate(shown);
            }
            watcher(report.as_ref());
        });

        // Adding Gumbel noise and taking the best is the same as drawing by softmax.
        let mut rng = fastrand::Rng::with_seed(seed);
        let noisy = |index: &usize| {
            let noise = -(-rng.f64().max(f64::MIN_POSITIVE).ln()).ln();
            report.lines[*index].score.value() + (self.temperature() * noise) as i32
        };
        let guesses = report.lines.iter().take_while(|line| !line.is_solved).count();
        if let Some(chosen) = (0..guesses).max_by_key(noisy) {
            report.lines[..=chosen].rotate_right(1);
        }
        report.lines.truncate(shown);
        report
    }
}

impl Default for Skill {
    fn default() -> Self {
        Self::MAX
    }
}
