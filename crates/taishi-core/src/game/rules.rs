//! The presets of the rules, and the three questions on which they differ.
//!
//! A *preset* is a named version of the rules. A *royal* is a king or a prince, which is a promoted elephant.

use std::fmt;
use std::str::FromStr;

use crate::excerpt;

/// A preset of the rules: a named version that settles the points which the historical sources leave open.
///
/// ```
/// use taishi_core::{Position, Rules};
///
/// // Black is in check, and can answer it by promoting the elephant to a second royal.
/// let position: Position = "k3r4/9/9/E8/9/9/9/9/4K4 b - 1".parse()?;
/// assert_eq!(position.legal_moves(Rules::Standard).len(), 6);
/// assert_eq!(position.legal_moves("fairy-stockfish".parse()?).len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Promoting the elephant answers any check, and perpetual check loses.
    #[default]
    Standard,
    /// As `Standard`, and a side left with only a royal loses after one more move, unless that move leaves the
    /// other side with only a royal too.
    BareKing,
    /// An elephant may promote only where it could move without promoting, and perpetual check
    /// is a draw.
    FairyStockfish,
}

/// A name that is not a preset's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a rule preset: use standard, bare-king or fairy-stockfish")]
pub struct ParseRulesError(String);

impl Rules {
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Standard, Self::BareKing, Self::FairyStockfish];

    /// The name used in options and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::BareKing => "bare-king",
            Self::FairyStockfish => "fairy-stockfish",
        }
    }

    /// Whether a promoting elephant may ignore checks and pins.
    #[inline(always)]
    pub const fn promotion_answers_check(self) -> bool {
        !matches!(self, Self::FairyStockfish)
    }

    /// Whether a repetition loses for a side that checked throughout.
    #[inline(always)]
    pub const fn perpetual_check_loses(self) -> bool {
        !matches!(self, Self::FairyStockfish)
    }

    /// Whether a side loses by being left with only a royal.
    #[inline(always)]
    pub const fn bare_king_loses(self) -> bool {
        matches!(self, Self::BareKing)
    }
}

impl FromStr for Rules {
    type Err = ParseRulesError;

    fn from_str(name: &str) -> Result<Self, ParseRulesError> {
        let found = Self::ALL.iter().find(|rules| rules.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| ParseRulesError(excerpt(name)))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
