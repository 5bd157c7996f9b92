//! Writing a record as PGN, in lines that are wrapped between tokens.

use taishi_core::{Color, Position};

use super::annotation::{self, Annotation};
use super::result::{self, states_a_reason};
use super::san::to_san;
use super::tags;
use crate::record::{lines_of, one_line};
use crate::{Ply, Record};

/// The standard requires lines of fewer than 80 bytes. A long comment is not broken, and may run
/// over.
const WIDTH: usize = 79;

/// Writes one game as PGN, ending in a blank line so that games can be joined.
pub fn write(record: &Record) -> String {
    let mut page = Page::default();
    for (name, value) in &tags::to_write(record) {
        page.tag(name, value);
    }
    page.text.push('\n');
    page.comment(&record.comment);
    let first_number = record.start.ply() / 2 + 1;
    page.moves(record.start, first_number, &record.plies);
    let last_comment = record.plies.last().map_or(&record.comment, |ply| &ply.comment);
    match &record.ending {
        Some(ending) if states_a_reason(&ending.reason) => {
            page.word(&format!("{{{}}}", one_line(&ending.reason)));
        }
        // An empty comment keeps the last real comment from being taken for the reason.
        Some(_) if states_a_reason(last_comment) => page.word("{}"),
        _ => {}
    }
    page.word(result::to_word(record.ending.as_ref()));
    page.text + "\n\n"
}

/// The text of a game so far.
#[derive(Default)]
struct Page {
    text: String,
    /// How many bytes the unfinished last line has.
    column: usize,
}

impl Page {
    fn tag(&mut self, name: &str, value: &str) {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        self.text.extend(["[", name, " \"", &value, "\"]\n"]);
    }

    /// Adds a piece of text that must not be split, after a space or on a new line.
    fn word(&mut self, word: &str) {
        if self.column > 0 && self.column + 1 + word.len() > WIDTH {
            self.end_line();
        } else if self.column > 0 {
            self.text.push(' ');
            self.column += 1;
        }
        self.text.push_str(word);
        self.column += word.len();
    }

    fn end_line(&mut self) {
        if self.column > 0 {
            self.text.push('\n');
            self.column = 0;
        }
    }

    /// Adds a person's comment in braces. If it would not be read back as the same words, as when it
    /// has a brace or looks like a score, each of its lines goes after a `;` instead.
    fn comment(&mut self, comment: &str) {
        let comment = &lines_of(comment).collect::<Vec<_>>().join("\n");
        let could_be_misread = comment.contains('}')
            || comment.contains("\n[")
            || comment.contains("\n%")
            || result::from_variation_command(comment).is_some()
            || Annotation::parse(comment).text != comment;
        if could_be_misread {
            self.end_line();
            for line in lines_of(comment) {
                self.text.extend(["; ", &line, "\n"]);
            }
        } else if !comment.is_empty() {
            self.word(&format!("{{{comment}}}"));
        }
    }

    /// Adds a line of play with its variations. As in chess, a `number` counts a move by each side.
    fn moves(&mut self, mut position: Position, mut number: u32, plies: &[Ply]) {
        // The second mover's move gets a number, as in `1... g6`, only where a line starts or resumes.
        let mut needs_number = true;
        for ply in plies {
            let prefix = match position.side_to_move() {
                Color::Black => format!("{number}. "),
                Color::White if needs_number => format!("{number}... "),
                Color::White => String::new(),
            };
            self.word(&(prefix + &to_san(&position, ply.mv)));
            if let Some(mark) = ply.mark {
                self.word(&format!("${}", mark as usize + 1));
            }
            if let Some(annotation) = annotation::write(ply) {
                self.word(&annotation);
            }
            self.comment(&ply.comment);
            for variation in &ply.variations {
                self.word("(");
                self.moves(position, number, variation);
                if let Some(ending) = variation.last().and_then(|ply| ply.ending.as_ref()) {
                    self.word(&result::to_variation_command(ending));
                }
                self.word(")");
            }
            needs_number = !ply.variations.is_empty();
            if position.side_to_move() == Color::White {
                number += 1;
            }
            position.play_unchecked(ply.mv);
        }
    }
}
