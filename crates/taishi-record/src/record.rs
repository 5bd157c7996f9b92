//! A game with all that a file can say about it.

use std::time::Duration;

use taishi_core::{Color, Game, Kind, Move, Outcome, Position, Rules};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    pub line: usize,
    pub cause: String,
}

impl ReadError {
    pub fn new(line: usize, cause: impl std::fmt::Display) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// By colour. Empty if unknown.
    pub players: [String; 2],
    /// The other headers, under their PGN names where they have one.
    pub tags: Vec<(String, String)>,
    pub start: Position,
    /// What is said before the first move.
    pub comment: String,
    /// Each is possible in its position, though it may leave a royal hanging.
    pub plies: Vec<Ply>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    pub mv: Move,
    pub comment: String,
    pub time: Option<Duration>,
    pub score: Option<Score>,
    pub mark: Option<Mark>,
    /// Lines that could have been played in place of this move. None is empty.
    pub variations: Vec<Vec<Ply>>,
}

/// An engine's opinion of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// For the mover. As in XBoard, a mate in `n` moves is ±(`MATE` + `n`).
    pub centipawns: i32,
    pub depth: u32,
}

impl Score {
    pub const MATE: i32 = 100_000;
}

/// In the order of PGN's codes `$1` to `$6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Good,
    Mistake,
    Brilliant,
    Blunder,
    Interesting,
    Inaccuracy,
}

impl Mark {
    pub const ALL: [Self; 6] = [
        Self::Good,
        Self::Mistake,
        Self::Brilliant,
        Self::Blunder,
        Self::Interesting,
        Self::Inaccuracy,
    ];

    pub const fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }

    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mark| mark.symbol() == symbol)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// None for a draw.
    pub winner: Option<Color>,
    pub reason: String,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner, reason: outcome.reason.name().into() }
    }
}

impl Ply {
    pub const fn new(mv: Move) -> Self {
        Self {
            mv,
            comment: String::new(),
            time: None,
            score: None,
            mark: None,
            variations: Vec::new(),
        }
    }
}

impl Record {
    pub fn new(start: Position) -> Self {
        Self {
            players: Default::default(),
            tags: Vec::new(),
            start,
            comment: String::new(),
            plies: Vec::new(),
            ending: None,
        }
    }

    pub fn from_game(game: &Game) -> Self {
        let plies = game.moves().iter().copied().map(Ply::new).collect();
        Self { plies, ending: game.outcome().map(Ending::from), ..Self::new(*game.start()) }
    }

    /// The main line.
    pub fn game(&self, rules: Rules) -> Game {
        let mut game = Game::new(self.start, rules);
        let played = self.plies.iter().try_for_each(|ply| game.play_leniently(ply.mv));
        debug_assert_eq!(played, Ok(()));
        game
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Adds a paragraph to a comment.
pub fn append(comment: &mut String, more: &str) {
    if !comment.is_empty() && !more.is_empty() {
        comment.push('\n');
    }
    comment.push_str(more);
}

/// A name or a header's value on one line, so that it cannot pass for the next.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// A comment's lines, however they end.
pub(crate) fn lines_of(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().flat_map(|line| line.split('\r'))
}

/// Refuses standard shogi's start position, which is ours without the elephants.
pub(crate) fn refuse_standard_shogi(start: Position) -> Result<Position, &'static str> {
    let ours = Position::start();
    if start.placement().eq(ours.placement().filter(|(_, piece)| piece.kind != Kind::Elephant)) {
        return Err("this is a standard shogi record: its start position has no drunk elephants");
    }
    Ok(start)
}
