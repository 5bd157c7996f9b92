use std::fmt;

use crate::{
    Color, IllegalMove, Move, MoveGenerator, MoveList, Outcome, ParseMoveError, Position, Reason,
    Role, Rules, SfenError, excerpt,
};

/// A position with the moves that led to it and the rules that judge it.
///
/// It displays as the argument of USI's `position` command.
///
/// ```
/// use taishi_core::{Game, Reason, Rules};
///
/// let shuffle = "2h3h 8b7b 3h2h 7b8b ".repeat(3);
/// let mut game = Game::from_usi(&format!("startpos moves {shuffle}"), Rules::Standard)?;
/// assert_eq!(game.outcome().map(|outcome| outcome.reason), Some(Reason::Repetition));
/// game.undo();
/// assert_eq!(game.outcome(), None);
/// # Ok::<(), taishi_core::ParseGameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// One for each position, the first and the present one included.
    history: Vec<Visit>,
    rules: Rules,
    max_plies: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Visit {
    hash: u64,
    in_check: bool,
}

impl Visit {
    fn of(position: &Position) -> Self {
        Self { hash: position.hash(), in_check: position.in_check() }
    }
}

/// Why a text is not a position followed by moves. Moves are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
    /// A game that starts from a position, with no move limit.
    pub fn new(start: Position, rules: Rules) -> Self {
        let history = vec![Visit::of(&start)];
        Self { start, position: start, moves: Vec::new(), history, rules, max_plies: 0 }
    }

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

    /// The position that the game started from.
    pub const fn start(&self) -> &Position {
        &self.start
    }

    /// The present position.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Every position of the game, from the first to the present one.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start), move |position| {
            Some(position.after(*moves.next()?))
        })
    }

    /// The preset that judges the game.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Changes the preset. The moves already played stand.
    pub const fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// The [`ply`](Position::ply) at which the game is drawn, or 0 for no limit.
    pub const fn max_plies(&self) -> u32 {
        self.max_plies
    }

    /// Sets the move limit. It counts the plies before the start position too, as given by its
    /// move number, so that a game and its latest SFEN agree.
    pub const fn set_max_plies(&mut self, max_plies: u32) {
        self.max_plies = max_plies;
    }

    /// The legal moves of the present position.
    pub fn legal_moves(&self) -> MoveList {
        self.position.legal_moves(self.rules)
    }

    /// Plays a legal move. A front-end may play on past a repetition or a limit, so it is for the
    /// caller to stop at an [`outcome`](Self::outcome).
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.check_move(mv, self.rules).map(|()| self.push(mv))
    }

    /// Plays a move that is legal, or would be but for leaving the last royal attacked.
    pub fn play_leniently(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position.check_move_leniently(mv).map(|()| self.push(mv))
    }

    fn push(&mut self, mv: Move) {
        self.position.play(mv);
        self.moves.push(mv);
        self.history.push(Visit::of(&self.position));
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.history.pop();
        self.position = self.positions().last()?;
        Some(undone)
    }

    /// The result, if the present position ends the game.
    pub fn outcome(&self) -> Option<Outcome> {
        self.royal_captured()
            .or_else(|| self.bare_king())
            .or_else(|| self.no_legal_move())
            .or_else(|| self.repetition())
            .or_else(|| self.move_limit())
    }

    fn royal_captured(&self) -> Option<Outcome> {
        let has_lost = |&color: &Color| self.position.pieces(color, Role::Royal).is_empty();
        let loser = Color::ALL.into_iter().find(has_lost)?;
        Some(Outcome { winner: Some(!loser), reason: Reason::RoyalCaptured })
    }

    fn bare_king(&self) -> Option<Outcome> {
        let next = self.position.side_to_move();
        let had_last_move = !self.moves.is_empty() && self.position.is_bare(!next);
        (self.rules.bare_king_loses() && had_last_move).then(|| Outcome {
            winner: (!self.position.is_bare(next)).then_some(next),
            reason: Reason::BareKing,
        })
    }

    fn no_legal_move(&self) -> Option<Outcome> {
        (!MoveGenerator::new(&self.position, self.rules).has_moves()).then(|| Outcome {
            winner: Some(!self.position.side_to_move()),
            reason: if self.position.in_check() { Reason::Checkmate } else { Reason::Stalemate },
        })
    }

    fn repetition(&self) -> Option<Outcome> {
        let is_same = |&index: &usize| self.history[index].hash == self.position.hash();
        let mut occurrences = (0..self.history.len()).filter(is_same);
        let first = occurrences.next()?;
        occurrences.nth(2)?;

        let since_first = &self.history[first + 1..];
        let always_checked =
            |skip| since_first.iter().rev().skip(skip).step_by(2).all(|visit| visit.in_check);
        let next = self.position.side_to_move();
        let winner = match (always_checked(0), always_checked(1)) {
            (true, false) => Some(next),
            (false, true) => Some(!next),
            _ => None,
        };
        Some(match winner.filter(|_| self.rules.perpetual_check_loses()) {
            None => Outcome { winner: None, reason: Reason::Repetition },
            winner => Outcome { winner, reason: Reason::PerpetualCheck },
        })
    }

    fn move_limit(&self) -> Option<Outcome> {
        (self.max_plies > 0 && self.position.ply() >= self.max_plies)
            .then_some(Outcome { winner: None, reason: Reason::MoveLimit })
    }
}

/// The start position under the standard rules.
impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start(), Rules::Standard)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == Position::start() {
            f.write_str("startpos")?;
        } else {
            write!(f, "sfen {}", self.start)?;
        }
        if !self.moves.is_empty() {
            f.write_str(" moves")?;
        }
        self.moves.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}
