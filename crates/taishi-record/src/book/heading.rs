//! Reading the comment lines above a book's first position.

use taishi_core::{Rules, excerpt};

use super::HEADER;
use super::lines::{POSITION_COUNT, comment_line, starts_a_position};
use crate::ReadError;
use crate::positions::{is_comment, noted_rules, rules_note};
use crate::reading::cursor::Cursor;
use crate::reading::decoding::Line;
use crate::text::{narrow, split_digits};

/// What is said above the first position.
#[derive(Default)]
pub(super) struct Heading {
    /// Whether the book starts with its [`HEADER`].
    has_header: bool,
    pub(super) rules: Option<Rules>,
    pub(super) comment: String,
    pub(super) stated_count: Option<StatedCount>,
}

/// The number of positions that a book says it has, and the line that says so.
pub(super) struct StatedCount {
    pub(super) positions: u64,
    pub(super) line: usize,
}

impl Heading {
    /// Reads up to the first position. It fails if the text does not start as a book does.
    pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Self, ReadError> {
        let mut heading = Self::default();
        while let Some(line) = cursor.next_if(is_comment) {
            heading.read_line(&line)?;
        }
        let line_number = match cursor.peek() {
            Some(line) if starts_a_position(&line.text) => return Ok(heading),
            Some(line) if heading.has_header => {
                return Err(ReadError::new(line.number, "expected 'sfen' and a position"));
            }
            Some(line) => line.number,
            // A header alone is an empty book.
            None if heading.has_header => return Ok(heading),
            None => 1,
        };
        let cause = format!("this is not an opening book, which starts with {HEADER}");
        Err(cursor.failure.take().unwrap_or(ReadError::new(line_number, cause)))
    }

    fn read_line(&mut self, line: &Line) -> Result<(), ReadError> {
        let words = narrow(&line.text).split_whitespace().collect::<Vec<_>>().join(" ");
        if words.eq_ignore_ascii_case(HEADER) {
            self.has_header = true;
        } else if words.starts_with("#YANEURAOU-") {
            let cause = format!("the header is {}, and only {HEADER} is read", excerpt(&words));
            return Err(ReadError::new(line.number, cause));
        } else if let Some(count) = words.strip_prefix(POSITION_COUNT) {
            let (digits, _) = split_digits(count.trim_start());
            self.stated_count =
                digits.parse().ok().map(|positions| StatedCount { positions, line: line.number });
        } else if let Some(rules) = noted_rules(&line.text)
            && words.eq_ignore_ascii_case(&rules_note(rules))
        {
            self.rules = Some(rules);
        } else {
            self.comment += &comment_line(&line.text);
        }
        Ok(())
    }
}
