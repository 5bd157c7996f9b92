//! What the rules say about a position, in the form that the page draws.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use taishi_core::{Bitboard, Color, Game, Kind, Position, Square, attacks};
use taishi_engine::Review;
use taishi_record::{Ending, Handicap, message, positions};

use super::moves::NamedMove;
use crate::Error;

/// A game, and the preset (the set of rules) under which it is played.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Game"))]
pub struct GameRequest {
    /// The argument of a `position` command.
    pub position: String,
    /// The preset's name.
    #[cfg_attr(test, ts(type = "Rules"))]
    pub rules: String,
}

impl GameRequest {
    /// Makes a request from the argument of a `position` command and the name of a preset.
    pub fn new(position: impl Into<String>, rules: impl Into<String>) -> Self {
        Self { position: position.into(), rules: rules.into() }
    }

    pub(super) fn game(&self) -> Result<Game, Error> {
        let words = self.position.split_whitespace().skip_while(|&word| word != "moves");
        check_length(words.skip(1).count())?;
        Ok(positions::parse_line(&self.position, Some(self.rules.parse()?))?)
    }
}

/// The most plies that a line of play may have. The page sends all the moves with each request, so this limit is
/// lower than the limit for a file.
const MAX_LINE: usize = 10_000;

pub(super) fn check_length(plies: usize) -> Result<(), Error> {
    if plies > MAX_LINE {
        return Err(
            message!("too-many-moves", "a game may have {} moves in a line", MAX_LINE).into()
        );
    }
    Ok(())
}

/// A position as the page's position editor holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Composition {
    /// Each piece's SFEN symbol, keyed by its square's USI name.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub pieces: BTreeMap<String, String>,
    /// `black` or `white`.
    #[cfg_attr(test, ts(type = "Side"))]
    pub turn: String,
}

/// How a game ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Ending"))]
pub struct Verdict {
    /// The winner: `black`, `white`, or null for a draw.
    #[cfg_attr(test, ts(type = "Side | null"))]
    pub winner: Option<String>,
    /// Why the game ended, in Taishi's words or in those of the imported record.
    pub reason: String,
}

impl From<Ending> for Verdict {
    fn from(Ending { winner, reason }: Ending) -> Self {
        Self { winner: winner.map(|winner| winner.name().into()), reason }
    }
}

impl TryFrom<Verdict> for Ending {
    type Error = Error;

    fn try_from(Verdict { winner, reason }: Verdict) -> Result<Self, Error> {
        Ok(Self { winner: winner.as_deref().map(str::parse).transpose()?, reason })
    }
}

/// The constant data that the page loads at its start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setup {
    /// The start positions as SFENs, by name: first the game with no handicap, then the handicaps from the smallest.
    #[serde(serialize_with = "as_object")]
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub starts: Vec<(&'static str, String)>,
    /// The pieces of the usual start position, in the same form as in a `Composition`.
    #[cfg_attr(test, ts(type = "Pieces"))]
    pub pieces: BTreeMap<String, String>,
    /// Every kind of piece.
    pub kinds: Vec<KindView>,
    /// The skill level that winning chances assume for both players.
    pub level: u8,
}

fn as_object<S: Serializer>(pairs: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// How a kind of piece moves from the middle of the board, as offsets to the right and down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Kind"))]
pub struct KindView {
    #[cfg_attr(test, ts(type = "KindSymbol"))]
    pub symbol: &'static str,
    pub steps: Vec<[i32; 2]>,
    pub slides: Vec<[i32; 2]>,
    #[cfg_attr(test, ts(type = "KindSymbol | null"))]
    pub promoted: Option<&'static str>,
}

/// A position, with what can be done in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Position"))]
pub struct PositionView {
    /// The position.
    pub sfen: String,
    /// `black` or `white`.
    #[cfg_attr(test, ts(type = "Side"))]
    pub turn: &'static str,
    /// The pieces, in the same form as in a `Composition`.
    #[cfg_attr(test, ts(type = "Pieces"))]
    pub pieces: BTreeMap<String, String>,
    /// The legal moves. The list is empty once the game is over.
    pub legal: Vec<NamedMove>,
    /// The square of the king or crown prince that is in check, if any.
    #[cfg_attr(test, ts(type = "Square | null"))]
    pub check: Option<String>,
    /// The result, if the game is over.
    pub ending: Option<Verdict>,
}

fn pieces(position: &Position) -> BTreeMap<String, String> {
    position.placement().map(|(square, piece)| (square.to_string(), piece.to_string())).collect()
}

/// Returns the start positions, and how each kind of piece moves.
pub fn setup() -> Setup {
    let handicaps = Handicap::USUAL.iter().map(|handicap| (handicap.name(), handicap.position()));
    let starts = std::iter::once(("even", Position::start())).chain(handicaps);
    let describe = |kind: Kind| {
        let reach = attacks::of(Color::Black, kind.role(), Square::S5e, Bitboard::EMPTY);
        let steps = attacks::steps(Color::Black, kind.role(), Square::S5e);
        let offset =
            |square: Square| [4 - square.file().index() as i32, square.rank().index() as i32 - 4];
        KindView {
            symbol: kind.symbol(),
            steps: steps.into_iter().map(offset).collect(),
            slides: (reach - steps).into_iter().map(offset).collect(),
            promoted: kind.promoted().map(Kind::symbol),
        }
    };
    Setup {
        starts: starts.map(|(name, start)| (name, start.to_string())).collect(),
        pieces: pieces(&Position::start()),
        level: Review::USUAL_PLAYER_LEVEL.level(),
        kinds: Kind::ALL.map(describe).into(),
    }
}

/// Describes the game's current position.
pub fn describe(request: &GameRequest) -> Result<PositionView, Error> {
    let game = request.game()?;
    let position = game.position();
    let outcome = game.outcome();
    let moves = game.legal_moves().into_iter().filter(|_| outcome.is_none());
    let check = position.lone_royal(position.side_to_move()).filter(|_| position.in_check());
    Ok(PositionView {
        sfen: position.to_string(),
        turn: position.side_to_move().name(),
        pieces: pieces(position),
        legal: moves.map(|mv| NamedMove::in_game(&game, mv)).collect(),
        check: check.map(|square| square.to_string()),
        ending: outcome.map(|outcome| Ending::from(outcome).into()),
    })
}

/// Turns the editor's board into an SFEN.
pub fn compose(request: &Composition) -> Result<String, Error> {
    let read = |(square, piece): (&String, &String)| Ok((square.parse()?, piece.parse()?));
    let pieces: Vec<_> = request.pieces.iter().map(read).collect::<Result<_, Error>>()?;
    Ok(Position::compose(pieces, request.turn.parse()?, 0)?.to_string())
}
