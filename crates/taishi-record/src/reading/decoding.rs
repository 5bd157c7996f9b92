//! From a stream of bytes to numbered lines of text, a block at a time.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::{ReadError, message};

const MAX_LINE: usize = 64 << 20;
const BLOCK_SIZE: usize = 1 << 18;

/// A line, with no line end and no space at its end.
pub(crate) struct Line {
    pub(crate) text: String,
    /// From 1.
    pub(crate) number: usize,
}

type Hint = Option<&'static [u8]>;

/// A short name gives the detector little to go on, so it is told that most records are Japanese.
/// But it would then find a kanji in `Conceição`, so a text that starts with such a word gets no hint.
fn hint(text: &[u8]) -> Hint {
    let (before, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii())?);
    let is_in_a_word = before.last().is_some_and(u8::is_ascii_alphabetic)
        || matches!(rest, [_, b'a'..=b'z', b'a'..=b'z', ..]);
    (rest[0] < 0xc0 || !is_in_a_word).then_some(b"jp")
}

pub(crate) struct Decoder<R> {
    /// None once it has ended or failed.
    input: Option<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    detector: EncodingDetector,
    /// Set by the first text that is not ASCII.
    hint: Option<Hint>,
    encoding: &'static Encoding,
    /// How many bytes the encoding was guessed from. The detector is too slow to be shown them all.
    sampled: usize,
    /// The start of a line whose end is still to come.
    partial: Vec<u8>,
    lines: VecDeque<Result<Line, ReadError>>,
    lines_read: usize,
}

impl<R: Read> Decoder<R> {
    pub(crate) fn new(input: R) -> Self {
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: Some(BufReader::with_capacity(BLOCK_SIZE, input)),
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            hint: None,
            encoding: UTF_8,
            sampled: 0,
            partial: Vec::new(),
            lines: VecDeque::new(),
            lines_read: 0,
        }
    }

    /// The whole lines that have arrived, or none at the end. It waits for no more than one.
    fn next_block(&mut self) -> std::io::Result<Vec<u8>> {
        while let Some(input) = &mut self.input {
            let bytes = input.fill_buf()?;
            // A carriage return at the very end may be half of a line end.
            let body = bytes.strip_suffix(b"\r").unwrap_or(bytes);
            let ends_a_line = |pair: &[u8]| pair[0] == b'\r' && !b"\r\n".contains(&pair[1]);
            let end = bytes.iter().rposition(|&byte| byte == b'\n');
            let end = end.or_else(|| body.windows(2).rposition(ends_a_line));
            let length = end.map_or(bytes.len(), |end| end + 1);
            self.partial.extend(&bytes[..length]);
            input.consume(length);
            if self.partial.len() > MAX_LINE {
                let cause = message!("too-large", "the line is longer than {} MiB", MAX_LINE >> 20);
                return Err(std::io::Error::other(cause));
            } else if length == 0 {
                self.input = None;
            } else if end.is_some() {
                break;
            }
        }
        Ok(std::mem::take(&mut self.partial))
    }

    fn decode(&mut self, block: &[u8]) {
        if self.sampled < BLOCK_SIZE && self.detector.feed(block, false) {
            self.sampled += block.len();
            self.encoding = self
                .detector
                .guess(*self.hint.get_or_insert_with(|| hint(block)), Utf8Detection::Allow);
        }
        let (text, had_errors) = self.encoding.decode_without_bom_handling(block);
        // Joining files leaves marks in the middle, and old editors end a file with Ctrl-Z.
        let text = text.replace(['\u{feff}', '\u{1a}'], "");
        for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            self.lines_read += 1;
            let number = self.lines_read;
            self.lines.push_back(if line.contains('\0') {
                let hint = "If it is UTF-16, save it with a byte-order mark";
                Err(ReadError::new(
                    number,
                    message!("bad-encoding", "this is not valid text. {}", hint),
                ))
            } else if had_errors && line.contains('\u{fffd}') {
                let encoding = self.encoding.name();
                Err(ReadError::new(
                    number,
                    message!("bad-encoding", "this is not valid text in {}", encoding),
                ))
            } else {
                Ok(Line { text: line.trim_end().to_owned(), number })
            });
            // A file that is no text at all deserves one error, and not one for each line.
            if line.contains('\0') {
                return self.input = None;
            }
        }
    }
}

impl<R: Read> Iterator for Decoder<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.lines.is_empty() && self.input.is_some() {
            match self.next_block() {
                Ok(block) => self.decode(&block),
                Err(error) => {
                    self.input = None;
                    return Some(Err(ReadError::new(self.lines_read + 1, error.to_string())));
                }
            }
        }
        self.lines.pop_front()
    }
}
