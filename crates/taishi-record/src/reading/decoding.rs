//! From a stream of bytes to numbered lines of text, a block at a time.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::{ReadError, message};

/// The longest line, in bytes. It bounds the memory that a file with no line ends can take.
const MAX_LINE: usize = 64 << 20;
/// How many bytes are read at a time. It is also how many the encoding is guessed from.
const BLOCK_SIZE: usize = 1 << 18;
/// In Latin-1, the accented letters are the bytes from this one up.
const FIRST_ACCENTED_LETTER: u8 = 0xc0;

const BYTE_ORDER_MARK: char = '\u{feff}';
const CONTROL_Z: char = '\u{1a}';

/// A line, with no line end and no space at its end.
pub(crate) struct Line {
    pub(crate) text: String,
    /// The line's number, counted from 1.
    pub(crate) number: usize,
}

/// What the detector is told about where a text comes from.
#[derive(Clone, Copy)]
enum Hint {
    Japanese,
    Unknown,
}

impl Hint {
    /// The hint for a text. A record often has only a short name outside ASCII, which gives the
    /// detector little evidence. So the detector is normally hinted that the text is Japanese.
    ///
    /// With that hint, however, it would find a kanji in the Latin-1 bytes of `Conceição`. So no
    /// hint is given if the first byte outside ASCII could be an accented letter within a word.
    fn for_text(text: &[u8]) -> Self {
        let Some(index) = text.iter().position(|byte| !byte.is_ascii()) else {
            return Self::Unknown;
        };
        let (before, rest) = text.split_at(index);
        let is_in_a_word = before.last().is_some_and(u8::is_ascii_alphabetic)
            || matches!(rest, [_, b'a'..=b'z', b'a'..=b'z', ..]);
        if rest[0] >= FIRST_ACCENTED_LETTER && is_in_a_word {
            Self::Unknown
        } else {
            Self::Japanese
        }
    }

    /// The detector was made for browsers, so it takes its hint as a web site's top-level domain.
    fn top_level_domain(self) -> Option<&'static [u8]> {
        match self {
            Self::Japanese => Some(b"jp"),
            Self::Unknown => None,
        }
    }
}

/// The index of the last byte that surely ends a line: a line feed, or else a carriage return alone.
fn last_line_end(bytes: &[u8]) -> Option<usize> {
    if let Some(index) = bytes.iter().rposition(|&byte| byte == b'\n') {
        return Some(index);
    }
    // A carriage return at the very end may be the first half of `\r\n`.
    let body = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    body.windows(2).rposition(|pair| pair[0] == b'\r' && !matches!(pair[1], b'\r' | b'\n'))
}

/// An iterator over the lines of a stream, whose encoding it guesses.
pub(crate) struct Decoder<R> {
    /// The input, with UTF-16 already turned into UTF-8. It is `None` once it has ended or failed.
    input: Option<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    detector: EncodingDetector,
    /// The hint for the detector. It is chosen from the first text that is not ASCII, and is `None`
    /// until then.
    hint: Option<Hint>,
    /// The best guess so far.
    encoding: &'static Encoding,
    /// How many bytes the encoding was guessed from. The detector is too slow to be shown them all.
    sampled: usize,
    /// The start of a line whose end is still to come.
    partial: Vec<u8>,
    /// Lines that are decoded and not yet given out.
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

    /// The bytes of the whole lines that have arrived, or no bytes at the end. It does not wait for more
    /// once it has a line, so that a pipe is answered line by line.
    fn next_block(&mut self) -> std::io::Result<Vec<u8>> {
        while let Some(input) = &mut self.input {
            let bytes = input.fill_buf()?;
            let end = last_line_end(bytes);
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

    fn update_encoding(&mut self, block: &[u8]) {
        if self.sampled >= BLOCK_SIZE {
            return;
        }
        let has_seen_non_ascii = self.detector.feed(block, false);
        if has_seen_non_ascii {
            self.sampled += block.len();
            let hint = *self.hint.get_or_insert_with(|| Hint::for_text(block));
            self.encoding = self.detector.guess(hint.top_level_domain(), Utf8Detection::Allow);
        }
    }

    /// Decodes whole lines, and queues each of them or its error.
    fn decode(&mut self, block: &[u8]) {
        self.update_encoding(block);
        let (text, had_errors) = self.encoding.decode_without_bom_handling(block);
        // Joining files leaves byte-order marks in the middle, and old editors end a file with Ctrl-Z.
        let text = text.replace([BYTE_ORDER_MARK, CONTROL_Z], "");
        for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            self.lines_read += 1;
            let number = self.lines_read;
            if line.contains('\0') {
                let advice = "If it is UTF-16, save it with a byte-order mark";
                let cause = message!("bad-encoding", "this is not valid text. {}", advice);
                self.lines.push_back(Err(ReadError::new(number, cause)));
                // A file that is no text at all deserves one error, and not one for each line.
                self.input = None;
                return;
            }
            if had_errors && line.contains(char::REPLACEMENT_CHARACTER) {
                let encoding = self.encoding.name();
                let cause = message!("bad-encoding", "this is not valid text in {}", encoding);
                self.lines.push_back(Err(ReadError::new(number, cause)));
            } else {
                self.lines.push_back(Ok(Line { text: line.trim_end().to_owned(), number }));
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
