use std::iter::Peekable;
use std::time::Duration;

use taishi_core::{Color, Piece, Position, Square, excerpt};

use super::notation::take_move;
use super::{DEPTH_NOTE, HEADERS, MARK_NOTE, PLAYERS, REASON_NOTE, SCORE_NOTE, board, ending};
use crate::record::refuse_standard_shogi;
use crate::text::narrow;
use crate::tree::TreeBuilder;
use crate::{Ending, Mark, Ply, ReadError, Record, Score, append};

const SIDE_SIGNS: [char; 6] = ['▲', '△', '☗', '☖', '▼', '▽'];

/// A file holds one game, but files that have been joined are read too.
pub fn read(text: &str) -> impl Iterator<Item = Result<Record, ReadError>> + '_ {
    let mut lines = text.lines().zip(1..).peekable();
    std::iter::from_fn(move || {
        let first_line = lines.peek()?.1;
        let game = read_game(&mut lines, first_line);
        if game.is_err() {
            while lines.next_if(|(line, _)| !line.starts_with("#KIF")).is_some() {}
        }
        Some(game)
    })
}

fn read_game<'a>(
    lines: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>,
    first_line: usize,
) -> Result<Record, ReadError> {
    let mut header = Header::new();
    let mut last_line = first_line;
    while let Some((line, number)) = lines.next_if(|(line, _)| !is_move_line(&narrow(line))) {
        last_line = number;
        if line.trim_start().starts_with("手数-") {
            break;
        }
        header.read(line).map_err(|cause| ReadError::new(number, cause))?;
    }
    let record = header.finish().map_err(|cause| ReadError::new(last_line, cause))?;
    let mut body = Body {
        tree: TreeBuilder::new(record.start),
        record,
        first_number: None,
        has_ended: false,
        reason: None,
    };
    let starts_game = |line: &str| {
        line.starts_with("#KIF")
            || ["開始日時", "手合割", "後手の持駒", "棋戦"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    while let Some((line, number)) = lines.next_if(|(line, _)| !starts_game(line)) {
        body.read(line).map_err(|cause| ReadError::new(number, cause))?;
    }
    let ending = body
        .record
        .ending
        .take()
        .map(|ending| Ending { reason: body.reason.unwrap_or(ending.reason), ..ending });
    Ok(Record { plies: body.tree.finish(), ending, ..body.record })
}

/// Splits a narrowed line into its move number and the rest, without spaces.
fn numbered(line: &str) -> Option<(usize, String)> {
    let (number, rest) = line.trim().split_once([' ', '\t', '.'])?;
    Some((
        number.parse().ok()?,
        rest.replace(char::is_whitespace, "").trim_start_matches(SIDE_SIGNS).to_owned(),
    ))
}

pub(super) fn is_move_line(line: &str) -> bool {
    numbered(line).is_some_and(|(_, rest)| {
        let after_square: String = rest.chars().skip(2).take(2).collect();
        ending::is_last_word(&rest)
            || (rest.starts_with(|file: char| file.is_ascii_digit())
                && super::notation::take_kind(&after_square).is_some())
    })
}

/// The text of a comment line.
fn comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['*', '＊'])
}

/// Adds a line to a comment, keeping blank lines inside it.
fn add_line(comment: &mut String, line: &str) {
    if line.is_empty() && !comment.is_empty() {
        comment.push('\n');
    }
    append(comment, line);
}

struct Header {
    record: Record,
    pieces: Vec<(Square, Piece)>,
    rows: usize,
    mover: Color,
    ply: u32,
    handicap: String,
}

impl Header {
    fn new() -> Self {
        Self {
            record: Record::new(Position::start()),
            pieces: Vec::new(),
            rows: 0,
            mover: Color::Black,
            ply: 0,
            handicap: String::new(),
        }
    }

    fn read(&mut self, line: &str) -> Result<(), String> {
        let compact = narrow(line).replace(char::is_whitespace, "");
        if let Some(text) = comment(line) {
            add_line(&mut self.record.comment, text);
        } else if let Some(row) = compact.strip_prefix('|') {
            self.pieces.extend(board::read_row(row, self.rows)?);
            self.rows += 1;
        } else if matches!(compact.as_str(), "後手番" | "上手番") {
            self.mover = Color::White;
        } else if let Some(count) = narrow(line).trim().strip_prefix("手数=") {
            self.ply = count
                .split_whitespace()
                .next()
                .and_then(|count| count.parse().ok())
                .filter(|&ply| ply < 1_000_000_000)
                .unwrap_or(0);
        } else if compact.starts_with(SIDE_SIGNS) && self.rows == 9 {
            return Err("this is a move in KI2 notation. Save the game as KIF".into());
        } else if let Some((name, value)) =
            line.split_once(['：', ':']).filter(|_| !compact.starts_with(['#', '&']))
        {
            self.field(name.trim(), value.trim())?;
        }
        Ok(())
    }

    fn field(&mut self, name: &str, value: &str) -> Result<(), String> {
        if let Some(side) = PLAYERS.iter().position(|names| names.contains(&name)) {
            self.record.players[side] = value.into();
        } else if name.ends_with("の持駒") {
            if !matches!(value, "" | "なし" | "無し") {
                return Err(format!(
                    "'{}' is pieces in hand, and shō shōgi has none. Is this a standard shogi record?",
                    excerpt(value)
                ));
            }
        } else if name == "手合割" {
            self.handicap = value.into();
        } else if !value.is_empty() {
            let name =
                HEADERS.iter().find(|header| header.0 == name).map_or(name, |header| header.1);
            let value = if name == "Date" { narrow(value).replace('/', ".") } else { value.into() };
            self.record.tags.push((name.into(), value));
        }
        Ok(())
    }

    fn finish(self) -> Result<Record, String> {
        let start = match self.rows {
            0 if self.handicap.contains("小将棋") || self.handicap.contains("小象棋") => Position::start(),
            0 => return Err("this is a standard shogi record: a KIF of shō shōgi needs a board diagram with the elephants".into()),
            9 => Position::compose(self.pieces, self.mover, self.ply).map_err(|error| format!("in the board above, {error}"))?,
            rows => return Err(format!("the board above has {rows} rows, not 9")),
        };
        Ok(Record { start: refuse_standard_shogi(start)?, ..self.record })
    }
}

struct Body {
    record: Record,
    tree: TreeBuilder,
    /// The number of the first move: 1, or that of a position taken from a longer game.
    first_number: Option<usize>,
    /// Whether the open line has had its last word.
    has_ended: bool,
    reason: Option<String>,
}

impl Body {
    fn read(&mut self, line: &str) -> Result<(), String> {
        let narrowed = narrow(line);
        let text = narrowed.trim();
        if let Some(text) = comment(line) {
            self.comment(text);
        } else if let Some(number) = text.strip_prefix("変化") {
            let number = number.trim_matches([':', ' ', '手', '目']).parse::<usize>();
            self.variation(number.map_err(|_| "expected a move number, as in 変化：5手")?)?;
        } else if text.starts_with("まで") {
            if !self.tree.is_in_variation() && self.record.ending.is_none() {
                self.record.ending =
                    ending::read_summary(text, self.tree.position().side_to_move());
            }
        } else if let Some((number, rest)) = numbered(text) {
            self.numbered(number, &rest)?;
        } else if !(text.is_empty()
            || text.starts_with(['#', '&'])
            || (self.has_ended && !text.starts_with(|digit: char| digit.is_ascii_digit())))
        {
            return Err(format!(
                "'{}' is not a numbered move, a comment or a variation",
                excerpt(line.trim())
            ));
        }
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        if let Some(reason) = text.strip_prefix(REASON_NOTE).filter(|_| self.has_ended) {
            self.reason = Some(reason.into());
            return;
        }
        let sign = if self.tree.position().side_to_move() == Color::White { 1 } else { -1 };
        let Some(ply) = self.tree.last_ply() else {
            return add_line(&mut self.record.comment, text);
        };
        if let Some(Ok(centipawns)) = text.strip_prefix(SCORE_NOTE).map(str::parse::<i32>) {
            ply.score = Some(Score { centipawns: centipawns.saturating_mul(sign), depth: 0 });
        } else if let (Some(Ok(depth)), Some(score)) =
            (text.strip_prefix(DEPTH_NOTE).map(str::parse), &mut ply.score)
        {
            score.depth = depth;
        } else if let Some(mark) = text.strip_prefix(MARK_NOTE).and_then(Mark::from_symbol) {
            ply.mark = Some(mark);
        } else {
            add_line(&mut ply.comment, text);
        }
    }

    fn variation(&mut self, number: usize) -> Result<(), String> {
        let index = number
            .checked_sub(self.first_number.unwrap_or(1))
            .ok_or("the variation starts before the first move")?;
        self.has_ended = false;
        self.tree.close_from(index);
        // It may take the place of a resignation. Then it is hung on the last move, repeated.
        match (index == self.tree.length(), self.tree.previous_move()) {
            (true, Some(last)) => {
                self.tree.open(index - 1).and_then(|()| self.tree.push(Ply::new(last)))
            }
            _ => self.tree.open(index),
        }
    }

    fn numbered(&mut self, number: usize, text: &str) -> Result<(), String> {
        let expected = self.first_number.get_or_insert(number).saturating_add(self.tree.length());
        let position = self.tree.position();
        if ending::is_last_word(text) {
            self.has_ended = true;
            if !self.tree.is_in_variation() {
                self.record.ending = ending::read_word(text, position.side_to_move());
            }
            return Ok(());
        }
        if number != expected {
            return Err(format!("this move is numbered {number}, but {expected} comes next"));
        }
        let (mv, rest) = take_move(text, &position, self.tree.previous_move())?;
        self.tree.push(Ply { time: time(rest), ..Ply::new(mv) })
    }
}

/// Reads the first time of `(1:16/00:03:20)`.
fn time(text: &str) -> Option<Duration> {
    let spent = text.strip_prefix('(')?.split(['/', ')']).next()?;
    let seconds = spent.split(':').try_fold(0_u32, |total, part| {
        total.checked_mul(60)?.checked_add(part.split('.').next()?.parse().ok()?)
    })?;
    Some(Duration::from_secs(seconds.into()))
}
