//! The page's files, which are built into the binary.

use std::fmt::Write;

use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use taishi_core::{Color, Kind, Piece};
use taishi_record::diagram::{Style, piece_shapes, piece_svg};

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../../web/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = embed![
    "analysis.js",
    "api.js",
    "board.js",
    "clock.js",
    "dom.js",
    "editor.js",
    "japanese.woff2",
    "learn.js",
    "main.js",
    "moves.js",
    "play.js",
    "records.js",
    "review.js",
    "state.js",
    "strings.js",
    "style.css",
    "table.js",
    "tree.js"
];

/// Every piece in every style and both ways up, drawn by the code that draws diagrams.
fn sprites() -> String {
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

pub(super) async fn file(uri: Uri) -> Response {
    let typed = |kind: &'static str| [(header::CONTENT_TYPE, kind)];
    match uri.path().trim_start_matches('/') {
        "" => Html(include_str!("../../web/index.html").replace("<!-- pieces -->", &sprites()))
            .into_response(),
        "icon.svg" => {
            let prince = Piece { color: Color::Black, kind: Kind::Prince };
            (typed("image/svg+xml"), piece_svg(prince, Style::Kanji)).into_response()
        }
        path => match FILES.iter().find(|(name, _)| *name == path) {
            Some(&(name, bytes)) => {
                let kind = match name.rsplit('.').next() {
                    Some("js") => "text/javascript; charset=utf-8",
                    Some("css") => "text/css; charset=utf-8",
                    _ => "font/woff2",
                };
                (typed(kind), bytes).into_response()
            }
            None => (StatusCode::NOT_FOUND, "there is no such page").into_response(),
        },
    }
}
