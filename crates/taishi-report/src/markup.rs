//! Keeping a user's text as text, inside HTML or SVG.

use std::fmt;

/// The escaper that `askama.toml` gives every template, in place of askama's own.
#[derive(Clone, Copy)]
pub(crate) struct Markup;

impl askama::filters::Escaper for Markup {
    fn write_escaped_str<W: fmt::Write>(&self, mut page: W, text: &str) -> fmt::Result {
        page.write_str(&escape(text))
    }
}

/// Makes text safe in an element or in a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    // XML has no way to write these, and a viewer refuses the whole file for one.
    let is_forbidden = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    let text = text.replace(is_forbidden, "\u{fffd}");
    // Escaping cannot fail, so this pattern always matches.
    let Ok(escaped) = askama::filters::escape(text, askama::filters::Html);
    escaped.to_string()
}

#[test]
fn what_xml_forbids_stays_out_of_a_picture() {
    assert_eq!(escape("a\u{fffe}\u{ffff}\u{1}<"), "a\u{fffd}\u{fffd}\u{fffd}&#60;");
}
