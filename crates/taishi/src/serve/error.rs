use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// A refusal, sent as plain text for the page to show.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) String);

pub(super) type Reply<T> = Result<T, Refusal>;

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("{:#}", error.into()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
