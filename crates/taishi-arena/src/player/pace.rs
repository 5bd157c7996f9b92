//! Sending an engine its limit over XBoard's protocol, in commands that the engine understands.

use std::collections::HashMap;
use std::time::Duration;

use super::contract::StartError;
use crate::limit::{Clock, Limit, in_seconds};

pub(super) const NO_NODES: &str = "it has no `nps` command, so nodes= cannot limit it over proto=xboard. Use a time, or another protocol";

/// The protocol gives `st` whole seconds. These engines are known to read a fraction too.
const READ_FRACTIONS: [&str; 2] = ["Taishi", "Sjaak II"];

/// The way in which an engine is told its limit. Times are in milliseconds.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// A real clock, sent with `level`, `time` and `otim`.
    Clock,
    /// A fixed time for each move, sent with `st`.
    FixedTime(u64),
    /// A fixed time, sent as a clock that is refilled after each move.
    OneMoveClock(u64),
    /// A limit on nodes. It is sent as one second a move, with `nps` set to this many nodes.
    Nodes(u64),
    /// A limit on depth alone, sent with `sd`.
    Depth,
}

impl Pace {
    pub(super) fn of(limit: Limit, features: &HashMap<String, String>) -> Result<Self, StartError> {
        let feature = |name| features.get(name).map_or("", String::as_str);
        let reads_fractions = READ_FRACTIONS.iter().any(|name| feature("myname").starts_with(name));
        Ok(match (limit.nodes, limit.movetime, limit.has_clock()) {
            (None, None, false) => Self::Depth,
            (None, None, true) => Self::Clock,
            (Some(nodes), None, false) => {
                if feature("nps") == "0" {
                    return Err(StartError::Unsuitable(NO_NODES.into()));
                }
                Self::Nodes(nodes)
            }
            (None, Some(time), false) if time % 1000 == 0 || reads_fractions => {
                Self::FixedTime(time)
            }
            (None, Some(time), false) => {
                if time < 10 {
                    return Err(StartError::Unsuitable(
                        "proto=xboard cannot tell it a movetime below 10 ms".into(),
                    ));
                }
                Self::OneMoveClock(time)
            }
            _ => {
                return Err(StartError::Unsuitable(
                    "proto=xboard can carry only one of a clock, movetime= and nodes=".into(),
                ));
            }
        })
    }

    /// The command that sets the limit at the start of a game.
    pub(super) fn command(self, clock: &Clock, timeout: Duration) -> String {
        let level = |moves: u32, base: u64, increment: u64| {
            let base = base.div_ceil(1000);
            format!("level {moves} {}:{:02} {}", base / 60, base % 60, in_seconds(increment))
        };
        match self {
            Self::Clock => {
                let period = clock.limit.tc.map_or(0, |tc| tc.moves);
                level(
                    period,
                    clock.remaining(),
                    clock.increment() + clock.limit.byoyomi.unwrap_or(0),
                )
            }
            Self::FixedTime(time) => format!("st {}", in_seconds(time)),
            Self::OneMoveClock(time) => level(1, time, 0),
            Self::Nodes(nodes) => format!("st 1\nnps {nodes}"),
            // An engine needs some time limit, so it gets half of the referee's timeout.
            Self::Depth => format!("st {}", timeout.as_secs().div_ceil(2)),
        }
    }

    /// The lines that give both clocks before a move, in centiseconds.
    pub(super) fn times(self, ours: &Clock, theirs: &Clock) -> String {
        let left = |clock: &Clock| clock.remaining() + clock.limit.byoyomi.unwrap_or(0);
        let [time, other] = match self {
            Self::Clock => [left(ours), left(theirs)],
            Self::OneMoveClock(time) => [time; 2],
            // Sjaak II obeys `nps` only once it has been told a time.
            Self::Nodes(_) => [1000; 2],
            Self::FixedTime(_) | Self::Depth => return String::new(),
        };
        format!("time {}\notim {}\n", time / 10, other / 10)
    }
}
