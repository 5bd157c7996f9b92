//! Reading the small types back from the text that they display as.

use std::fmt::Display;
use std::str::FromStr;

use crate::{Color, File, Kind, Piece, Rank, Square, excerpt};

/// A text that does not name a square, file, rank, side or piece.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{text}' is not {expected}")]
pub struct ParseNameError {
    text: String,
    expected: &'static str,
}

/// Whether two names mean the same option of an engine. Protocols differ in case, spaces,
/// underscores and a leading `USI_` or `UCI_`.
pub fn is_same_option(one: &str, other: &str) -> bool {
    let normalised = |name: &str| {
        let name = name.to_lowercase();
        name.trim_start_matches("usi_").trim_start_matches("uci_").replace([' ', '_'], "")
    };
    normalised(one) == normalised(other)
}

/// The value among `all` that displays as `text`.
fn displayed_as<T: Display>(text: &str, all: impl IntoIterator<Item = T>) -> Option<T> {
    all.into_iter().find(|value| value.to_string() == text)
}

/// Implements `FromStr` from an expression that gives an `Option`. The error says what was `$expected`.
macro_rules! from_str {
    ($name:ty, $expected:literal, |$text:ident| $value:expr) => {
        #[doc = concat!("Reads ", $expected, ".")]
        impl FromStr for $name {
            type Err = ParseNameError;

            fn from_str($text: &str) -> Result<Self, ParseNameError> {
                $value.ok_or_else(|| ParseNameError { text: excerpt($text), expected: $expected })
            }
        }
    };
}

from_str!(Square, "a square, such as 7g", |text| Square::from_usi(text));
from_str!(File, "a file, from 1 to 9", |text| displayed_as(text, File::ALL));
from_str!(Rank, "a rank, from a to i", |text| displayed_as(text, Rank::ALL));
from_str!(Kind, "a kind of piece, such as E or +E", |text| Kind::from_symbol(text));
from_str!(Color, "a side, black or white", |text| {
    Color::ALL.into_iter().find(|color| color.name().eq_ignore_ascii_case(text))
});
from_str!(Piece, "a piece, such as E for Black or +e for White", |text| Piece::from_symbol(text));
