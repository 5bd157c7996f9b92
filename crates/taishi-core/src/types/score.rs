//! How good a position is, and each way in which that is written as a number.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

/// As a [value](Score::value), a win in `n` plies is `WON - n`.
const WON: i32 = 32_000;
/// In XBoard's convention, a win in `n` moves is `XBOARD_MATE + n`.
const XBOARD_MATE: i32 = 100_000;

/// How good a position is for the side to move. It displays as in USI, sorts from worst to best,
/// and `-score` is the other side's.
///
/// ```
/// use taishi_core::Score;
///
/// assert!(Score::Mate(-2) < Score::Mate(-8) && Score::Cp(900) < Score::Mate(9));
/// assert_eq!((-Score::Cp(35), -Score::Mate(3), -Score::Lost), (Score::Cp(-35), Score::Mate(-3), Score::Won));
/// assert_eq!((Score::Mate(3).value(), Score::Mate(3).to_xboard()), (31_997, 100_002));
/// assert_eq!(Score::Cp(35).to_string(), "cp 35");
/// assert_eq!(Score::from_value(-31_996).to_string(), "mate -4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// The game is over, and lost.
    Lost,
    /// An estimate, in points.
    Cp(i32),
    /// A forced win in this number of plies, or a loss if the number is negative.
    Mate(i32),
    /// The game is over, and won.
    Won,
}

impl Score {
    /// The longest mate, in plies, whose [value](Self::value) is not mistaken for an estimate.
    pub const LONGEST_MATE: i32 = 1_000;

    /// A win or a loss in the given number of `plies`. With 0 plies the game is already won or lost.
    pub fn mate(is_win: bool, plies: u32) -> Self {
        let win = if plies == 0 { Self::Won } else { Self::Mate(plies as i32) };
        if is_win { win } else { -win }
    }

    /// The score as one number that sorts from worst to best, with mates near ±32,000. The search,
    /// books and self-play use it.
    pub const fn value(self) -> i32 {
        match self {
            Self::Lost => -WON,
            Self::Cp(value) => value,
            Self::Mate(plies @ 1..) => WON - plies,
            Self::Mate(plies) => -WON - plies,
            Self::Won => WON,
        }
    }

    /// The score of a move that has this [value](Self::value). A move takes a ply, so this is never
    /// `Won` or `Lost`: a value of ±32,000 or beyond is read as a mate in one.
    pub fn from_value(value: i32) -> Self {
        let plies_to_mate = WON - value.saturating_abs();
        if plies_to_mate <= Self::LONGEST_MATE {
            Self::Mate(plies_to_mate.max(1) * value.signum())
        } else {
            Self::Cp(value)
        }
    }

    /// The score as XBoard writes it, with mates in moves beyond ±100,000. Game records use this form too.
    pub const fn to_xboard(self) -> i32 {
        match self {
            Self::Lost => -XBOARD_MATE,
            Self::Cp(value) => value,
            Self::Mate(plies) => {
                let moves = (plies.abs() + 1) / 2;
                plies.signum() * (XBOARD_MATE + moves)
            }
            Self::Won => XBOARD_MATE,
        }
    }

    /// The score that XBoard [writes](Self::to_xboard) as this number. XBoard counts a mate in moves. The side to
    /// move mates on its own move and is mated on the opponent's, so `n` moves are `2n − 1` plies or `2n` plies.
    ///
    /// ```
    /// use taishi_core::Score;
    ///
    /// let numbers = [35, 100_002, -100_002, -100_000];
    /// assert_eq!(numbers.map(Score::from_xboard), [Score::Cp(35), Score::Mate(3), Score::Mate(-4), Score::Lost]);
    /// ```
    pub fn from_xboard(number: i32) -> Self {
        let Ok(moves) = u16::try_from(number.saturating_abs() - XBOARD_MATE) else {
            return Self::Cp(number);
        };
        let is_win = number > 0;
        Self::mate(is_win, (2 * u32::from(moves)).saturating_sub(is_win.into()))
    }

    /// The score as USI and JSON have it: `("cp", points)` or `("mate", plies)`. There `mate 0` means
    /// a loss, so a game that is already won has to be written as the largest estimate.
    pub const fn cp_or_mate(self) -> (&'static str, i32) {
        match self {
            Self::Lost => ("mate", 0),
            Self::Mate(plies) => ("mate", plies),
            Self::Cp(_) | Self::Won => ("cp", self.value()),
        }
    }

    /// The same side's score one ply earlier, when a mate is one ply further off.
    pub const fn one_ply_earlier(self) -> Self {
        match self {
            Self::Lost => Self::Mate(-1),
            Self::Cp(_) => self,
            Self::Mate(plies) => Self::Mate(plies + plies.signum()),
            Self::Won => Self::Mate(1),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Lost => Self::Won,
            Self::Cp(value) => Self::Cp(value.saturating_neg()),
            Self::Mate(plies) => Self::Mate(plies.saturating_neg()),
            Self::Won => Self::Lost,
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value().cmp(&other.value())
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, number) = self.cp_or_mate();
        write!(f, "{kind} {number}")
    }
}
