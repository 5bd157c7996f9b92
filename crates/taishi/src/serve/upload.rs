//! Taking in a request's body, so that none that is slow or large can hold the others up.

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
/// The sender is on this machine, so one that takes longer has stalled.
const PATIENCE: Duration = Duration::from_secs(10);
/// A request holds its body in memory, so only so many may be on their way in, and so many wait.
static ARRIVING: Semaphore = Semaphore::const_new(64);
const MAX_IN_HAND: usize = 16;
static IN_HAND: Semaphore = Semaphore::const_new(MAX_IN_HAND);

pub(super) async fn admit(request: Request, next: Next) -> Reply<Response> {
    let (head, body) = request.into_parts();
    let seconds = PATIENCE.as_secs();
    let stalled = |_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the request did not arrive within {seconds} s"),
        )
    };
    let turn = ARRIVING.acquire().await?;
    let body = timeout(PATIENCE, receive(body)).await.map_err(stalled)??;
    drop(turn);
    let Ok(_place) = IN_HAND.try_acquire() else {
        let cause = format!("{MAX_IN_HAND} requests are in hand already, which is the limit");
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
    tokio::spawn(timeout(PATIENCE, discard(parts)));
    let cause = taishi_record::message!(
        "too-large",
        "this is larger than the limit of {} MiB",
        MAX_SIZE >> 20
    );
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
}

/// Firefox and `WebKit` read no answer until they have sent everything, and take a connection that is
/// closed before then for a server that has gone.
async fn discard(mut parts: BodyDataStream) {
    while let Some(Ok(_)) = parts.next().await {}
}
