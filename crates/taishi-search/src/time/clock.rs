//! How long to think.

use std::time::Duration;

use serde::Serialize;

use crate::alphabeta::params;

/// Games run past 200 plies, so the time is spread thinly.
const MOVES_AHEAD: u32 = 28;
const MOVES_AHEAD_IN_SUDDEN_DEATH: u32 = 55;
/// How far past its share a troubled move may go.
const MAX_STRETCH: u32 = 5;
/// A clock longer than this is as good as none, and capping it keeps the sums from overflowing.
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
    /// The best move's part of the nodes.
    pub(crate) effort: f64,
    /// For how many depths it has been best.
    pub(crate) stability: u32,
    /// By how much the last depth lowered the score.
    pub(crate) score_drop: i32,
}

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Time that costs nothing to use.
    free: Duration,
    /// The share of the main time for an ordinary move.
    share: Duration,
    /// The search is cut off here.
    pub(crate) hard: Duration,
}

impl Budget {
    pub(crate) fn new(clock: &Clock) -> Self {
        let [remaining, increment, byoyomi] =
            [clock.remaining, clock.increment, clock.byoyomi].map(|time| time.min(LONGEST));
        let is_sudden_death = increment.is_zero() && byoyomi.is_zero();
        let (moves, spendable) = match clock.moves_to_go {
            Some(moves @ 1..) => (moves.min(MOVES_AHEAD) + 1, remaining),
            // Nothing will refill the clock, so keep the overhead of several moves in hand.
            _ if is_sudden_death => {
                let reserve = clock.overhead.saturating_mul(8).min(remaining / 2);
                (MOVES_AHEAD_IN_SUDDEN_DEATH, remaining.saturating_sub(reserve))
            }
            _ => (MOVES_AHEAD, remaining),
        };
        let share = spendable / moves + increment * 3 / 4;
        let total = remaining + byoyomi;
        let safe = total.saturating_sub(clock.overhead).max(total / 10);
        let hard = (byoyomi + (share * MAX_STRETCH).min(remaining * 3 / 4)).min(safe);
        Self { free: byoyomi, share, hard }
    }

    /// What an ordinary move takes.
    pub(crate) fn usual(&self) -> Duration {
        (self.free + self.share).min(self.hard)
    }

    /// No new depth is started after this.
    pub(crate) fn soft(&self, Trend { effort, stability, score_drop }: Trend) -> Duration {
        let percent = |number: i32| f64::from(number) / 100.0;
        let by_effort = 1.0 + percent(params::clock_by_effort()) * (0.6 - effort);
        let by_stability =
            1.0 + percent(params::clock_by_stability()) * (4.0 - f64::from(stability.min(7)));
        let by_score = 1.0 + f64::from(score_drop.clamp(-20, 80)) / 160.0;
        let factor = percent(params::clock_use()) * by_effort * by_stability * by_score;
        self.free + self.share.mul_f64(factor.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_overstepped() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [remaining, increment, byoyomi] = [(); 3].map(|()| {
                let scale = [0, 100, 100_000, u64::MAX][rng.usize(..4)];
                Duration::from_millis(rng.u64(..=scale))
            });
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
        let [byoyomi, overhead] = [1000, 25].map(Duration::from_millis);
        let budget = Budget::new(&Clock { byoyomi, overhead, ..Clock::default() });
        assert_eq!(budget.hard, Duration::from_millis(975));
        assert!(budget.soft(Trend { effort: 1.0, stability: 9, score_drop: 0 }) >= budget.hard);
    }
}
