//! The routes under `/api`. Each only carries one of the engine's board requests over HTTP.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use taishi_engine::board::{self, Search};
use taishi_engine::options::all_cores;
use taishi_engine::{Error, Knowledge};
use tokio::sync::{Semaphore, mpsc};

use super::error::{Refusal, Reply};

/// Requests other than searches take turns. Most are over in a millisecond, but the largest import
/// needs 140 MB.
static WORKING: Semaphore = Semaphore::const_new(1);
/// A browser opens six connections to a host, and the page needs some for other things.
const MAX_SEARCHES: usize = 4;
static SEARCHES: Semaphore = Semaphore::const_new(MAX_SEARCHES);
/// Long enough for a search that has just been abandoned to end.
const WAIT_FOR_A_TURN: Duration = Duration::from_secs(1);

pub(super) fn routes(knowledge: Knowledge) -> Router {
    Router::new()
        .route("/api/setup", get(async || Json(board::setup())))
        .route("/api/pieces", get(async || Json(board::pieces())))
        .route(
            "/api/solve",
            post(|State(knowledge), Json(request)| {
                answer(move || board::solve(&request, &knowledge))
            }),
        )
        .route(
            "/api/book",
            post(|State(knowledge), Json(request)| {
                answer(move || board::explore(&request, &knowledge))
            }),
        )
        .route("/api/position", post(|Json(request)| answer(move || board::describe(&request))))
        .route("/api/compose", post(|Json(request)| answer(move || board::compose(&request))))
        .route("/api/import", post(|bytes: Bytes| answer(move || board::import(&bytes))))
        .route("/api/export", post(|Json(request)| answer(move || board::export(request))))
        .route("/api/move", searching(Search::choose_move))
        .route("/api/analyse", searching(Search::analyse))
        .route("/api/review", searching(Search::review))
        .route_layer(axum::middleware::from_fn(super::upload::admit))
        .with_state(knowledge)
}

async fn answer<T: Serialize + Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Reply<Response> {
    let turn = WORKING.acquire().await?;
    // The turn lasts as long as the work, even if the asker leaves.
    let work = move || work().map(|answer| Json(answer).into_response()).inspect(|_| drop(turn));
    Ok(tokio::task::spawn_blocking(work).await??)
}

fn searching<R: DeserializeOwned + Send + 'static>(
    prepare: fn(&R) -> Result<Search, Error>,
) -> MethodRouter<Knowledge> {
    post(move |State(knowledge), Json(request)| async move {
        stream(prepare(&request)?, knowledge).await
    })
}

/// Answers with a stream of JSON lines, and stops the search when its reader goes.
async fn stream(search: Search, knowledge: Knowledge) -> Reply<Response> {
    let Ok(Ok(turn)) = tokio::time::timeout(WAIT_FOR_A_TURN, SEARCHES.acquire()).await else {
        let cause = format!(
            "{MAX_SEARCHES} searches are running already, which is the limit. Close a tab, or stop its analysis"
        );
        return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, cause));
    };
    let (sender, mut receiver) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let send =
            |value: serde_json::Value| drop(sender.send(Ok::<_, Infallible>(format!("{value}\n"))));
        let result = search.run(&knowledge, all_cores(), |update| {
            if let Some(update) = update {
                send(serde_json::json!(update));
            }
            if sender.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if let Err(error) = result {
            send(serde_json::json!({ "error": error.to_string() }));
        }
        crate::io::terminal::name_faulty(knowledge.tables());
        drop(turn);
    });
    let lines = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}
