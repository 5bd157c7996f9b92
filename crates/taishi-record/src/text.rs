//! Text as people save it: in any of the usual encodings, with any line ends.

use encoding_rs::SHIFT_JIS;

use crate::ReadError;
use crate::reading::decoding::Decoder;

/// Decodes a whole file, and ends each line with `\n` and no space.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    Decoder::new(bytes).map(|line| Ok(line?.text + "\n")).collect()
}

/// Signs that Shift_JIS has, and what Windows and the web call the same bytes.
const TWINS: [(char, char); 7] =
    [('〜', '～'), ('−', '－'), ('‖', '∥'), ('—', '―'), ('¢', '￠'), ('£', '￡'), ('¬', '￢')];

/// The text in Shift_JIS, if that can hold all of it.
pub fn to_shift_jis(text: &str) -> Option<Vec<u8>> {
    let twin =
        |letter| TWINS.iter().find(|twins| twins.0 == letter).map_or(letter, |twins| twins.1);
    let text: String = text.chars().map(twin).collect();
    let bytes = SHIFT_JIS.encode(&text).0;
    (SHIFT_JIS.decode_without_bom_handling(&bytes).0 == text).then(|| bytes.into_owned())
}

/// Turns a full-width letter, digit, sign or space into its ASCII twin.
pub fn narrow_letter(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((letter as u32 - 0xfee0) as u8),
        '\u{3000}' | '\u{a0}' => ' ',
        '−' | '–' | '—' => '-',
        _ => letter,
    }
}

pub fn narrow(text: &str) -> String {
    let mut narrowed = String::with_capacity(text.len());
    narrowed.extend(text.chars().map(narrow_letter));
    narrowed
}
