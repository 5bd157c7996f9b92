//! Text as people save it: in any of the usual encodings, with any line ends.

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::ReadError;

/// The encoding that the first bytes give away: by a byte-order mark, or by UTF-16's zeros.
pub fn evident_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let zeros = |parity| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let is_mostly = |these: usize, those: usize| these > head.len() / 16 && these > 2 * those;
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| {
        let (even, odd) = (zeros(0), zeros(1));
        is_mostly(odd, even).then_some(UTF_16LE).or(is_mostly(even, odd).then_some(UTF_16BE))
    })
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        (
            good + chunk.valid().chars().filter(|letter| !letter.is_ascii()).count(),
            bad + chunk.invalid().len(),
        )
    });
    // Western accents stand alone, while Japanese text soon has two high bytes in a row.
    let has_run = || bytes.windows(2).any(|pair| pair[0] >= 0x80 && pair[1] >= 0x80);
    if good >= 4 * bad {
        UTF_8
    } else if has_run()
        && (!SHIFT_JIS.decode_without_bom_handling(bytes).1
            || bytes.windows(2).any(|pair| pair == b"\x8e\xe8"))
    {
        SHIFT_JIS
    } else {
        WINDOWS_1252
    }
}

/// Decodes a whole file, and ends each line with `\n` and no space.
pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let encoding = evident_encoding(bytes).unwrap_or_else(|| guess_encoding(bytes));
    let (text, had_errors) = encoding.decode_with_bom_removal(bytes);
    // Joining files leaves marks in the middle, and old editors end a file with Ctrl-Z.
    let text = text
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{1a}'], "");
    match text
        .lines()
        .position(|line| line.contains('\0') || (had_errors && line.contains('\u{fffd}')))
    {
        Some(index) => {
            Err(ReadError::new(index + 1, format!("this is not valid text in {}", encoding.name())))
        }
        None => Ok(text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()),
    }
}

/// The text in Shift_JIS, if that can hold all of it.
pub fn to_shift_jis(text: &str) -> Option<Vec<u8>> {
    let bytes = SHIFT_JIS.encode(text).0;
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
    text.chars().map(narrow_letter).collect()
}

/// Makes text safe inside HTML or SVG, in an element or in a quoted attribute.
pub fn escape_markup(text: &str) -> String {
    let text = text
        .replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
