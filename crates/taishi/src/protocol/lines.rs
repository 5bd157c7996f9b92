//! Reading a stream line by line, whatever is in it, in bounded memory.

use std::io::{BufRead, Read};

const MAX_LINE: usize = 1 << 20;

/// A line that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct BadLine {
    cause: String,
    /// The line's first word, which may show which command was meant.
    pub(crate) first_word: String,
}

impl BadLine {
    fn new(line: &[u8], cause: String) -> Self {
        let text = String::from_utf8_lossy(line);
        let first_word = trim(&text).split_whitespace().next().map(taishi_core::excerpt);
        Self { cause, first_word: first_word.unwrap_or_default() }
    }
}

/// The lines of a stream, trimmed of spaces and byte-order marks. A read error ends the iteration.
pub(crate) struct Lines<R> {
    input: R,
    /// Whether the rest of an overlong line is still to be skipped.
    is_mid_line: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, is_mid_line: false }
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, BadLine>;

    fn next(&mut self) -> Option<Self::Item> {
        if std::mem::take(&mut self.is_mid_line) {
            self.input.skip_until(b'\n').ok()?;
        }
        let mut bytes = Vec::new();
        let room = MAX_LINE + "\r\n".len();
        let length = self.input.by_ref().take(room as u64).read_until(b'\n', &mut bytes).ok()?;
        if length == 0 {
            return None;
        }
        let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if line.len() > MAX_LINE {
            self.is_mid_line = !bytes.ends_with(b"\n");
            return Some(Err(BadLine::new(line, "the line is longer than 1 MiB".to_owned())));
        }
        Some(decode(line))
    }
}

fn decode(line: &[u8]) -> Result<String, BadLine> {
    match std::str::from_utf8(line) {
        Ok(text) => Ok(trim(text).to_owned()),
        Err(error) => {
            let cause = format!("the line is not UTF-8, at byte {}", error.valid_up_to() + 1);
            Err(BadLine::new(line, cause))
        }
    }
}
