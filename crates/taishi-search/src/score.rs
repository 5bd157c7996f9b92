use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

/// Inside the search a score is one number, and a win in `n` plies is `MATE - n`.
pub(crate) const MATE: i32 = 32_000;
pub(crate) const INFINITE: i32 = MATE + 1;
/// Scores at least this large are forced wins.
pub(crate) const WIN: i32 = MATE - 1_000;
/// No evaluation is larger than this.
pub(crate) const MAX_EVAL: i32 = 20_000;

pub(crate) const fn is_decisive(value: i32) -> bool {
    value.abs() >= WIN
}

/// How good a position is for the side to move. It displays as in USI, sorts from worst to best,
/// and `-score` is the other side's.
///
/// ```
/// use taishi_search::Score;
///
/// assert!(Score::Mate(-2) < Score::Mate(-8) && Score::Cp(900) < Score::Mate(9));
/// assert_eq!((-Score::Cp(35), -Score::Mate(3), -Score::LOST), (Score::Cp(-35), Score::Mate(-3), Score::WON));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// An estimate. [`wdl`](Self::wdl) says what it is worth.
    Cp(i32),
    /// A forced win in so many plies, or a loss if the number is not positive.
    Mate(i32),
}

/// The chances of a win, a draw and a loss, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Wdl {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
}

impl Score {
    /// The game is over, and lost.
    pub const LOST: Self = Self::Mate(0);
    /// The game is over, and won. A mate in no plies is a loss, so this is the largest estimate.
    pub const WON: Self = Self::Cp(MATE);

    pub(crate) const fn from_value(value: i32) -> Self {
        if is_decisive(value) {
            Self::Mate((MATE - value.abs()) * value.signum())
        } else {
            Self::Cp(value)
        }
    }

    /// The score that a [`value`](Self::value) stands for. One past the mates is the shortest.
    pub fn of_value(value: i32) -> Self {
        Self::from_value(value.clamp(1 - MATE, MATE - 1))
    }

    /// The score as one number that sorts from worst to best, with mates near ±32,000.
    pub const fn value(self) -> i32 {
        match self {
            Self::Cp(value) => value,
            Self::Mate(plies @ 1..) => MATE - plies,
            Self::Mate(plies) => -MATE - plies,
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::LOST => Self::WON,
            Self::WON => Self::LOST,
            Self::Cp(value) => Self::Cp(value.saturating_neg()),
            Self::Mate(plies) => Self::Mate(plies.saturating_neg()),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Mate(plies @ ..=0) => (0, -i64::from(plies)),
            Self::WON => (3, 0),
            Self::Cp(value) => (1, value.into()),
            Self::Mate(plies) => (2, -i64::from(plies)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Wdl {
    /// For a result that is known: a win if the score is above 0, and a draw if it is 0.
    pub fn certain(score: Score) -> Self {
        let [win, draw, loss] =
            [1, 0, -1].map(|sign| 1000 * u32::from(score.value().signum() == sign));
        Self { win, draw, loss }
    }

    /// The expected result, from 0 to 1, with a draw as a half.
    pub fn expectation(self) -> f64 {
        f64::from(2 * self.win + self.draw) / 2000.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cp(value) => write!(f, "cp {value}"),
            Self::Mate(plies) => write!(f, "mate {plies}"),
        }
    }
}
