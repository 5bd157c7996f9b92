//! The words below a diagram, broken into lines that fit its width.

use std::str::FromStr;

use taishi_core::Outcome;
use unicode_width::UnicodeWidthChar;

const MAX_CHARACTERS: usize = 1000;
/// The room for a line, in units of the font's size.
const ROOM_IN_EMS: f64 = 36.0;
/// A line of narrow letters holds this many.
const MAX_COLUMNS: usize = 72;

/// The error for a text that is too long to be a diagram's caption.
#[derive(Debug, thiserror::Error)]
#[error("the caption has {characters} characters, and a diagram has room for {MAX_CHARACTERS}")]
pub struct CaptionTooLong {
    characters: usize,
}

/// The words below a diagram. One is made by parsing a text, or from a game's [`Outcome`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// The lines from the top. None of them is empty.
    lines: Vec<String>,
}

impl Caption {
    /// Wraps the text at the most columns with which every line fits.
    pub(crate) fn wrapping(text: &str) -> Self {
        let text = text.replace('\t', " ");
        let fits = |line: &str| line.chars().map(width_in_ems).sum::<f64>() <= ROOM_IN_EMS;
        let lines = (1..=MAX_COLUMNS)
            .rev()
            .map(|columns| textwrap::wrap(&text, columns))
            .find(|lines| lines.iter().all(|line| fits(line)))
            .unwrap_or_else(|| textwrap::wrap(&text, 1));
        let trimmed = lines.iter().map(|line| line.trim().to_owned());
        Self { lines: trimmed.filter(|line| !line.is_empty()).collect() }
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.lines
    }
}

/// A letter's width, in units of the font's size. An SVG's viewer chooses the font, so this is an upper
/// bound for the usual sans-serif ones.
fn width_in_ems(letter: char) -> f64 {
    match letter {
        _ if letter.width() == Some(0) => 0.0,
        ' ' | ',' | '.' | 'i' | 'l' => 0.35,
        'M' | 'W' | 'm' | 'w' | '%' | '@' => 1.0,
        'A'..='Z' | '&' => 0.8,
        _ if letter.is_ascii() => 0.65,
        _ => 1.05,
    }
}

impl FromStr for Caption {
    type Err = CaptionTooLong;

    fn from_str(text: &str) -> Result<Self, CaptionTooLong> {
        let characters = text.chars().count();
        if characters > MAX_CHARACTERS {
            return Err(CaptionTooLong { characters });
        }
        Ok(Self::wrapping(text))
    }
}

impl From<Outcome> for Caption {
    fn from(outcome: Outcome) -> Self {
        Self::wrapping(&outcome.to_string())
    }
}

#[test]
fn a_caption_keeps_every_letter_on_lines_that_fit() {
    let mut random = fastrand::Rng::with_seed(1);
    let letters = ['W', 'i', 'a', ' ', '\n', '\t', '太', 'Ж', '-', '\u{301}'];
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    for _ in 0..200 {
        let alphabet = &letters[..random.usize(1..=letters.len())];
        let text: String =
            (0..random.usize(..300)).map(|_| *random.choice(alphabet).unwrap()).collect();
        let caption: Caption = text.parse().unwrap();
        assert_eq!(visible(&caption.lines().concat()), visible(&text));
        for line in caption.lines() {
            assert!(line.chars().map(width_in_ems).sum::<f64>() <= ROOM_IN_EMS, "{line}");
        }
    }
}
