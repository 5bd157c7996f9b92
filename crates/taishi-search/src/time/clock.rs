//! Time management: how much of the clock to spend on a move.
//!
//! A move has a soft limit, after which no new depth is started, and a hard limit, at which the search is cut off.

use std::time::Duration;

use serde::Serialize;

use crate::params;

/// The main time is spread over this many moves. Games run past 200 plies, so it is spread thinly.
const MOVES_AHEAD: u32 = 28;
const MOVES_AHEAD_IN_SUDDEN_DEATH: u32 = 55;
/// In sudden death, the overhead of this many moves is kept in reserve.
const OVERHEADS_IN_RESERVE: u32 = 8;
/// A move takes at most this many times its share of the main time. The byoyomi comes on top.
const MAX_STRETCH: u32 = 5;

/// The soft limit is not adjusted when the `effort` and the `stability` of a `Trend` have these
/// values.
const USUAL_EFFORT: f64 = 0.6;
const USUAL_STABILITY: f64 = 4.0;
/// More stability than this shortens a move no further.
const MAX_STABILITY: u32 = 7;
/// A drop in the score is clamped to this range, and lengthens the soft limit by drop / `SCORE_DROP_SCALE`.
const SCORE_DROP_BOUNDS: (i32, i32) = (-20, 80);
const SCORE_DROP_SCALE: f64 = 160.0;

/// A longer time is capped to this value. Such a clock is unlimited in practice, and the cap keeps
/// the sums from overflowing.
const LONGEST: Duration = Duration::from_secs(1 << 30);

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Clock {
    /// The main time that can be spent now.
    pub remaining: Duration,
    /// Time added for each later move.
    pub increment: Duration,
    /// Time for this move once the main time is gone. It is lost if unused.
    pub byoyomi: Duration,
    /// The moves to play before more time is added.
    pub moves_to_go: Option<u32>,
    /// Time that passes outside the search on each move, in pipes and in the front-end.
    pub overhead: Duration,
}

impl Clock {
    /// A clock with this much main time, and nothing more.
    pub fn new(remaining: Duration) -> Self {
        Self { remaining, ..Self::default() }
    }
}

/// How settled a search looks after a depth.
#[derive(Clone, Copy)]
pub(crate) struct Trend {
    /// The fraction of all nodes that went to the best move. It is high when the other moves are easily refuted.
    pub(crate) effort: f64,
    /// For how many depths in a row the best move has stayed the same.
    pub(crate) stability: u32,
    /// By how much the last depth lowered the score.
    pub(crate) score_drop: i32,
}

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The byoyomi, which costs nothing to use.
    free: Duration,
    /// The share of the main time for an ordinary move.
    share: Duration,
    /// The hard limit, at which the search is cut off.
    pub(crate) hard: Duration,
}

impl Budget {
    pub(crate) fn new(clock: &Clock) -> Self {
        let remaining = clock.remaining.min(LONGEST);
        let increment = clock.increment.min(LONGEST);
        let byoyomi = clock.byoyomi.min(LONGEST);

        let is_sudden_death = increment.is_zero() && byoyomi.is_zero();
        let share_of_remaining = match clock.moves_to_go {
            // Dividing by one move more than there are to go leaves a reserve for the last move.
            Some(moves @ 1..) => remaining / (moves.min(MOVES_AHEAD) + 1),
            // Nothing will refill the clock, so the overhead of several moves is kept in reserve.
            _ if is_sudden_death => {
                let reserve =
                    clock.overhead.saturating_mul(OVERHEADS_IN_RESERVE).min(remaining / 2);
                remaining.saturating_sub(reserve) / MOVES_AHEAD_IN_SUDDEN_DEATH
            }
            _ => remaining / MOVES_AHEAD,
        };
        let share = share_of_remaining + increment * 3 / 4;

        // No move takes more than three quarters of the main time.
        let most_main_time = (share * MAX_STRETCH).min(remaining * 3 / 4);
        // The hard limit must leave time for the overhead. If the overhead would take nearly all
        // the time that is left, the search still gets a tenth of that time.
        let total = remaining + byoyomi;
        let before_flag_fall = total.saturating_sub(clock.overhead).max(total / 10);
        let hard = (byoyomi + most_main_time).min(before_flag_fall);
        Self { free: byoyomi, share, hard }
    }

    /// About how long an ordinary move takes.
    pub(crate) fn usual(&self) -> Duration {
        (self.free + self.share).min(self.hard)
    }

    /// The soft limit, after which no new depth is started. Each sign of doubt about the best move lengthens it.
    pub(crate) fn soft(&self, trend: Trend) -> Duration {
        let percent = |number: i32| f64::from(number) / 100.0;
        let by_effort = 1.0 + percent(params::clock_by_effort()) * (USUAL_EFFORT - trend.effort);

        let stability = f64::from(trend.stability.min(MAX_STABILITY));
        let by_stability =
            1.0 + percent(params::clock_by_stability()) * (USUAL_STABILITY - stability);

        let (least, most) = SCORE_DROP_BOUNDS;
        let by_score = 1.0 + f64::from(trend.score_drop.clamp(least, most)) / SCORE_DROP_SCALE;

        let factor = percent(params::clock_use()) * by_effort * by_stability * by_score;
        self.free + self.share.mul_f64(factor.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A time that is zero, short, long or absurd.
    fn random_time(rng: &mut fastrand::Rng) -> Duration {
        let most_millis = [0, 100, 100_000, u64::MAX][rng.usize(..4)];
        Duration::from_millis(rng.u64(..=most_millis))
    }

    #[test]
    fn no_clock_is_overstepped() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let remaining = random_time(&mut rng);
            let increment = random_time(&mut rng);
            let byoyomi = random_time(&mut rng);
            let moves_to_go = rng.bool().then(|| rng.u32(..50));
            let overhead = Duration::from_millis(25);
            let budget =
                Budget::new(&Clock { remaining, increment, byoyomi, moves_to_go, overhead });
            let total = remaining + byoyomi;
            assert!(budget.hard + overhead <= total || budget.hard <= total / 10);
        }
    }

    #[test]
    fn byoyomi_is_used_in_full() {
        let byoyomi = Duration::from_secs(1);
        let overhead = Duration::from_millis(25);
        let budget = Budget::new(&Clock { byoyomi, overhead, ..Clock::default() });
        assert_eq!(budget.hard, Duration::from_millis(975));
        assert!(budget.soft(Trend { effort: 1.0, stability: 9, score_drop: 0 }) >= budget.hard);
    }
}
