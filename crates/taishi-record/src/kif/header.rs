//! All that stands above the moves: fields, the diagram, and whose move it is.

use taishi_core::{Color, Piece, Position, Square, excerpt};

use super::{board, syntax};
use crate::record::{VARIANT, is_standard_shogi, standard_shogi_refusal};
use crate::text::narrow;
use crate::{Handicap, Message, Record, dates, message};

/// KIF's fields that have a PGN name.
pub(super) const FIELDS: [(&str, &str); 3] =
    [("棋戦", "Event"), ("場所", "Site"), ("対局回", "Round")];
pub(super) const DATE: &str = "開始日時";
pub(super) use super::ending::PLAYERS;

/// Adds a field that says nothing about the board.
pub(super) fn add_field(record: &mut Record, name: &str, value: &str) {
    let is_date = matches!(name, DATE | "対局日") && record.tag("Date").is_none();
    if let Some(side) = PLAYERS.iter().position(|names| names.contains(&name)) {
        record.players[side] = value.into();
    } else if let Some(tags) = dates::tags(value).filter(|_| is_date) {
        record.tags.extend(tags);
    } else if is_date && dates::is_pgn_date(&value.replace('/', ".")) {
        record.tags.push(("Date".into(), value.replace('/', ".")));
    } else if !value.is_empty() {
        let name = match FIELDS.iter().find(|field| field.0 == name) {
            Some(field) => field.1,
            None if name == "持ち時間" && dates::is_pgn_time_control(value) => "TimeControl",
            None => name,
        };
        record.tags.push((name.into(), value.into()));
    }
}

pub(super) struct Header {
    record: Record,
    pieces: Vec<(Square, Piece)>,
    rows: usize,
    hands: usize,
    /// The side to move, if the header says so.
    mover: Option<Color>,
    ply: u32,
    handicap: String,
    /// Whether the pieces in hand are named as in a handicap game.
    has_giver: bool,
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

    /// Whether a narrowed line starts another game, though this one has had no move.
    pub(super) fn is_ended_by(&self, line: &str) -> bool {
        let is_a_hand = syntax::comment(line).is_none()
            && !syntax::is_ignored(line)
            && syntax::field(line).is_some_and(|(name, _)| name.ends_with("の持駒"));
        self.rows > 0 && (line.starts_with("#KIF") || (self.hands >= 2 && is_a_hand))
    }

    /// Says whether the line was understood. If not, it is prose.
    pub(super) fn read(&mut self, line: &str) -> Result<bool, Message> {
        let compact = narrow(line).replace(char::is_whitespace, "");
        if let Some(text) = syntax::comment(line) {
            syntax::add_line(&mut self.record.comment, text);
        } else if syntax::is_ignored(&compact) {
            self.names_the_variant |= compact.contains(VARIANT);
        } else if let Some(row) = compact.strip_prefix('|') {
            self.rows += 1;
            self.pieces.extend(board::read_row(row, self.rows - 1)?);
        } else if let Some(side) = compact.strip_suffix('番').and_then(side_named) {
            self.mover = Some(side);
        } else if let Some(rest) = narrow(line).trim().strip_prefix("手数=") {
            self.moves_so_far(rest.trim_start())?;
        } else if let Some((name, value)) = syntax::field(line) {
            self.field(name, value)?;
        } else {
            return Ok(board::is_frame(&compact) || matches!(&compact[..], "盤面回転" | "盤面反転"));
        }
        Ok(true)
    }

    /// Reads the rest of `手数＝1 ▲２六歩 まで`.
    fn moves_so_far(&mut self, text: &str) -> Result<(), Message> {
        let last_move = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let count = text[..text.len() - last_move.len()].parse().ok();
        self.ply = count
            .filter(|&ply| ply < 1_000_000_000)
            .ok_or(message!("bad-move-number", "expected a number after 手数＝"))?;
        self.mover = self.mover.or(syntax::take_side(last_move).0.map(|side| !side));
        Ok(())
    }

    fn field(&mut self, name: &str, value: &str) -> Result<(), Message> {
        if name.ends_with("の持駒") {
            self.hands += 1;
            self.has_giver |= name.starts_with("上手");
            if !matches!(value, "" | "なし" | "無し") {
                return Err(message!(
                    "pieces-in-hand",
                    "'{}' is pieces in hand, and shō shōgi has none. Is this a standard shogi record?",
                    excerpt(value)
                ));
            }
        } else if name == "手合割" {
            self.handicap = narrow(value);
        } else if let Some(side) = side_named(value).filter(|_| name == "手番") {
            self.mover = Some(side);
        } else {
            add_field(&mut self.record, name, value);
        }
        Ok(())
    }

    /// The record so far, and whether its side to move is only a guess.
    pub(super) fn finish(self) -> Result<(Record, bool), Message> {
        let without_variant = self.handicap.replace("小将棋", "").replace("小象棋", "");
        let names_the_variant = self.names_the_variant || without_variant != self.handicap;
        let handicap = without_variant
            .trim_matches(|letter: char| !letter.is_alphanumeric() || letter == 'の');
        let start = match (self.rows, handicap) {
            (0, "") => Position::start(),
            (0, _) if !names_the_variant => {
                return Err(message!(
                    "standard-shogi",
                    "this is a standard shogi record. For shō shōgi, give a diagram with the elephants, or 手合割：小将棋"
                ));
            }
            (0, "平手") => Position::start(),
            (0, name) => {
                Handicap::from_japanese(name).map(Handicap::position).ok_or_else(|| {
                    message!(
                        "unknown-handicap",
                        "the handicap '{}' is unknown: give a diagram",
                        excerpt(name)
                    )
                })?
            }
            (9, _) => {
                let giver_is_next =
                    (self.has_giver || handicap.contains('落')) && self.ply.is_multiple_of(2);
                let guess = if giver_is_next { Color::White } else { Color::Black };
                Position::compose(self.pieces, self.mover.unwrap_or(guess), self.ply).map_err(
                    |error| Message::from(&error).worded(format!("in the board above, {error}")),
                )?
            }
            (rows, _) => {
                return Err(message!("rank-count", "the board above has {} rows, not 9", rows));
            }
        };
        if is_standard_shogi(&start) && !names_the_variant {
            return Err(standard_shogi_refusal());
        }
        let mut record = Record { start, ..self.record };
        if let Some(mover) = self.mover.filter(|&mover| mover != start.side_to_move()) {
            record.start = with_mover(&start, mover);
        }
        Ok((record, self.rows > 0 && self.mover.is_none()))
    }
}

fn side_named(name: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|side| PLAYERS[side.index()].contains(&name))
}

pub(super) fn with_mover(position: &Position, mover: Color) -> Position {
    Position::compose(position.placement(), mover, position.ply()).unwrap_or(*position)
}
