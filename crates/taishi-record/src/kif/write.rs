use std::fmt::Write;
use std::time::Duration;

use taishi_core::{Color, Move, Position};

use super::header::{DATE, FIELDS, PLAYERS};
use super::notation::to_japanese;
use super::{board, ending, notes, syntax};
use crate::record::{VARIANT, is_standard_shogi, lines_of, one_line};
use crate::{Ending, Ply, Record, append, dates};

/// The encoding that the first line declares.
#[derive(Clone, Copy)]
pub enum Charset {
    ShiftJis,
    Utf8,
}

pub fn write(record: &Record, charset: Charset) -> String {
    let mut text = String::from(match charset {
        Charset::ShiftJis => "#KIF version=2.0 encoding=Shift_JIS\n",
        Charset::Utf8 => "#KIF version=2.0 encoding=UTF-8\n",
    });
    if is_standard_shogi(&record.start) {
        text.extend(["# ", VARIANT, "\n"]);
    }
    let mut comment = write_fields(&mut text, &record.tags);
    append(&mut comment, &record.comment);
    // KIF has no name for our start position, so the board is always drawn.
    text += &board::write(&record.start);
    for (header, name) in PLAYERS.iter().zip(&record.players) {
        let _ = writeln!(text, "{}：{}", header[0], one_line(name));
    }
    text += "手数----指手---------消費時間--\n";
    write_comment(&mut text, &comment);

    let start =
        Cursor { position: record.start, number: 1, previous: None, used: [Duration::ZERO; 2] };
    let (end, branches) = write_moves(&mut text, start, &record.plies, false);
    if let Some(ending) = &record.ending {
        write_ending(&mut text, ending, &end);
    }
    write_variations(&mut text, branches);
    text
}

/// Where KIF has no true word, the line is called interrupted, and its summary has the result.
fn write_ending(text: &mut String, ending: &Ending, end: &Cursor) {
    let mover = end.position.side_to_move();
    let word = ending::word(ending, mover).unwrap_or(ending::INTERRUPTED);
    let summary = ending::summary(ending, mover);
    let _ = writeln!(text, "{:>4} {word}", end.number);
    let as_read = ending::read_word(word, mover).or(ending::read_summary(&summary, mover).0);
    if as_read.as_ref() != Some(ending) {
        let _ = writeln!(text, "*{}{}", notes::REASON, one_line(&ending.reason));
    }
    let _ = writeln!(text, "まで{}手で{summary}", end.number - 1);
}

/// Gives back, as a comment, the tags whose names KIF would take for something else.
fn write_fields(text: &mut String, mut tags: &[(String, String)]) -> String {
    let mut others = String::new();
    while let Some((name, value)) = tags.first() {
        let joined = |count| {
            let values: Vec<_> = tags.get(..count)?.iter().map(|tag| tag.1.as_str()).collect();
            let date = values.join(" ").replace('.', "/");
            (dates::tags(&date)? == tags[..count]).then_some((date, count))
        };
        let is_reserved = name.contains([':', '：'])
            || name.contains("の持駒")
            || PLAYERS.concat().contains(&name.as_str())
            || ["手数", "手番", "まで", "変化"].iter().any(|start| name.starts_with(start))
            || name == "手合割"
            || !name.starts_with(char::is_alphabetic)
            || syntax::is_move_line(&crate::text::narrow(name));
        let (date, count) = joined(2).or_else(|| joined(1)).unzip();
        let field =
            FIELDS.iter().find(|field| field.1 == name).map_or(name.as_str(), |field| field.0);
        match date {
            Some(date) => text.extend([DATE, "：", &date, "\n"]),
            None if is_reserved => append(&mut others, &format!("{name}: {value}")),
            None => text.extend([&one_line(field), "：", &one_line(value), "\n"]),
        }
        tags = &tags[count.unwrap_or(1)..];
    }
    others
}

/// What is needed to write the next move.
#[derive(Clone, Copy)]
struct Cursor {
    position: Position,
    number: usize,
    previous: Option<Move>,
    used: [Duration; 2],
}

type Branches<'a> = Vec<(Cursor, &'a [Vec<Ply>])>;

fn write_comment(text: &mut String, comment: &str) {
    lines_of(comment).for_each(|line| text.extend(["*", &notes::escape(line), "\n"]));
}

fn write_moves<'a>(
    text: &mut String,
    mut cursor: Cursor,
    plies: &'a [Ply],
    mut has_sibling: bool,
) -> (Cursor, Branches<'a>) {
    let mut branches = Vec::new();
    for ply in plies {
        if !ply.variations.is_empty() {
            branches.push((cursor, &ply.variations[..]));
            has_sibling = true;
        }
        let (from, mover) = (ply.mv.from(), cursor.position.side_to_move());
        let name = to_japanese(&cursor.position, ply.mv, cursor.previous);
        let _ =
            write!(text, "{:>4} {name}({}{})", cursor.number, from.file(), from.rank().index() + 1);
        if let Some(time) = ply.time {
            cursor.used[mover.index()] += time;
            let (now, total) = (time.as_secs(), cursor.used[mover.index()].as_secs());
            let _ = write!(
                text,
                "   ({:>2}:{:02}/{:02}:{:02}:{:02})",
                now / 60,
                now % 60,
                total / 3600,
                total / 60 % 60,
                total % 60
            );
        }
        text.push_str(if std::mem::take(&mut has_sibling) { "+\n" } else { "\n" });
        write_comment(text, &ply.comment);
        if let Some(score) = ply.score {
            let for_black = if mover == Color::Black {
                score.centipawns
            } else {
                score.centipawns.saturating_neg()
            };
            let _ =
                writeln!(text, "*{}{for_black}\n*{}{}", notes::SCORE, notes::DEPTH, score.depth);
        }
        ply.mark.iter().for_each(|mark| text.extend(["*", notes::MARK, mark.symbol(), "\n"]));
        cursor = Cursor {
            position: cursor.position.after_unchecked(ply.mv),
            number: cursor.number + 1,
            previous: Some(ply.mv),
            ..cursor
        };
    }
    (cursor, branches)
}

/// A reader hangs a variation on the latest line that has its number, so the deepest come first.
fn write_variations(text: &mut String, branches: Branches<'_>) {
    for (cursor, variations) in branches.into_iter().rev() {
        for (index, variation) in variations.iter().enumerate() {
            let _ = writeln!(text, "\n変化：{}手", cursor.number);
            let has_sibling = index + 1 < variations.len();
            let (end, inner) = write_moves(text, cursor, variation, has_sibling);
            if let Some(ending) = variation.last().and_then(|ply| ply.ending.as_ref()) {
                write_ending(text, ending, &end);
            }
            write_variations(text, inner);
        }
    }
}
