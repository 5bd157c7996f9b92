//! A game with all that a file can say about it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;
use std::time::Duration;

use taishi_core::{Color, Game, Kind, Move, Position, Rules};

use crate::{Ending, Message, message};

pub(crate) const RULES_TAG: &str = "Rules";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// From 1, or 0 for the input as a whole.
    pub line: usize,
    pub cause: Message,
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            0 => self.cause.fmt(f),
            line => write!(f, "line {line}: {}", self.cause),
        }
    }
}

impl ReadError {
    pub fn new(line: usize, cause: impl Into<Message>) -> Self {
        Self { line, cause: cause.into() }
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
    pub score: Option<Evaluation>,
    pub mark: Option<Mark>,
    /// Lines that could have been played in place of this move. None is empty.
    pub variations: Vec<Vec<Ply>>,
    /// A variation's own result, which only its last move can have.
    pub ending: Option<Ending>,
}

/// An engine's opinion of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// For the mover. A mate is [as XBoard writes it](taishi_core::Score::to_xboard).
    pub centipawns: i32,
    pub depth: u32,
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

impl Ply {
    pub const fn new(mv: Move) -> Self {
        Self {
            mv,
            comment: String::new(),
            time: None,
            score: None,
            mark: None,
            variations: Vec::new(),
            ending: None,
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

    /// With the game's preset and its result.
    pub fn from_game(game: &Game) -> Self {
        let plies = game.moves().iter().copied().map(Ply::new).collect();
        let ending = game.outcome().map(Ending::from);
        let mut record = Self { plies, ending, ..Self::new(*game.start()) };
        record.set_rules(game.rules());
        record
    }

    /// The main line.
    pub fn game(&self, rules: Rules) -> Game {
        let mut game = Game::new(self.start, rules);
        let played = self.plies.iter().try_for_each(|ply| game.play_leniently(ply.mv));
        debug_assert_eq!(played, Ok(()));
        game
    }

    /// Every position of the main line, without the history that a [`game`](Self::game) keeps.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut plies = self.plies.iter();
        std::iter::successors(Some(self.start), move |position| {
            Some(position.after_unchecked(plies.next()?.mv))
        })
    }

    /// The start, and each position of the main line that follows a capture or a promotion, with
    /// the plies played by then.
    pub fn material_changes(&self) -> impl Iterator<Item = (usize, Position)> {
        let mut position = self.start;
        let changes = self.plies.iter().zip(1..).filter_map(move |(ply, number)| {
            let is_change = ply.mv.is_promotion() || position.kind_at(ply.mv.to()).is_some();
            position.play_unchecked(ply.mv);
            is_change.then_some((number, position))
        });
        std::iter::once((0, self.start)).chain(changes)
    }

    /// The number of moves, those of the variations included.
    pub fn move_count(&self) -> usize {
        let mut count = 0;
        let mut uncounted = vec![&self.plies];
        while let Some(line) = uncounted.pop() {
            count += line.len();
            uncounted.extend(line.iter().flat_map(|ply| &ply.variations));
        }
        count
    }

    /// The same for games that have the same start and main line.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.start.hash());
        self.plies.iter().for_each(|ply| ply.mv.hash(&mut hasher));
        hasher.finish()
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The preset that the game was played under, if the record says.
    pub fn rules(&self) -> Option<Rules> {
        self.tag(RULES_TAG)?.parse().ok()
    }

    /// Says which preset the game was played under. The standard one goes without saying.
    pub fn set_rules(&mut self, rules: Rules) {
        match self.tags.iter_mut().find(|(name, _)| name == RULES_TAG) {
            Some((_, value)) => *value = rules.to_string(),
            None if rules == Rules::Standard => {}
            None => self.tags.push((RULES_TAG.into(), rules.to_string())),
        }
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
pub fn one_line(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// A comment's lines, however they end, with nothing in them that a terminal would obey.
pub(crate) fn lines_of(comment: &str) -> impl Iterator<Item = String> {
    let is_command = |letter: char| letter.is_control() && letter != '\t';
    comment.lines().flat_map(|line| line.split('\r')).map(move |line| line.replace(is_command, " "))
}

/// What we write beside a start position that would be taken for standard shogi's.
pub(crate) const VARIANT: &str = "shoshogi";
pub(crate) fn standard_shogi_refusal() -> Message {
    message!(
        "standard-shogi",
        "this is a standard shogi record: its start position has no drunk elephants"
    )
}

pub(crate) fn drop_refusal(written: &str) -> Message {
    message!(
        "drop",
        "{} is a drop, and shō shōgi has none. Is this a standard shogi record?",
        written
    )
}

/// Standard shogi's start position is ours without the elephants.
pub(crate) fn standard_shogi() -> &'static Position {
    static START: LazyLock<Position> = LazyLock::new(|| {
        let ours = Position::start();
        let pieces = ours.placement().filter(|(_, piece)| piece.kind != Kind::Elephant);
        Position::compose(pieces, Color::Black, 0).expect("the kings stay")
    });
    &START
}

pub(crate) fn is_standard_shogi(start: &Position) -> bool {
    start.placement().eq(standard_shogi().placement())
}
