//! The value that a table gives a position: its result, and the distance to the end.

use std::fmt;

use taishi_core::Color;

/// The exact worth of a position to the side to move. Values sort from worst to best.
///
/// A win by the rule on perpetual check has no number of plies, since the loser chooses where to
/// repeat. Such wins are still ordered, so that the winner makes progress by choosing the best
/// value.
///
/// ```
/// use taishi_tablebase::Value;
///
/// assert!(Value::loss(2) < Value::loss(40) && Value::DRAW < Value::win(41));
/// assert_eq!(Value::loss(2).before().to_string(), "win 3");
/// ```
// The *level* of a value is the round of the solver that finds it, which is its number of plies if
// it has one. A win at level `n` is stored as `NEVER − n`, a loss as the negative of that, and a draw as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) i16);

impl Value {
    /// Neither side can force a win.
    pub const DRAW: Self = Self(0);
    /// There is no such move, or no such position. This sorts below every value.
    pub(crate) const NONE: Self = Self(i16::MIN);
    /// A level below this is a number of plies. From this level on, the win is by perpetual check.
    pub(crate) const PERPETUAL: u16 = 4_096;
    /// The level of a draw, which is never reached.
    pub(crate) const NEVER: u16 = 32_000;

    /// The side to move wins in this many plies.
    pub const fn win(plies: u16) -> Self {
        Self(Self::NEVER.saturating_sub(plies) as i16)
    }

    /// The side to move loses in this many plies.
    pub const fn loss(plies: u16) -> Self {
        Self(-Self::win(plies).0)
    }

    /// Whether the side to move can force a win.
    pub const fn is_win(self) -> bool {
        self.0 > 0
    }

    /// Whether the other side can force a win.
    pub const fn is_loss(self) -> bool {
        self.0 < 0
    }

    /// `win`, `draw` or `loss`.
    pub const fn result(self) -> &'static str {
        match self.0 {
            1.. => "win",
            0 => "draw",
            ..0 => "loss",
        }
    }

    /// Who wins, if `mover` is the side to move.
    pub fn winner(self, mover: Color) -> Option<Color> {
        match self.0 {
            1.. => Some(mover),
            0 => None,
            ..0 => Some(!mover),
        }
    }

    /// The plies to the end, with the winner at its fastest and the loser at its slowest. There is
    /// no such number for a draw, or for a win by perpetual check.
    pub fn plies(self) -> Option<u32> {
        (self.level() < Self::PERPETUAL).then_some(self.level().into())
    }

    /// Whether this is a win or a loss by the rule on perpetual check.
    pub(crate) fn is_by_perpetual_check(self) -> bool {
        self != Self::DRAW && self.plies().is_none()
    }

    /// What a move that leads here is worth to the side that makes it.
    #[inline]
    pub const fn before(self) -> Self {
        // The value is negated, and moved one step towards zero for the further ply.
        Self(self.0.signum().wrapping_sub(self.0))
    }

    /// The round of the solver in which a position gets this value.
    #[inline]
    pub(crate) const fn level(self) -> u16 {
        Self::NEVER.wrapping_sub(self.0.unsigned_abs())
    }
}

/// A value displays as in `win 35`, `draw`, or a bare `loss` by perpetual check.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.result())?;
        if let Some(plies) = self.plies() {
            write!(f, " {plies}")?;
        }
        Ok(())
    }
}
