//! The engine's board requests, for JavaScript. `site/engine/taishi.js` runs this in a worker.

use std::ops::ControlFlow;

use js_sys::Function;
use serde::Serialize;
use serde_json::from_slice;
use taishi_engine::Knowledge;
use taishi_engine::board::{self, Search};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

/// WebAssembly has no source of chance of its own, and would play the same game after every reload.
#[wasm_bindgen(start)]
fn seed() {
    fastrand::seed(js_sys::Math::random().to_bits());
}

/// Answers what `taishi serve` answers under `/api/ROUTE`.
///
/// `show` is called with each message as JSON. During a search it is also called many times a second
/// with nothing, and stops the search by returning `false`.
#[wasm_bindgen]
pub fn request(route: &str, body: &[u8], show: &Function) -> Result<(), JsError> {
    let search = match route {
        "setup" => return answer(show, &board::setup()),
        "pieces" => return answer(show, &board::pieces()),
        "position" => return answer(show, &board::describe(&from_slice(body)?)?),
        "solve" => return answer(show, &board::solve(&from_slice(body)?, &Knowledge::default())?),
        "book" => return answer(show, &board::explore(&from_slice(body)?, &Knowledge::default())?),
        "compose" => return answer(show, &board::compose(&from_slice(body)?)?),
        "import" => return answer(show, &board::import(body)?),
        "export" => return answer(show, &board::export(from_slice(body)?)?),
        "move" => Search::choose_move(&from_slice(body)?)?,
        "analyse" => Search::analyse(&from_slice(body)?)?,
        "review" => Search::review(&from_slice(body)?)?,
        _ => return Err(JsError::new(&format!("there is no request '{route}'"))),
    };
    Ok(search.run(&Knowledge::default(), 1, |update| {
        tell(show, update.map(|update| serde_json::json!(update).to_string()))
    })?)
}

fn answer(show: &Function, message: &impl Serialize) -> Result<(), JsError> {
    let _ = tell(show, Some(serde_json::to_string(message)?));
    Ok(())
}

fn tell(show: &Function, message: Option<String>) -> ControlFlow<()> {
    match show.call1(&JsValue::NULL, &message.into()) {
        Ok(reply) if reply != JsValue::FALSE => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }
}
