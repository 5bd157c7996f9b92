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
    /// The word that comes before a position in the command.
    keyword: &'static str,
    /// The name of the positions' format, for errors.
    format: &'static str,
    read_position: fn(&str) -> Result<Position, SfenError>,
    read_move: fn(&str) -> Result<Move, ParseMoveError>,
}

const USI: Notation =
    Notation { keyword: "sfen", format: "SFEN", read_position: str::parse, read_move: str::parse };
const UCI: Notation = Notation {
    keyword: "fen",
    format: "FEN",
    read_position: Position::from_fen,
    read_move: Move::from_uci,
};

impl Notation {
    /// Reads the position that a game starts from, given the words before `moves`.
    fn read_start(&self, words: &[&str]) -> Result<Position, ParseGameError> {
        let fields = match words {
            ["startpos"] => return Ok(Position::start()),
            ["startpos", extra, ..] => return Err(ParseGameError::NoMovesKeyword(excerpt(extra))),
            [keyword, fields @ ..] if *keyword == self.keyword => fields,
            [board, ..] if board.contains('/') => words,
            _ => {
                let found = excerpt(words.first().unwrap_or(&""));
                return Err(ParseGameError::NoStart { keyword: self.keyword, found });
            }
        };
        (self.read_position)(&fields.join(" "))
            .map_err(|error| ParseGameError::Position { format: self.format, error })
    }
}

impl Game {
    /// Reads the argument of USI's `position` command: `startpos` or `sfen SFEN`, then `moves …`.
    /// The word `sfen` may be left out. Moves are played [leniently](Self::play_leniently).
    ///
    /// ```
    /// use taishi_core::{Game, Rules};
    ///
    /// let game = Game::from_usi("startpos moves 7g7f 3c3d", Rules::Standard)?;
    /// assert_eq!(game.moves().len(), 2);
    ///
    /// let error = Game::from_usi("startpos moves 7g7e", Rules::Standard).unwrap_err();
    /// assert_eq!(error.to_string(), "move 1: 7g7e is illegal: the pawn does not move that way");
    /// # Ok::<(), taishi_core::ParseGameError>(())
    /// ```
    pub fn from_usi(text: &str, rules: Rules) -> Result<Self, ParseGameError> {
        Self::parse(text, rules, &USI)
    }

    /// Reads the argument of UCI's `position` command: `startpos` or `fen FEN`, then moves such as `c3c4`.
    pub fn from_uci(text: &str, rules: Rules) -> Result<Self, ParseGameError> {
        Self::parse(text, rules, &UCI)
    }

    fn parse(text: &str, rules: Rules, notation: &Notation) -> Result<Self, ParseGameError> {
        let mut words = text.split_whitespace();
        let start_words: Vec<&str> = words.by_ref().take_while(|&word| word != "moves").collect();
        let mut game = Self::new(notation.read_start(&start_words)?, rules);
        for (word, number) in words.zip(1..) {
            let mv = (notation.read_move)(word)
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
        for mv in self.moves() {
            write!(f, " {mv}")?;
        }
        Ok(())
    }
}
