//! A game with all that a file can say about it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use taishi_core::{Game, Move, Position, Rules};

use crate::{Ending, Message};

/// The tag that names the preset of rules under which a game was played.
pub(crate) const RULES_TAG: &str = "Rules";

/// A header of a record: its name, and then its value.
pub(crate) type Tag = (String, String);

/// A record must start at a ply below this, which leaves room to count on in a `u32`.
pub(crate) const START_PLY_LIMIT: u32 = 1_000_000_000;

/// Why a game could not be read, and where. It also carries a warning about something that a reader
/// skipped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// The line's number, counted from 1, or 0 if the error is about the input as a whole.
    pub line: usize,
    /// What is wrong there.
    pub cause: Message,
    /// What could not be read.
    pub entry: Unreadable,
}

/// What is known about an entry of the input that cannot be read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Unreadable {
    /// A line of a list of positions, with the note on that line. The note may be empty.
    Line(Box<str>),
    /// One item of the web board's library. The other items do not depend on it.
    LibraryItem,
    /// Anything else, such as a game of PGN or a whole file.
    #[default]
    Other,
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
    /// An error on this line, or about the whole input if `line` is 0.
    pub fn new(line: usize, cause: impl Into<Message>) -> Self {
        Self { line, cause: cause.into(), entry: Unreadable::Other }
    }
}

/// One game: its players, its moves with their comments and variations, and its result.
///
/// Every format is read into this, and written from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Black's name and then White's. A name that is not known is empty.
    pub players: [String; 2],
    /// The other headers, each as a name and a value. A header has its PGN name if PGN has a tag
    /// for it.
    pub tags: Vec<(String, String)>,
    /// The position before the first move.
    pub start: Position,
    /// The comment that stands before the first move.
    pub comment: String,
    /// The main line. Each move is pseudo-legal: it may leave a royal (a king or a crown prince) to
    /// be captured, as people's moves sometimes do.
    pub plies: Vec<Ply>,
    /// The result of the main line, or `None` if the game is unfinished.
    pub ending: Option<Ending>,
}

/// One move of a record, with all that the record says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move that was played.
    pub mv: Move,
    /// The comment that follows the move, or an empty text.
    pub comment: String,
    /// How long the player thought about this move.
    pub time: Option<Duration>,
    /// What an engine's search found for this move.
    pub score: Option<Evaluation>,
    /// An annotator's judgement of the move, such as `!` or `??`.
    pub mark: Option<Mark>,
    /// Lines that could have been played in place of this move. Each has at least one move.
    pub variations: Vec<Vec<Ply>>,
    /// A variation's own result, which only its last move can have.
    pub ending: Option<Ending>,
}

/// An engine's opinion of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// The score for the side that moved. A mate is [as XBoard writes it](taishi_core::Score::to_xboard).
    pub centipawns: i32,
    /// The depth of the search in plies, or 0 if it is not known.
    pub depth: u32,
}

/// An annotator's judgement of a move. The cases are in the order of PGN's codes `$1` to `$6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A good move, written `!`.
    Good,
    /// A bad move, written `?`.
    Mistake,
    /// A very good move, written `!!`.
    Brilliant,
    /// A very bad move, written `??`.
    Blunder,
    /// A move that is worth a look, written `!?`.
    Interesting,
    /// A dubious move, written `?!`.
    Inaccuracy,
}

impl Mark {
    /// Every mark, so that PGN's code `$n` stands for `ALL[n - 1]`.
    pub const ALL: [Self; 6] = [
        Self::Good,
        Self::Mistake,
        Self::Brilliant,
        Self::Blunder,
        Self::Interesting,
        Self::Inaccuracy,
    ];

    /// The signs that are written after a move with this mark.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Good => "!",
            Self::Mistake => "?",
            Self::Brilliant => "!!",
            Self::Blunder => "??",
            Self::Interesting => "!?",
            Self::Inaccuracy => "?!",
        }
    }

    /// The mark that is written with exactly these signs, if there is one.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mark| mark.symbol() == symbol)
    }
}

impl Ply {
    /// A move about which nothing is said yet.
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
    /// A game from this position that has no players, moves or result yet.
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

    /// The record of a game, with its preset and with the result that the rules give it.
    pub fn from_game(game: &Game) -> Self {
        let plies = game.moves().iter().copied().map(Ply::new).collect();
        let ending = game.outcome().map(Ending::from);
        let mut record = Self { plies, ending, ..Self::new(*game.start()) };
        record.set_rules(game.rules());
        record
    }

    /// Plays the main line out under these rules.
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

    /// The main line, and then every variation, however deeply it is nested.
    pub fn lines(&self) -> impl Iterator<Item = &[Ply]> {
        let mut unvisited = vec![&self.plies];
        std::iter::from_fn(move || {
            let line = unvisited.pop()?;
            unvisited.extend(line.iter().flat_map(|ply| &ply.variations));
            Some(line.as_slice())
        })
    }

    /// The number of moves, those of the variations included.
    pub fn move_count(&self) -> usize {
        self.lines().map(<[Ply]>::len).sum()
    }

    /// A hash of the start position and the main line, for finding games that repeat each other.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.start.hash());
        for ply in &self.plies {
            ply.mv.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The value of the first header with this name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The rule preset that the game was played under, if the record says.
    pub fn rules(&self) -> Option<Rules> {
        self.tag(RULES_TAG)?.parse().ok()
    }

    /// Sets the tag that names the game's rule preset. The standard preset is the default, so no
    /// new tag is added for it.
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

/// Puts a name or a header's value on one line, so that no part of it can pass for another header.
///
/// Control characters become spaces, and so do Unicode's separators of lines and paragraphs.
pub fn one_line(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// Splits a comment into lines, whatever their line ends. Control characters other than the tab
/// become spaces, since a terminal would obey them.
pub(crate) fn lines_of(comment: &str) -> impl Iterator<Item = String> {
    let is_command = |letter: char| letter.is_control() && letter != '\t';
    comment.lines().flat_map(|line| line.split('\r')).map(move |line| line.replace(is_command, " "))
}
