use std::fmt::Write;
use std::time::Duration;

use taishi_core::{Color, Move, Position};

use super::{
    DEPTH_NOTE, HEADERS, MARK_NOTE, PLAYERS, REASON_NOTE, SCORE_NOTE, board, ending, to_japanese,
};
use crate::record::{lines_of, one_line};
use crate::{Ply, Record};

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
    for (name, value) in &record.tags {
        let value = if name == "Date" { value.replace('.', "/") } else { one_line(value) };
        let name =
            HEADERS.iter().find(|header| header.1 == name).map_or(name.as_str(), |header| header.0);
        let _ = writeln!(text, "{name}：{}", one_line(&value));
    }
    // KIF has no name for our start position, so the board is always drawn.
    text += &board::write(&record.start);
    for (header, name) in PLAYERS.iter().zip(&record.players) {
        let _ = writeln!(text, "{}：{}", header[0], one_line(name));
    }
    text += "手数----指手---------消費時間--\n";
    write_comment(&mut text, &record.comment);

    let start =
        Cursor { position: record.start, number: 1, previous: None, used: [Duration::ZERO; 2] };
    let (end, branches) = write_moves(&mut text, start, &record.plies, false);
    if let Some(ending) = &record.ending {
        let mover = end.position.side_to_move();
        let word = ending::word(ending, mover);
        let _ = writeln!(text, "{:>4} {word}", end.number);
        if ending::read_word(word, mover).as_ref() != Some(ending) {
            let _ = writeln!(text, "*{REASON_NOTE}{}", one_line(&ending.reason));
        }
        let summary = ending
            .winner
            .map_or(word.into(), |winner| format!("{}の勝ち", PLAYERS[winner.index()][0]));
        let _ = writeln!(text, "まで{}手で{summary}", end.number - 1);
    }
    write_variations(&mut text, branches);
    text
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
    lines_of(comment).for_each(|line| text.extend(["*", line, "\n"]));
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
        let _ = write!(text, "{:>4} {name}({}{})", cursor.number, from.file() + 1, from.rank() + 1);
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
            let _ = writeln!(text, "*{SCORE_NOTE}{for_black}\n*{DEPTH_NOTE}{}", score.depth);
        }
        ply.mark.iter().for_each(|mark| text.extend(["*", MARK_NOTE, mark.symbol(), "\n"]));
        cursor = Cursor {
            position: cursor.position.after(ply.mv),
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
            let (_, inner) = write_moves(text, cursor, variation, index + 1 < variations.len());
            write_variations(text, inner);
        }
    }
}
