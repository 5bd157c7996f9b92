//! XBoard's three kinds of clock: moves per period and increment, which `level` sets, and a fixed time for each move,
//! which `st` sets. XBoard sends the time left, but the engine must count the moves.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use taishi_core::Game;
use taishi_engine::{Clock, Limits};

/// A longer time is cut to this, so that arithmetic on it cannot overflow.
const MAX_SECONDS: f64 = 1e12;
/// When nodes stand for time, a move gets the clock divided by this, and its increment.
const MOVES_TO_PLAN_FOR: u32 = 40;

/// Reads a time in seconds. A negative time means that no time is left.
pub(super) fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text
        .parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite())
        .context("expected a number")?;
    Ok(Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS)))
}

/// The argument of `level`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    /// The moves in each period, or 0 if one period is the whole game.
    moves: u32,
    base: Duration,
    increment: Duration,
}

impl FromStr for Level {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let [moves, base, increment] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("expected level MOVES MINUTES[:SECONDS] INCREMENT")
        };
        // The protocol reserves what follows a `+` for later periods, and has engines ignore it.
        let base = base.split('+').next().unwrap_or(base);
        let (minutes, extra) = base.split_once(':').unwrap_or((base, "0"));
        Ok(Self {
            moves: moves.parse().ok().context("expected a number of moves")?,
            base: seconds(minutes)? * 60 + seconds(extra)?,
            increment: seconds(increment)?,
        })
    }
}

pub(super) struct TimeControl {
    level: Level,
    /// Set by `st`, which takes the place of the level.
    pub(super) move_time: Option<Duration>,
    pub(super) remaining: Option<Duration>,
    pub(super) depth: Option<u32>,
    /// Set by `nps`: this many nodes count as a second.
    pub(super) nodes_per_second: u64,
}

impl TimeControl {
    /// XBoard's own default: 40 moves in 5 minutes.
    pub(super) fn new() -> Self {
        let level = Level { moves: 40, base: Duration::from_secs(300), increment: Duration::ZERO };
        Self { level, move_time: None, remaining: None, depth: None, nodes_per_second: 0 }
    }

    pub(super) fn new_game(&mut self) {
        self.depth = None;
        self.remaining = None;
        self.nodes_per_second = 0;
    }

    pub(super) fn set_level(&mut self, level: Level) {
        self.level = level;
        self.move_time = None;
        self.remaining = None;
    }

    pub(super) fn limits(&self, game: &Game) -> Limits {
        let mut clock = Clock::default();
        if let Some(time) = self.move_time {
            clock.byoyomi = time;
        } else {
            clock.remaining = self.remaining.unwrap_or(self.level.base);
            clock.increment = self.level.increment;
            let period = self.level.moves;
            if period > 0 {
                let moves_played = game.moves().len() as u32 / 2;
                clock.moves_to_go = Some(period - moves_played % period);
            }
        }
        let mut limits = Limits { depth: self.depth, ..Limits::default() };
        if self.nodes_per_second == 0 {
            limits.clock = Some(clock);
        } else {
            let even_share = clock.remaining / MOVES_TO_PLAN_FOR + clock.increment;
            let share = clock.byoyomi + even_share.min(clock.remaining / 2);
            limits.nodes = Some((share.as_secs_f64() * self.nodes_per_second as f64) as u64);
        }
        limits
    }
}
