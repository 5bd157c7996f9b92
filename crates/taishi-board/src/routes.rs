//! The list of the web board's requests, which the server and the WebAssembly build share.

use serde::Serialize;
use serde::de::DeserializeOwned;
use taishi_engine::Knowledge;

use super::endings::solve;
use super::explorer::explore;
use super::pictures::pieces;
use super::positions::{compose, describe, setup};
use super::records::{export, import};
use super::searches::Search;
use crate::Error;

/// One kind of request.
pub struct Route {
    /// The part of the path that follows `/api/`.
    pub name: &'static str,
    /// Whether the request has a body. The body is JSON, except for `import`, whose body is a file.
    pub has_body: bool,
    /// Parses the body, and answers the request.
    pub answer: fn(&[u8], &Knowledge) -> Result<Answer, Error>,
}

/// The result of a request.
pub enum Answer {
    /// The whole answer.
    Json(String),
    /// A search that the caller has yet to run. It will produce a series of JSON messages.
    Search(Box<Search>),
}

/// Every request.
pub const ROUTES: [Route; 13] = [
    Route { name: "setup", has_body: false, answer: |_, _| write(&setup()) },
    Route { name: "pieces", has_body: false, answer: |_, _| write(&pieces()) },
    post("position", |body, _| write(&describe(&read(body)?)?)),
    post("solve", |body, knowledge| write(&solve(&read(body)?, knowledge)?)),
    post("book", |body, knowledge| write(&explore(&read(body)?, knowledge)?)),
    post("compose", |body, _| write(&compose(&read(body)?)?)),
    post("import", |body, _| write(&import(body)?)),
    post("export", |body, _| write(&export(read(body)?)?)),
    post("move", |body, _| Ok(Answer::Search(Search::choose_move(&read(body)?)?.into()))),
    post("analyse", |body, _| Ok(Answer::Search(Search::analyse(&read(body)?)?.into()))),
    post("threat", |body, _| Ok(Answer::Search(Search::threat(&read(body)?)?.into()))),
    post("mate", |body, _| Ok(Answer::Search(Search::mate(&read(body)?)?.into()))),
    post("review", |body, _| Ok(Answer::Search(Search::review(&read(body)?)?.into()))),
];

const fn post(name: &'static str, answer: fn(&[u8], &Knowledge) -> Result<Answer, Error>) -> Route {
    Route { name, has_body: true, answer }
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    Ok(serde_json::from_slice(body)?)
}

fn write(answer: &impl Serialize) -> Result<Answer, Error> {
    Ok(Answer::Json(serde_json::to_string(answer)?))
}
