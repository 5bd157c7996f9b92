//! Blocks requests from other websites.
//!
//! A page on another site can send requests to this machine, so the `Origin` header is checked. That site can also
//! point its own host name at this machine (DNS rebinding), so the `Host` header is checked too.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::Refusal;

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn local_only(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |authority: &str| {
        let (host, given_port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
            && given_port == port.to_string()
    };
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_local = text(header::HOST).is_some_and(is_ours)
        && text(header::ORIGIN)
            .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_ours));
    if !is_local {
        let cause = format!("Taishi answers only its own page, at http://127.0.0.1:{port}/");
        return Refusal::new(StatusCode::FORBIDDEN, cause).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
