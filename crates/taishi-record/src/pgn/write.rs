use taishi_core::{Color, Position};

use super::annotation::{self, Annotation, states_a_reason};
use super::san::to_san;
use super::{tags, variation_result};
use crate::record::{lines_of, one_line};
use crate::{Ply, Record};

const WIDTH: usize = 79;

/// One game, ending in a blank line so that games can be joined.
pub fn write(record: &Record) -> String {
    let mut page = Page::default();
    for (name, value) in &tags::of(record) {
        page.tag(name, value);
    }
    page.text.push('\n');
    page.comment(&record.comment);
    page.line(record.start, record.start.ply() / 2 + 1, &record.plies);
    let last_comment = record.plies.last().map_or(&record.comment, |ply| &ply.comment);
    match &record.ending {
        Some(ending) if states_a_reason(&ending.reason) => {
            page.word(&format!("{{{}}}", one_line(&ending.reason)));
        }
        // An empty comment keeps the last one from being taken for the reason.
        Some(_) if states_a_reason(last_comment) => page.word("{}"),
        _ => {}
    }
    page.word(tags::result_word(record.ending.as_ref()));
    page.text + "\n\n"
}

#[derive(Default)]
struct Page {
    text: String,
    column: usize,
}

impl Page {
    fn tag(&mut self, name: &str, value: &str) {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        self.text.extend(["[", name, " \"", &value, "\"]\n"]);
    }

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
        if std::mem::take(&mut self.column) > 0 {
            self.text.push('\n');
        }
    }

    fn comment(&mut self, comment: &str) {
        let comment = &lines_of(comment).collect::<Vec<_>>().join("\n");
        let could_be_misread = comment.contains('}')
            || comment.contains("\n[")
            || comment.contains("\n%")
            || variation_result::read(comment).is_some()
            || Annotation::parse(comment).text != comment;
        if could_be_misread {
            self.end_line();
            lines_of(comment).for_each(|line| self.text.extend(["; ", &line, "\n"]));
        } else if !comment.is_empty() {
            self.word(&format!("{{{comment}}}"));
        }
    }

    fn line(&mut self, mut position: Position, mut number: u32, plies: &[Ply]) {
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
            if let Some(annotation) = annotation::of(ply) {
                self.word(&annotation);
            }
            self.comment(&ply.comment);
            for variation in &ply.variations {
                self.word("(");
                self.line(position, number, variation);
                if let Some(ending) = variation.last().and_then(|ply| ply.ending.as_ref()) {
                    self.word(&variation_result::write(ending));
                }
                self.word(")");
            }
            needs_number = !ply.variations.is_empty();
            number += u32::from(position.side_to_move() == Color::White);
            position.play_unchecked(ply.mv);
        }
    }
}
