//! The board's requests, for JavaScript. `site/engine/taishi.js` runs this in a worker.

use std::ops::ControlFlow;

use js_sys::Function;
use taishi_board::{Answer, Error, ROUTES, Refusal};
use taishi_engine::{Knowledge, Watch, bench};
use taishi_record::Message;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// Seeds the random number generator from JavaScript. WebAssembly has no source of randomness, so the engine would
/// otherwise play the same game after every reload.
#[wasm_bindgen(start)]
fn seed() {
    fastrand::seed(js_sys::Math::random().to_bits());
}

/// Returns the node count of `taishi bench`. If the count equals a native build's, the two builds search alike.
#[wasm_bindgen]
pub fn bench_nodes() -> Result<u64, String> {
    let searches = bench::searches(bench::USUAL_DEPTH, 1, Knowledge::default());
    Ok(searches.map_err(|error| error.to_string())?.map(|(_, report)| report.nodes).sum())
}

/// Answers what `taishi serve` answers under `/api/ROUTE`.
///
/// `show` is called with each message as JSON. During a search, `is_wanted` is called many times a second, and stops
/// the search by returning `false`. An error is thrown as the JSON of a `Refusal`.
///
/// Returns whether the request was answered. A request that needs a search is answered only if `may_search` is true.
#[wasm_bindgen]
pub fn request(
    route: &str,
    body: &[u8],
    may_search: bool,
    show: &Function,
    is_wanted: &Function,
) -> Result<bool, String> {
    let show = |message: String| {
        // If the page's callback throws, there is nowhere to report the error.
        let _ = show.call1(&JsValue::NULL, &message.into());
    };
    let watch = Watch::new(|_| match is_wanted.call0(&JsValue::NULL) {
        Ok(reply) if reply.is_truthy() => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    answer(route, body, may_search, watch, show)
        .map_err(|error| serde_json::json!(Refusal::from(error)).to_string())
}

fn answer(
    name: &str,
    body: &[u8],
    may_search: bool,
    watch: Watch<'_>,
    show: impl Fn(String),
) -> Result<bool, Error> {
    let Some(route) = ROUTES.iter().find(|route| route.name == name) else {
        return Err(Message::from(format!("there is no request '{name}'")).into());
    };
    let knowledge = Knowledge::default();
    match (route.answer)(body, &knowledge)? {
        Answer::Json(answer) => show(answer),
        Answer::Search(search) if may_search => search.run(&knowledge, 1, watch, show)?,
        Answer::Search(_) => return Ok(false),
    }
    Ok(true)
}
