//! A game as the argument of a `position` command.

use std::fmt;
use std::str::FromStr;

use crate::{Game, IllegalMove, Move, ParseMoveError, Position, Rules, SfenError, excerpt};

/// Why a text is not a position followed by moves. Moves are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ParseGameError {
    #[error("expected 'startpos' or '{keyword} BOARD', not '{found}'")]
    NoStart { keyword: &'static str, found: String },
    #[error("expected 'moves' after 'startpos', not '{0}'")]
    NoMovesKeyword(String),
    #[error("bad {format}: {error}")]
    Position { format: &'static str, error: SfenError },
    #[error("move {number}: {error}")]
    Unreadable { number: usize, error: ParseMoveError },
    #[error("move {number}: {text} is illegal: {}", error.violation)]
    Illegal { number: usize, text: String, error: IllegalMove },
}

/// How a protocol spells a position and a move.
struct Notation {
    keyword: &'static str,
    format: &'static str,
    position: fn(&str) -> Result<Position, SfenError>,
    mv: fn(&str) -> Result<Move, ParseMoveError>,
}

const USI: Notation =
    Notation { keyword: "sfen", format: "SFEN", position: str::parse, mv: str::parse };
const UCI: Notation =
    Notation { keyword: "fen", format: "FEN", position: Position::from_fen, mv: Move::from_uci };

impl Game {
    /// Reads the argument of USI's `position` command: `startpos` or `sfen SFEN`, then `moves …`.
    /// The word `sfen` may be left out. Moves are played [leniently](Self::play_leniently).
    pub fn from_usi(text: &str, rules: Rules) -> Result<Self, ParseGameError> {
        Self::parse(text, rules, &USI)
    }

    /// The same for UCI: `startpos` or `fen FEN`, then moves such as `c3c4`.
    pub fn from_uci(text: &str, rules: Rules) -> Result<Self, ParseGameError> {
        Self::parse(text, rules, &UCI)
    }

    fn parse(text: &str, rules: Rules, notation: &Notation) -> Result<Self, ParseGameError> {
        let mut words = text.split_whitespace();
        let head: Vec<&str> = words.by_ref().take_while(|&word| word != "moves").collect();
        let read = |fields: &[&str]| {
            (notation.position)(&fields.join(" "))
                .map_err(|error| ParseGameError::Position { format: notation.format, error })
        };
        let start = match head[..] {
            ["startpos"] => Position::start(),
            ["startpos", extra, ..] => return Err(ParseGameError::NoMovesKeyword(excerpt(extra))),
            [keyword, ..] if keyword == notation.keyword => read(&head[1..])?,
            [board, ..] if board.contains('/') => read(&head)?,
            _ => {
                let found = excerpt(head.first().unwrap_or(&""));
                return Err(ParseGameError::NoStart { keyword: notation.keyword, found });
            }
        };
        let mut game = Self::new(start, rules);
        for (word, number) in words.zip(1..) {
            let mv = (notation.mv)(word)
                .map_err(|error| ParseGameError::Unreadable { number, error })?;
            game.play_leniently(mv).map_err(|error| ParseGameError::Illegal {
                number,
                text: word.to_owned(),
                error,
            })?;
        }
        Ok(game)
    }
}

/// As [`Game::from_usi`], under the standard rules.
impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(text: &str) -> Result<Self, ParseGameError> {
        Self::from_usi(text, Rules::Standard)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self.start() == Position::start() {
            f.write_str("startpos")?;
        } else {
            write!(f, "sfen {}", self.start())?;
        }
        if !self.moves().is_empty() {
            f.write_str(" moves")?;
        }
        self.moves().iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}
