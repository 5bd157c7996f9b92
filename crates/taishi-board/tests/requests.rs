//! The board's requests, as the server and WebAssembly make them.

use std::cell::OnceCell;

use taishi_board::{Answer, Error, GameRequest, ROUTES, describe};
use taishi_engine::{Knowledge, Stop, Watch};

/// The answer to a request, or a search's first update.
fn ask(name: &str, body: &str) -> serde_json::Value {
    let knowledge = Knowledge::default();
    let route = ROUTES.iter().find(|route| route.name == name).unwrap();
    let search = match (route.answer)(body.as_bytes(), &knowledge).unwrap() {
        Answer::Json(json) => return json.parse().unwrap(),
        Answer::Search(search) => search,
    };
    let stop = Stop::default();
    let first = OnceCell::new();
    let show = |update: String| {
        first.get_or_init(|| update);
        stop.set();
    };
    search.run(&knowledge, 1, Watch::default().stopped_by(&stop), show).unwrap();
    first.get().unwrap().parse().unwrap()
}

#[test]
fn the_requests_run_with_no_server() {
    let mate_in_one = r#"{"position": "4k4/9/4PG3/9/9/9/9/9/4K4 b", "rules": "standard"}"#;
    let line = &ask("analyse", mate_in_one)["lines"][0];
    assert!(line["chance"].as_f64() > Some(99.0) && line["moves"][0]["side"] == "black");

    let imported = ask("import", "Rules：bare-king\n▲７六歩");
    assert!(imported["rules"] == "bare-king" && imported["nodes"][0]["en"] == "P-7f");
    let golds = ask("import", "startpos moves 5h4h 3c3d 6i5h");
    assert!(golds["nodes"][2]["en"] == "G6i-5h" && golds["nodes"][2]["ja"] == "５八金左");
    assert!(matches!(describe(&GameRequest::new("startpos", "chess")), Err(Error::Rules(_))));
}
