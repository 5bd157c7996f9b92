//! A request that the server refuses.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use taishi_board::Error;
use taishi_record::Message;

/// A refusal, sent as JSON for the page to show.
pub(super) struct Refusal(StatusCode, Box<taishi_board::Refusal>);

pub(super) type Reply<T> = Result<T, Refusal>;

impl Refusal {
    pub(super) fn new(status: StatusCode, cause: impl Into<Message>) -> Self {
        Self(status, Box::new(cause.into().into()))
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        match error.into().downcast::<Error>() {
            Ok(error) => Self(StatusCode::BAD_REQUEST, Box::new(error.into())),
            Err(other) => Self::new(StatusCode::BAD_REQUEST, format!("{other:#}")),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = serde_json::json!(self.1).to_string();
        (self.0, [(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}
