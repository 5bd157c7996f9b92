//! Limits the searches that run at once, so that a game's move never waits for an analysis or a review.
//!
//! A browser opens at most six connections to a host, for all its tabs together, and each search holds one. So five
//! searches may be open, which leaves a connection for the page's other requests. Only a move may be the fifth.

use std::time::Duration;

use axum::http::StatusCode;
use taishi_board::Search;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::error::{Refusal, Reply};

const MAX_SEARCHES: usize = 5;
/// A study is any search but a move: an analysis, a threat, a proof or a review.
const MAX_STUDIES: usize = MAX_SEARCHES - 1;
/// How long a search waits for a slot. This is long enough to notice that the client has just closed another search.
/// It is no longer because a waiting search holds a connection too, which a move may need.
const WAIT_FOR_A_SLOT: Duration = Duration::from_millis(200);

static SEARCHES: Semaphore = Semaphore::const_new(MAX_SEARCHES);
static STUDIES: Semaphore = Semaphore::const_new(MAX_STUDIES);
static ENGINES: Semaphore = Semaphore::const_new(MAX_SEARCHES);

/// A search's right to hold a connection. It is to be dropped with the connection.
pub(super) struct Slot {
    _as_a_study: Option<SemaphorePermit<'static>>,
    _as_a_search: SemaphorePermit<'static>,
}

impl Slot {
    /// Takes a slot for the `search`, or refuses the search with status 429.
    pub(super) async fn take(search: &Search) -> Reply<Self> {
        let as_a_study = if search.is_for_a_move() { None } else { Some(permit(&STUDIES).await?) };
        Ok(Self { _as_a_study: as_a_study, _as_a_search: permit(&SEARCHES).await? })
    }

    /// Waits for the right to run an engine. A search that was cancelled gives up its slot at once, but keeps its
    /// engine's memory until it has stopped. Only such searches can cause a wait here.
    pub(super) async fn wait_for_an_engine(&self) -> Reply<SemaphorePermit<'static>> {
        Ok(ENGINES.acquire().await?)
    }
}

async fn permit(limit: &'static Semaphore) -> Reply<SemaphorePermit<'static>> {
    let Ok(permit) = timeout(WAIT_FOR_A_SLOT, limit.acquire()).await else {
        let cause = format!(
            "too many searches are running: the limit is {MAX_STUDIES}, and one more for a move. Close a tab, or stop its analysis"
        );
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
    };
    Ok(permit?)
}
