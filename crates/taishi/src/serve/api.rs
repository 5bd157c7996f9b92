//! The routes under `/api`. Each route only exposes one of the requests of `taishi_board` over HTTP.

use std::convert::Infallible;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, any, on};
use taishi_board::{Answer, ROUTES, Route, Search};
use taishi_engine::options::all_cores;
use taishi_engine::{Knowledge, Stop, Watch};
use tokio::sync::{Semaphore, mpsc};

use super::error::{Refusal, Reply};
use super::slots::Slot;

/// Requests are handled one at a time, except that searches run afterwards under their own limit. Most requests take
/// a millisecond, but the largest import needs 140 MB of memory.
static WORKING: Semaphore = Semaphore::const_new(1);

pub(super) fn routes(knowledge: Knowledge) -> Router {
    let mut router = Router::new();
    for route in &ROUTES {
        let method = if route.has_body { MethodFilter::POST } else { MethodFilter::GET };
        let handler = move |State(knowledge), body| answer(route, body, knowledge);
        router = router.route(&format!("/api/{}", route.name), on(method, handler));
    }
    router
        .route_layer(axum::middleware::from_fn(super::upload::admit))
        .method_not_allowed_fallback(wrong_method)
        .route("/api/{*unknown}", any(unknown_route))
        .with_state(knowledge)
}

async fn wrong_method(method: Method, uri: Uri) -> Refusal {
    let cause = format!("{} does not take {method}", uri.path());
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause)
}

async fn unknown_route(uri: Uri) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, format!("there is no route {}", uri.path()))
}

async fn answer(route: &'static Route, body: Bytes, knowledge: Knowledge) -> Reply<Response> {
    let turn = WORKING.acquire().await?;
    let known = knowledge.clone();
    // The permit moves into the closure, so that it is held until the work ends, even if the client disconnects.
    let work = move || {
        let _turn = turn;
        (route.answer)(&body, &known)
    };
    match tokio::task::spawn_blocking(work).await?? {
        Answer::Json(json) => {
            Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
        }
        Answer::Search(search) => stream(*search, knowledge).await,
    }
}

/// Answers with a stream of JSON lines, and stops the search when the client disconnects.
async fn stream(search: Search, knowledge: Knowledge) -> Reply<Response> {
    let slot = Slot::take(&search).await?;
    let turn = slot.wait_for_an_engine().await?;
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let stop = Stop::default();
    let stop_when_the_reader_goes = stop.on_drop();
    tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let send = |json: String| {
            // Sending fails only if the client has disconnected.
            let _ = sender.send(Ok::<_, Infallible>(json + "\n"));
        };
        let watch = Watch::default().stopped_by(&stop);
        if let Err(error) = search.run(&knowledge, all_cores(), watch, send) {
            send(serde_json::json!(taishi_board::Refusal::from(error)).to_string());
        }
    });
    let lines = futures_util::stream::poll_fn(move |context| {
        // Naming the guards moves them into the stream, which is dropped with the connection.
        let _guards = (&stop_when_the_reader_goes, &slot);
        receiver.poll_recv(context)
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}
