//! The pieces that the page shows, drawn by the code that draws diagrams.

use std::fmt::Write;

use taishi_core::{Color, Kind, Piece};
use taishi_report::diagram::{Style, piece_shapes};

/// Returns an SVG `<symbol>` for every piece, in each style and in both orientations. An id looks like
/// `kanji-up-+E`.
pub fn pieces() -> String {
    let mut symbols = String::new();
    for piece in
        Color::ALL.into_iter().flat_map(|color| Kind::ALL.map(|kind| Piece { color, kind }))
    {
        for (style, name) in [(Style::Kanji, "kanji"), (Style::Letters, "letters")] {
            for (turned, way) in [(false, "up"), (true, "down")] {
                let shapes = piece_shapes(piece, style, turned);
                let _ = write!(
                    symbols,
                    r#"<symbol id="{name}-{way}-{piece}" viewBox="0 0 100 108">{shapes}</symbol>"#
                );
            }
        }
    }
    symbols
}
