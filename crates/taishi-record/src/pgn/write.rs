use taishi_core::{Color, Position};

use super::annotation::{self, Annotation};
use super::to_san;
use crate::record::{lines_of, one_line};
use crate::{Ply, Record};

const WIDTH: usize = 79;
/// How the pieces move, which lets XBoard check the moves.
const VARIANT_MEN: &str =
    "P:fW;N:ffN;B:B;R:R;L:fR;S:FfW;E:FsfW;G:WfF;+P:WfF;+N:WfF;+B:BW;+R:RF;+L:WfF;+S:WfF;+E:K;K:K";
const ROSTER: [&str; 4] = ["Event", "Site", "Date", "Round"];
const OURS: [&str; 7] = ["White", "Black", "Result", "Variant", "VariantMen", "FEN", "SetUp"];

/// One game, ending in a blank line so that games can be joined.
pub fn write(record: &Record) -> String {
    let result = match record.ending.as_ref().map(|ending| ending.winner) {
        None => "*",
        Some(None) => "1/2-1/2",
        Some(Some(Color::Black)) => "1-0",
        Some(Some(Color::White)) => "0-1",
    };
    let mut page = Page::default();
    for name in ROSTER {
        page.tag(name, record.tag(name).unwrap_or(if name == "Date" { "????.??.??" } else { "?" }));
    }
    let [black, white] =
        record.players.each_ref().map(|name| if name.is_empty() { "?" } else { name });
    let fen = record.start.to_fen().replace(" - -", "");
    let ours = [black, white, result, "shoshogi", VARIANT_MEN, &fen, "1"];
    OURS.iter().zip(ours).for_each(|(name, value)| page.tag(name, value));

    let mut preface = String::new();
    for (name, value) in record.tags.iter().filter(|(name, _)| !ROSTER.contains(&name.as_str())) {
        let is_symbol = !name.is_empty()
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if is_symbol && !OURS.contains(&name.as_str()) {
            page.tag(name, value);
        } else {
            // A KIF header with no PGN name is kept as a comment.
            crate::append(&mut preface, &format!("{name}: {value}"));
        }
    }
    page.text.push('\n');
    crate::append(&mut preface, &record.comment);
    page.comment(&preface);
    page.line(record.start, &record.plies);
    if let Some(ending) = &record.ending {
        page.word(&format!("{{{}}}", one_line(&ending.reason).replace('{', "(").replace('}', ")")));
    }
    page.word(result);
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
        let could_be_misread = comment.contains(['}', '\r'])
            || comment.contains("\n[")
            || Annotation::parse(comment).text != comment;
        if could_be_misread {
            self.end_line();
            lines_of(comment).for_each(|line| self.text.extend(["; ", line, "\n"]));
        } else if !comment.is_empty() {
            self.word(&format!("{{{comment}}}"));
        }
    }

    fn line(&mut self, mut position: Position, plies: &[Ply]) {
        let mut needs_number = true;
        for ply in plies {
            let number = position.ply() / 2 + 1;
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
                self.line(position, variation);
                self.word(")");
            }
            needs_number = !ply.variations.is_empty();
            position.play(ply.mv);
        }
    }
}
