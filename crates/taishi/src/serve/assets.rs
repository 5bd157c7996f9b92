//! The page's files, which are built into the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

#[derive(rust_embed::Embed)]
#[folder = "crates/taishi/web"]
struct Files;

pub(super) async fn file(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let Some(file) = Files::get(path.unwrap_or("index.html")) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = file.metadata.mimetype();
    let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
    ([(header::CONTENT_TYPE, format!("{kind}{charset}"))], file.data).into_response()
}
