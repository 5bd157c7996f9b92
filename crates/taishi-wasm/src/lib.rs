//! The engine's board requests, for JavaScript. `site/engine/taishi.js` runs this in a worker.

use std::ops::ControlFlow;

use js_sys::Function;
use taishi_engine::board::{Answer, ROUTES, Refusal};
use taishi_engine::{Error, Knowledge};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// WebAssembly has no source of chance of its own, and would play the same game after every reload.
#[wasm_bindgen(start)]
fn seed() {
    fastrand::seed(js_sys::Math::random().to_bits());
}

/// Answers what `taishi serve` answers under `/api/ROUTE`.
///
/// `show` is called with each message as JSON. During a search it is also called many times a second
/// with nothing, and stops the search by returning `false`. A refusal is thrown as JSON.
/// It gives `false` for a search, and does nothing, unless it `may_search`.
#[wasm_bindgen]
pub fn request(
    route: &str,
    body: &[u8],
    may_search: bool,
    show: &Function,
) -> Result<bool, String> {
    let answer = || {
        let found = ROUTES.iter().find(|known| known.name == route);
        let unknown = || Error::Request(format!("there is no request '{route}'").into());
        let knowledge = Knowledge::default();
        match (found.ok_or_else(unknown)?.answer)(body, &knowledge)? {
            Answer::Json(answer) => _ = tell(show, Some(answer)),
            Answer::Search(_) if !may_search => return Ok(false),
            Answer::Search(search) => search.run(&knowledge, 1, |update| tell(show, update))?,
        }
        Ok(true)
    };
    answer().map_err(|error: Error| serde_json::json!(Refusal::from(error)).to_string())
}

fn tell(show: &Function, message: Option<String>) -> ControlFlow<()> {
    match show.call1(&JsValue::NULL, &message.into()) {
        Ok(reply) if reply != JsValue::FALSE => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }
}
