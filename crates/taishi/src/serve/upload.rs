//! Receives a request's body, with limits that keep a slow or large request from blocking other requests.

use std::time::Duration;

use axum::body::{Body, BodyDataStream, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::error::{Refusal, Reply};

pub(super) const MAX_SIZE: usize = 2 << 20;
/// The timeout for receiving a body. The client is on this machine, so a client that takes longer has stalled.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Each request holds its body in memory. So `UPLOAD_SLOTS` limits the requests that are still being received, and
/// `REQUEST_SLOTS` limits the requests that have been received but not yet answered.
static UPLOAD_SLOTS: Semaphore = Semaphore::const_new(64);
const MAX_PENDING_REQUESTS: usize = 16;
static REQUEST_SLOTS: Semaphore = Semaphore::const_new(MAX_PENDING_REQUESTS);

pub(super) async fn admit(request: Request, next: Next) -> Reply<Response> {
    let (head, body) = request.into_parts();
    let seconds = UPLOAD_TIMEOUT.as_secs();
    let stalled = |_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the request did not arrive within {seconds} s"),
        )
    };
    let turn = UPLOAD_SLOTS.acquire().await?;
    let body = timeout(UPLOAD_TIMEOUT, receive(body)).await.map_err(stalled)??;
    drop(turn);
    let Ok(_place) = REQUEST_SLOTS.try_acquire() else {
        let cause =
            format!("{MAX_PENDING_REQUESTS} requests are in hand already, which is the limit");
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
    };
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

async fn receive(body: Body) -> Reply<Vec<u8>> {
    let stated = body.size_hint().lower();
    let mut parts = body.into_data_stream();
    let mut bytes = Vec::new();
    while stated.max(bytes.len() as u64) <= MAX_SIZE as u64 {
        let Some(part) = parts.next().await else { return Ok(bytes) };
        bytes.extend(part?);
    }
    tokio::spawn(timeout(UPLOAD_TIMEOUT, discard(parts)));
    let cause = taishi_record::message!(
        "too-large",
        "this is larger than the limit of {} MiB",
        MAX_SIZE >> 20
    );
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
}

/// Reads and drops the rest of an oversized body. Firefox and `WebKit` read no response until they have sent the
/// whole request. If the connection closed before then, they would report that the server is down.
async fn discard(mut parts: BodyDataStream) {
    while let Some(Ok(_)) = parts.next().await {}
}
