//! How long an engine may think, and the clock that enforces it. Times are in milliseconds.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use taishi_core::excerpt;

use crate::error::{Error, Result};
use crate::keys::number;

/// A time in seconds must be below this, which is over three years.
const MAX_SECONDS: f64 = 1e8;
/// Engines treat `movetime` as the time to stop searching, and not as the deadline for the reply.
/// So the deadline is 1.5 × `movetime`, plus this grace.
const MOVETIME_GRACE_MS: u64 = 250;

/// The limits on an engine's thinking. The fields are named as the user's keys are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limit {
    pub(crate) tc: Option<TimeControl>,
    pub(crate) byoyomi: Option<u64>,
    pub(crate) movetime: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    /// The base time is added again after this many moves, unless this is 0.
    pub(crate) moves: u32,
    pub(crate) base: u64,
    pub(crate) increment: u64,
}

/// Reads a time in seconds, such as `0.25` or `0.25s`, as milliseconds.
fn parse_seconds(text: &str) -> Option<u64> {
    let seconds: f64 = text.trim_end_matches('s').parse().ok()?;
    (0.0..MAX_SECONDS).contains(&seconds).then(|| (seconds * 1000.0).round() as u64)
}

/// Reads `250`, `250ms` or `0.25s`.
pub(crate) fn milliseconds(key: &str, text: &str) -> Result<u64> {
    let time = match text.trim_end_matches("ms") {
        text if text.ends_with('s') => parse_seconds(text),
        text => text.parse::<u32>().ok().map(u64::from),
    };
    time.ok_or_else(|| {
        Error::Invalid(format!(
            "{key} needs milliseconds, as in 250, or seconds, as in 0.25s; not '{}'",
            excerpt(text)
        ))
    })
}

impl TimeControl {
    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
    fn parse(text: &str) -> Option<Self> {
        let (moves, rest) = text.split_once('/').unwrap_or(("0", text));
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
        Some(Self {
            moves: moves.parse().ok()?,
            base: 60 * parse_seconds(minutes)? + parse_seconds(base)?,
            increment: parse_seconds(increment)?,
        })
    }
}

/// Writes `[MOVES/]SECONDS[+INCREMENT]`, which is the form of both the key `tc` and PGN's tag.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves > 0 {
            write!(f, "{}/", self.moves)?;
        }
        write!(f, "{}", in_seconds(self.base))?;
        if self.increment > 0 {
            write!(f, "+{}", in_seconds(self.increment))?;
        }
        Ok(())
    }
}

/// Converts milliseconds to seconds.
pub(crate) fn in_seconds(milliseconds: u64) -> f64 {
    milliseconds as f64 / 1000.0
}

impl Limit {
    pub(crate) const DEFAULT: Self = Self {
        tc: Some(TimeControl { moves: 0, base: 10_000, increment: 100 }),
        byoyomi: None,
        movetime: None,
        nodes: None,
        depth: None,
    };

    /// Sets the field that `key` names. Returns `false` if the key is not a limit's key.
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let not_a_clock = || {
            Error::Invalid(format!(
                "{key} needs [MOVES/]SECONDS[+INCREMENT], as in 10+0.1; not '{}'",
                excerpt(value)
            ))
        };
        match key {
            "tc" if matches!(value, "inf" | "infinite") => self.tc = None,
            "tc" => self.tc = Some(TimeControl::parse(value).ok_or_else(not_a_clock)?),
            "byoyomi" => self.byoyomi = Some(milliseconds(key, value)?),
            "movetime" => self.movetime = Some(milliseconds(key, value)?),
            "st" => {
                let time =
                    parse_seconds(value).ok_or_else(|| Error::invalid("st needs seconds"))?;
                self.movetime = Some(time);
            }
            "nodes" => self.nodes = Some(number(key, value)?),
            "depth" | "plies" => self.depth = Some(number(key, value)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let has_a_zero = self.movetime == Some(0) || self.nodes == Some(0) || self.depth == Some(0);
        if has_a_zero {
            return Err(Error::invalid("a limit cannot be 0"));
        }
        if *self == Self::default() {
            return Err(Error::invalid("tc=inf needs another limit, such as nodes= or depth="));
        }
        let TimeControl { base, increment, .. } = self.tc.unwrap_or_default();
        if self.has_clock() && base + increment + self.byoyomi.unwrap_or(0) == 0 {
            return Err(Error::invalid("the clock has no time on it"));
        }
        if increment > 0 && self.byoyomi.is_some() {
            return Err(Error::invalid("a clock can have an increment or byoyomi, but not both"));
        }
        Ok(())
    }

    /// The limit in the form of PGN's `TimeControl` tag. A fixed time for each move is written as a
    /// period of one move.
    pub(crate) fn to_pgn(self) -> String {
        let mut periods = Vec::new();
        if let Some(tc) = self.tc {
            periods.push(tc.to_string());
        }
        // Beside a clock, `movetime` is only a cap, which the tag cannot express.
        let time_for_each_move =
            if self.tc.is_some() { self.byoyomi } else { self.byoyomi.or(self.movetime) };
        if let Some(time) = time_for_each_move {
            periods.push(format!("1/{}", in_seconds(time)));
        }
        if periods.is_empty() { "-".into() } else { periods.join(":") }
    }

    pub(crate) fn has_clock(&self) -> bool {
        self.tc.is_some() || self.byoyomi.is_some()
    }
}

/// One side's clock during a game.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) limit: Limit,
    remaining: Duration,
    moves_made: u32,
    /// Whether a move may spend its own increment, as under USI.
    lends_increment: bool,
}

impl Clock {
    /// The opening's moves count towards the first period, as an engine counts them under XBoard.
    pub(crate) fn new(limit: Limit, opening_moves: u32, lends_increment: bool) -> Self {
        let tc = limit.tc.unwrap_or_default();
        // With no base time, the first move has one increment to spend.
        let starting_time = if tc.base == 0 { tc.increment } else { tc.base };
        Self {
            limit,
            remaining: Duration::from_millis(starting_time),
            moves_made: opening_moves,
            lends_increment,
        }
    }

    pub(crate) fn remaining(&self) -> u64 {
        self.remaining.as_millis() as u64
    }

    pub(crate) fn increment(&self) -> u64 {
        self.limit.tc.map_or(0, |tc| tc.increment)
    }

    /// The part of the increment that a move may spend before it has earned it.
    fn loan(&self) -> u64 {
        if self.lends_increment { self.increment() } else { 0 }
    }

    /// The moves left in this period, if the clock has periods.
    pub(crate) fn moves_to_go(&self) -> Option<u32> {
        let period = self.limit.tc?.moves;
        if period == 0 {
            return None;
        }
        Some(period - self.moves_made % period)
    }

    /// The longest that the next move may take, if time limits it at all.
    pub(crate) fn allowance(&self) -> Option<Duration> {
        let extra = self.limit.byoyomi.unwrap_or(self.loan());
        let by_clock =
            self.limit.has_clock().then(|| self.remaining + Duration::from_millis(extra));
        let by_movetime = self
            .limit
            .movetime
            .map(|time| Duration::from_millis(time + time / 2 + MOVETIME_GRACE_MS));
        by_clock.into_iter().chain(by_movetime).min()
    }

    /// Takes off the time of a move, and adds the increment and any new period.
    pub(crate) fn charge(&mut self, used: Duration) {
        let new_period =
            if self.moves_to_go() == Some(1) { self.limit.tc.map_or(0, |tc| tc.base) } else { 0 };
        let left = (self.remaining + Duration::from_millis(self.loan())).saturating_sub(used);
        self.remaining = left + Duration::from_millis(self.increment() - self.loan() + new_period);
        self.moves_made += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_gains_its_increment_and_its_next_period() {
        let mut limit = Limit::default();
        limit.set("tc", "2/1:00+0.5").unwrap();
        let mut clock = Clock::new(limit, 0, false);
        clock.charge(Duration::from_secs(10));
        assert_eq!((clock.remaining(), clock.moves_to_go()), (50_500, Some(1)));
        clock.charge(Duration::from_secs(10));
        assert_eq!((clock.remaining(), clock.moves_to_go()), (101_000, Some(2)));
        assert_eq!(Clock::new(limit, 3, false).moves_to_go(), Some(1));
    }

    #[test]
    fn under_usi_a_move_may_spend_its_increment_once() {
        let mut limit = Limit::default();
        limit.set("tc", "0.2+1").unwrap();
        let mut clock = Clock::new(limit, 0, true);
        assert_eq!(clock.allowance(), Some(Duration::from_millis(1200)));
        assert_eq!(Clock::new(limit, 0, false).allowance(), Some(Duration::from_millis(200)));
        clock.charge(Duration::from_millis(1100));
        assert_eq!(clock.remaining(), 100);
    }
}
