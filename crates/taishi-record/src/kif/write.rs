//! Writing a record as KIF: the header, the main line, and then each variation.

use std::fmt::Write;
use std::time::Duration;

use taishi_core::{Color, Move, Position};

use super::notation::to_japanese;
use super::{board, ending, fields, notes, time};
use crate::record::{lines_of, one_line};
use crate::standard_shogi::{VARIANT, is_standard_shogi};
use crate::{Ending, Ply, Record, append};

/// The encoding that a file's first line declares.
#[derive(Clone, Copy)]
pub enum Charset {
    /// The encoding that other programs expect of a file whose name ends in `.kif`.
    ShiftJis,
    /// The encoding of a file whose name ends in `.kifu`, which can hold any text.
    Utf8,
}

/// Writes one game as KIF. The `charset` is only declared: [`to_shift_jis`](crate::text::to_shift_jis)
/// does the encoding.
pub fn write(record: &Record, charset: Charset) -> String {
    let mut text = String::new();
    write_header(&mut text, record, charset);
    let start =
        Point { position: record.start, number: 1, previous: None, time_used: [Duration::ZERO; 2] };
    let (end, branches) = write_moves(&mut text, start, &record.plies, false);
    if let Some(ending) = &record.ending {
        write_ending(&mut text, ending, &end);
    }
    write_variations(&mut text, branches);
    text
}

/// A point in a line of play, with all that is needed to write the next move.
#[derive(Clone, Copy)]
struct Point {
    position: Position,
    /// The number of the next move.
    number: usize,
    previous: Option<Move>,
    /// The time that each colour has used so far.
    time_used: [Duration; 2],
}

/// A point at which a line has variations. They are written after the whole of that line.
struct Branch<'a> {
    start: Point,
    variations: &'a [Vec<Ply>],
}

fn write_header(text: &mut String, record: &Record, charset: Charset) {
    text.push_str(match charset {
        Charset::ShiftJis => "#KIF version=2.0 encoding=Shift_JIS\n",
        Charset::Utf8 => "#KIF version=2.0 encoding=UTF-8\n",
    });
    if is_standard_shogi(&record.start) {
        text.extend(["# ", VARIANT, "\n"]);
    }
    let mut comment = fields::write(text, &record.tags);
    append(&mut comment, &record.comment);
    // KIF has no name for our start position, so the board is always drawn.
    text.push_str(&board::write(&record.start));
    for (side, player) in Color::ALL.into_iter().zip(&record.players) {
        let _ = writeln!(text, "{}：{}", fields::name_of(side), one_line(player));
    }
    text.push_str("手数----指手---------消費時間--\n");
    write_comment(text, &comment);
}

fn write_comment(text: &mut String, comment: &str) {
    for line in lines_of(comment) {
        text.extend(["*", &notes::escape(line), "\n"]);
    }
}

/// Writes the moves of one line of play, and gives its end and the places where it branches.
/// `has_later_sibling` says that another variation will replace the line's first move.
fn write_moves<'a>(
    text: &mut String,
    mut point: Point,
    plies: &'a [Ply],
    has_later_sibling: bool,
) -> (Point, Vec<Branch<'a>>) {
    let mut branches = Vec::new();
    for (index, ply) in plies.iter().enumerate() {
        if !ply.variations.is_empty() {
            branches.push(Branch { start: point, variations: &ply.variations });
        }
        let has_alternative = !ply.variations.is_empty() || (index == 0 && has_later_sibling);
        write_ply(text, &mut point, ply, has_alternative);
    }
    (point, branches)
}

/// Writes a move with its comment and its notes, and takes the `point` on past it.
fn write_ply(text: &mut String, point: &mut Point, ply: &Ply, has_alternative: bool) {
    let mover = point.position.side_to_move();
    let name = to_japanese(&point.position, ply.mv, point.previous);
    let from = ply.mv.from();
    let _ = write!(text, "{:>4} {name}({}{})", point.number, from.file(), from.rank().index() + 1);
    if let Some(spent) = ply.time {
        point.time_used[mover.index()] += spent;
        time::write(text, spent, point.time_used[mover.index()]);
    }
    text.push_str(if has_alternative { "+\n" } else { "\n" });
    write_comment(text, &ply.comment);
    notes::write(text, ply, mover);

    point.position.play_unchecked(ply.mv);
    point.number += 1;
    point.previous = Some(ply.mv);
}

/// Writes a result as a word and a summary. Where KIF has no true word, the line is called
/// interrupted, and only the summary has the result.
fn write_ending(text: &mut String, ending: &Ending, end: &Point) {
    let mover = end.position.side_to_move();
    let word = ending::word_for(ending, mover).unwrap_or(ending::INTERRUPTED);
    let summary = ending::summary_for(ending, mover);
    let _ = writeln!(text, "{:>4} {word}", end.number);
    // The reason gets a note if the word and the summary would not give it back.
    let as_read = ending::read_word(word, mover).or(ending::read_summary(&summary, mover));
    if as_read.as_ref() != Some(ending) {
        let _ = writeln!(text, "*{}{}", notes::REASON, one_line(&ending.reason));
    }
    let _ = writeln!(text, "まで{}手で{summary}", end.number - 1);
}

/// Writes the variations of one line of play. A reader attaches each variation to the latest line
/// that has a move with the variation's number. So the variations that branch off last must be
/// written first.
fn write_variations(text: &mut String, branches: Vec<Branch<'_>>) {
    for Branch { start, variations } in branches.into_iter().rev() {
        for (index, variation) in variations.iter().enumerate() {
            let _ = writeln!(text, "\n変化：{}手", start.number);
            let has_later_sibling = index + 1 < variations.len();
            let (end, inner_branches) = write_moves(text, start, variation, has_later_sibling);
            if let Some(ending) = variation.last().and_then(|ply| ply.ending.as_ref()) {
                write_ending(text, ending, &end);
            }
            write_variations(text, inner_branches);
        }
    }
}
