//! Text as people save it: in any of the usual encodings, with any line ends.
//!
//! Japanese text has a second, *full-width* form of each ASCII character, such as `７` for `7` and `：`
//! for `:`. People mix the two freely, so the readers [`narrow`] a line before they parse it.

use encoding_rs::SHIFT_JIS;

use crate::ReadError;
use crate::reading::decoding::Decoder;

/// Decodes a whole file, whose encoding is guessed. Each line loses its trailing spaces, and ends in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    Decoder::new(bytes).map(|line| Ok(line?.text + "\n")).collect()
}

/// Signs that have two code points in Unicode but one in Shift_JIS. The encoder follows Windows and
/// the web, and knows only the second of each pair.
const TWINS: [(char, char); 7] =
    [('〜', '～'), ('−', '－'), ('‖', '∥'), ('—', '―'), ('¢', '￠'), ('£', '￡'), ('¬', '￢')];

/// How far Unicode puts each full-width form above its ASCII character.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
const FULL_WIDTH_SPACE: char = '\u{3000}';
const NO_BREAK_SPACE: char = '\u{a0}';

/// Encodes a text in Shift_JIS, which older Japanese programs expect, if that can hold all of it.
pub fn to_shift_jis(text: &str) -> Option<Vec<u8>> {
    let text: String = text.chars().map(encodable_twin).collect();
    let (bytes, _, _) = SHIFT_JIS.encode(&text);
    // The encoder substitutes characters that Shift_JIS lacks. So the bytes are decoded again, to
    // check that nothing was lost.
    let (decoded, _) = SHIFT_JIS.decode_without_bom_handling(&bytes);
    if decoded == text { Some(bytes.into_owned()) } else { None }
}

fn encodable_twin(letter: char) -> char {
    match TWINS.iter().find(|&&(unknown, _)| unknown == letter) {
        Some(&(_, encodable)) => encodable,
        None => letter,
    }
}

/// Turns a full-width letter, digit, sign or space into its ASCII twin, and any dash into a hyphen.
pub fn narrow_letter(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((letter as u32 - FULL_WIDTH_OFFSET) as u8),
        FULL_WIDTH_SPACE | NO_BREAK_SPACE => ' ',
        '−' | '–' | '—' => '-',
        _ => letter,
    }
}

/// Applies [`narrow_letter`] to a whole text, so that `７六歩（７７）` becomes `7六歩(77)`.
pub fn narrow(text: &str) -> String {
    let mut narrowed = String::with_capacity(text.len());
    narrowed.extend(text.chars().map(narrow_letter));
    narrowed
}

/// Splits a text after the letters at its start that pass a test: `12. c4` into `12` and `. c4`.
pub(crate) fn split_prefix(text: &str, is_in_prefix: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(is_in_prefix);
    text.split_at(text.len() - rest.len())
}

/// Splits a text after the ASCII digits at its start, of which there may be none.
pub(crate) fn split_digits(text: &str) -> (&str, &str) {
    split_prefix(text, |letter| letter.is_ascii_digit())
}
