//! Reading all that stands above the moves: fields, the diagram, and whose move it is.

use taishi_core::{Color, Piece, Position, Square, excerpt};

use super::{board, fields, syntax};
use crate::record::START_PLY_LIMIT;
use crate::standard_shogi::{VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::{narrow, split_digits};
use crate::{Handicap, Message, Record, message};

/// The two ways to write "shō shōgi".
const VARIANT_NAMES: [&str; 2] = ["小将棋", "小象棋"];
/// The value of the handicap's field for a game with no handicap.
const EVEN_GAME: &str = "平手";
/// Lines that tell a viewer to turn the board round. They say nothing about the game.
const TURN_THE_BOARD: [&str; 2] = ["盤面回転", "盤面反転"];

/// What a line of a header has turned out to be.
#[derive(PartialEq, Eq)]
pub(super) enum HeaderLine {
    Understood,
    /// Words that are not KIF, such as a title.
    Prose,
}

/// A game as its header gives it, before any move.
pub(super) struct Start {
    pub(super) record: Record,
    /// Whether there was a diagram, but no word on whose move it is.
    pub(super) is_mover_a_guess: bool,
}

/// What the lines of a header have said so far.
pub(super) struct Header {
    record: Record,
    /// The pieces of the diagram, and how many of its rows have been read.
    pieces: Vec<(Square, Piece)>,
    rows: usize,
    /// How many lists of pieces in hand have been read. A diagram has one for each player.
    hands: usize,
    /// The side to move, if the header says so.
    mover: Option<Color>,
    /// The plies that were played before the diagram.
    ply: u32,
    /// The value of the handicap's field, with full-width characters made ASCII.
    handicap: String,
    /// Whether the pieces in hand are named as in a handicap game.
    has_giver: bool,
    /// Whether a remark for programs says that this is shō shōgi.
    names_the_variant: bool,
}

impl Header {
    pub(super) fn new() -> Self {
        Self {
            record: Record::new(Position::start()),
            pieces: Vec::new(),
            rows: 0,
            hands: 0,
            mover: None,
            ply: 0,
            handicap: String::new(),
            has_giver: false,
            names_the_variant: false,
        }
    }

    /// Whether a narrowed line starts another game, though this one has had no move. Once a diagram
    /// has been read, two kinds of line start another game: the `#KIF` line that begins a file, and
    /// a third list of pieces in hand.
    pub(super) fn is_ended_by(&self, line: &str) -> bool {
        let is_a_hand = syntax::comment(line).is_none()
            && !syntax::is_ignored(line)
            && syntax::field(line).is_some_and(|(name, _)| name.ends_with(fields::HAND));
        self.rows > 0 && (line.starts_with(syntax::SIGNATURE) || (self.hands >= 2 && is_a_hand))
    }

    /// Reads one line as it is written, and not narrowed.
    pub(super) fn read(&mut self, line: &str) -> Result<HeaderLine, Message> {
        let narrowed = narrow(line);
        let compact = narrowed.replace(char::is_whitespace, "");
        if let Some(text) = syntax::comment(line) {
            syntax::add_comment_line(&mut self.record.comment, text);
        } else if syntax::is_ignored(&compact) {
            self.names_the_variant |= compact.contains(VARIANT);
        } else if let Some(row) = compact.strip_prefix('|') {
            let rank = self.rows;
            self.rows += 1;
            self.pieces.extend(board::read_row(row, rank)?);
        } else if let Some(side) = compact.strip_suffix('番').and_then(fields::side_named) {
            // 番 means "turn", so `後手番` says that White is to move.
            self.mover = Some(side);
        } else if let Some(rest) = narrowed.trim().strip_prefix("手数=") {
            self.read_moves_so_far(rest.trim_start())?;
        } else if let Some((name, value)) = syntax::field(line) {
            self.read_field(name, value)?;
        } else if !board::is_frame(&compact) && !TURN_THE_BOARD.contains(&compact.as_str()) {
            return Ok(HeaderLine::Prose);
        }
        Ok(HeaderLine::Understood)
    }

    /// Reads what follows the sign in `手数＝1 ▲２六歩 まで`. That line says how many plies led to the
    /// diagram, and which was the last of them.
    fn read_moves_so_far(&mut self, text: &str) -> Result<(), Message> {
        let (count, last_move) = split_digits(text);
        self.ply = match count.parse() {
            Ok(ply) if ply < START_PLY_LIMIT => ply,
            _ => return Err(message!("bad-move-number", "expected a number after 手数＝")),
        };
        if let (Some(last_mover), _) = syntax::take_side(last_move) {
            self.mover.get_or_insert(!last_mover);
        }
        Ok(())
    }

    fn read_field(&mut self, name: &str, value: &str) -> Result<(), Message> {
        if name.ends_with(fields::HAND) {
            self.hands += 1;
            // 上手 is the giver of a handicap, and なし or 無し means "none".
            self.has_giver |= name.starts_with("上手");
            if !matches!(value, "" | "なし" | "無し") {
                return Err(message!(
                    "pieces-in-hand",
                    "'{}' is pieces in hand, and shō shōgi has none. Is this a standard shogi record?",
                    excerpt(value)
                ));
            }
        } else if name == fields::HANDICAP {
            self.handicap = narrow(value);
        } else if name == fields::SIDE_TO_MOVE
            && let Some(side) = fields::side_named(value)
        {
            self.mover = Some(side);
        } else {
            fields::add(&mut self.record, name, value);
        }
        Ok(())
    }

    /// Works out the start position, now that the whole header has been read.
    pub(super) fn finish(self) -> Result<Start, Message> {
        let handicap = without_variant(&self.handicap);
        let names_the_variant =
            self.names_the_variant || VARIANT_NAMES.iter().any(|name| self.handicap.contains(name));
        let mut start = match self.rows {
            0 => named_position(&handicap, names_the_variant)?,
            9 => self.drawn_position(&handicap)?,
            rows => return Err(message!("rank-count", "the board above has {} rows, not 9", rows)),
        };
        if is_standard_shogi(&start) && !names_the_variant {
            return Err(standard_shogi_refusal());
        }
        if let Some(mover) = self.mover
            && mover != start.side_to_move()
        {
            start = with_mover(&start, mover);
        }
        let is_mover_a_guess = self.rows > 0 && self.mover.is_none();
        Ok(Start { record: Record { start, ..self.record }, is_mover_a_guess })
    }

    /// The position that the diagram shows.
    fn drawn_position(&self, handicap: &str) -> Result<Position, Message> {
        // Every handicap's name has 落, "left out". Its giver, White, moves first.
        let is_handicap_game = self.has_giver || handicap.contains('落');
        let giver_is_next = is_handicap_game && self.ply.is_multiple_of(2);
        let likely_mover = if giver_is_next { Color::White } else { Color::Black };
        Position::compose(self.pieces.iter().copied(), self.mover.unwrap_or(likely_mover), self.ply)
            .map_err(|error| Message::from(&error).worded(format!("in the board above, {error}")))
    }
}

/// The handicap's own name in a value such as `小将棋（香落ち）` or `小将棋の香落ち`, where の means "of".
fn without_variant(value: &str) -> String {
    let mut name = value.to_owned();
    for variant in VARIANT_NAMES {
        name = name.replace(variant, "");
    }
    name.trim_matches(|letter: char| !letter.is_alphanumeric() || letter == 'の').to_owned()
}

/// The start position of a game that has no diagram.
fn named_position(handicap: &str, names_the_variant: bool) -> Result<Position, Message> {
    if handicap.is_empty() {
        return Ok(Position::start());
    }
    // To every other program, these names mean positions with no elephants.
    if !names_the_variant {
        return Err(message!(
            "standard-shogi",
            "this is a standard shogi record. For shō shōgi, give a diagram with the elephants, or 手合割：小将棋"
        ));
    }
    if handicap == EVEN_GAME {
        return Ok(Position::start());
    }
    match Handicap::from_japanese(handicap) {
        Some(handicap) => Ok(handicap.position()),
        None => Err(message!(
            "unknown-handicap",
            "the handicap '{}' is unknown: give a diagram",
            excerpt(handicap)
        )),
    }
}

/// The same board with this side to move, or the position as it is if that would be impossible.
pub(super) fn with_mover(position: &Position, mover: Color) -> Position {
    Position::compose(position.placement(), mover, position.ply()).unwrap_or(*position)
}
