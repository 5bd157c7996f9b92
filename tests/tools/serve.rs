//! The server's guards. The page itself is tested in a browser, in `tests/browser`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;

use crate::support::{Process, data, run, wait_until};

const START: &str = r#"{"position":"startpos","rules":"standard"}"#;

struct Server {
    _process: Process,
    authority: String,
}

impl Server {
    fn start() -> Self {
        let mut process = Process::start(&data(""), &["serve", "--port", "0"]);
        let authority =
            process.until("http://127.0.0.1:")[0].replace("http://", "").replace('/', "");
        Self { _process: process, authority }
    }

    /// The status, and the connection, which stays open.
    fn post_with(&self, headers: &str, path: &str, body: impl AsRef<[u8]>) -> (u16, TcpStream) {
        let body = body.as_ref();
        let mut stream = TcpStream::connect(&self.authority).unwrap();
        let head = format!(
            "POST /api/{path} HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        // As some browsers do, it reads nothing until it has sent everything.
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        let status = BufReader::new(&stream).lines().next().unwrap().unwrap();
        (status[9..12].parse().unwrap(), stream)
    }

    fn post(&self, path: &str, body: impl AsRef<[u8]>) -> (u16, TcpStream) {
        self.post_with(&format!("Host: {}", self.authority), path, body)
    }
}

#[test]
fn every_refusal_is_json() {
    let server = Server::start();
    let ours = &server.authority;
    for (request, host, status, cause) in [
        ("GET /api/move", ours.as_str(), "405", "/api/move does not take GET"),
        ("POST /api/nope", ours, "404", "there is no route /api/nope"),
        ("GET /api/setup", "example.test", "403", "only its own page"),
    ] {
        let mut stream = TcpStream::connect(ours).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let response = std::io::read_to_string(stream).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        assert_eq!(&head[9..12], status, "{request}");
        let refusal: serde_json::Value = serde_json::from_str(body).unwrap();
        assert!(refusal["error"].as_str().unwrap().contains(cause), "{body}");
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start();
    let ours = &server.authority;
    for (headers, status) in [
        (format!("Host: {ours}\r\nOrigin: http://{ours}"), 200),
        (format!("Host: {}", ours.replace("127.0.0.1", "localhost")), 200),
        (format!("Host: {}", ours.replace("127.0.0.1", "example.test")), 403),
        (format!("Host: {ours}\r\nOrigin: http://example.test"), 403),
        (format!("Host: {ours}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {ours}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(server.post_with(&headers, "position", START).0, status, "{headers}");
    }
    run(&["serve", "--port", ours.split(':').nth(1).unwrap()], "").fails_with("already in use");
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let server = Server::start();
    let looped = r#"{"format":"kif","start":"4k4/9/9/9/9/9/9/9/4K4 b","players":["",""],"tags":[],"nodes":[{"move":"","children":[0]}]}"#;
    assert_eq!(server.post("export", looped).0, 400);
    assert_eq!(server.post("position", "{").0, 400);
    assert_eq!(server.post("move", START.replace("startpos", "startpos moves 1a1a")).0, 400);
    for size in [(2 << 20) + 1, 50 << 20] {
        assert_eq!(server.post("import", " ".repeat(size)).0, 413);
    }
    assert_eq!(server.post("position", START).0, 200);
}

#[test]
fn a_file_of_self_play_is_imported() {
    let games = fs::read(data("v3/games.bin")).unwrap();
    assert_eq!(Server::start().post("import", games).0, 200);
}

#[test]
fn a_game_past_the_limit_on_moves_is_refused_in_every_format() {
    let server = Server::start();
    for (plies, status) in [(10_000, 200), (10_004, 400)] {
        let moves = ["2h3h", "8b7b", "3h2h", "7b8b"].repeat(plies / 4);
        let usi = format!("startpos moves {}", moves.join(" "));
        let game_line = serde_json::json!({
            "version": 1, "game": 1, "black": "a", "white": "b", "sfen": taishi_core::START_SFEN,
            "moves": moves, "winner": null, "reason": "move limit",
        });
        let [pgn, kif] = ["pgn", "kif"].map(|format| run(&["convert", "--to", format], &usi).ok());
        for text in [&usi, &game_line.to_string(), &pgn, &kif] {
            assert_eq!(server.post("import", text).0, status, "{}", &text[..60]);
        }
        assert_eq!(server.post("position", START.replace("startpos", &usi)).0, status);
    }
}

#[test]
fn stalled_uploads_hold_up_no_other_request_and_are_ended() {
    let server = Server::start();
    let head = format!(
        "POST /api/import HTTP/1.1\r\nHost: {}\r\nContent-Length: 9\r\n\r\n",
        server.authority
    );
    let unfinished = |_| {
        let mut stream = TcpStream::connect(&server.authority).unwrap();
        stream.write_all(head.as_bytes()).map(|()| stream).unwrap()
    };
    let stalled: Vec<_> = (0..20).map(unfinished).collect();
    assert_eq!(server.post("position", START).0, 200);
    for stream in stalled {
        assert!(BufReader::new(stream).lines().next().unwrap().unwrap().contains(" 408 "));
    }
}

#[test]
fn searches_are_limited_and_a_closed_connection_frees_one() {
    let server = Server::start();
    let mut searches: Vec<_> = (0..4).map(|_| server.post("analyse", START)).collect();
    assert!(searches.iter().all(|(status, _)| *status == 200));
    assert_eq!(server.post("analyse", START).0, 429);
    searches.pop();
    wait_until(|| server.post("analyse", START).0 == 200);
}

#[test]
fn a_move_is_answered_while_other_searches_take_all_that_they_may() {
    let server = Server::start();
    let analyses: Vec<_> = (0..4).map(|_| server.post("analyse", START)).collect();
    assert!(analyses.iter().all(|(status, _)| *status == 200));
    for route in ["analyse", "threat", "mate", "review"] {
        assert_eq!(server.post(route, START).0, 429, "{route}");
    }
    let ours = &server.authority;
    let mut stream = TcpStream::connect(ours).unwrap();
    let headers = format!("Host: {ours}\r\nConnection: close\r\nContent-Length: {}", START.len());
    write!(stream, "POST /api/move HTTP/1.1\r\n{headers}\r\n\r\n{START}").unwrap();
    let response = std::io::read_to_string(stream).unwrap();
    assert!(response.contains(r#""side":"black""#), "{response}");
}

#[test]
fn searches_leave_a_browser_one_of_its_six_connections() {
    let server = Server::start();
    // The position is not in the book, and the clock allows the longest thought.
    let slow_move = r#"{"position":"startpos moves 1i1h 9a9b 9i9h 1a1b","rules":"standard","clock":[0,0,30000]}"#;
    let routes = ["move", "move", "analyse", "analyse", "analyse"];
    let searches = routes.map(|route| server.post(route, slow_move));
    assert!(searches.iter().all(|(status, _)| *status == 200));
    assert_eq!(server.post("analyse", START).0, 429);
    assert_eq!(server.post("move", START).0, 429);
    assert_eq!(server.post("position", START).0, 200);
}

#[test]
fn the_page_has_japanese_for_each_code_of_an_error_and_for_no_other() {
    fn codes_in(folder: &Path, found: &mut BTreeSet<String>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                codes_in(&path, found);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let text: String = fs::read_to_string(&path).unwrap().split_whitespace().collect();
                let of_conversions =
                    if path.ends_with("message.rs") { &["Self::new(\"", "=>\""][..] } else { &[] };
                for start in of_conversions.iter().chain(&["message!(\""]) {
                    let rests = text.split(start).skip(1);
                    found.extend(rests.map(|rest| rest.split('"').next().unwrap().into()));
                }
            }
        }
    }
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates");
    let mut codes = BTreeSet::new();
    codes_in(&crates, &mut codes);
    assert!(codes.remove("other"));
    let page = include_str!("../../crates/taishi/web/i18n/errors.js");
    let table = page.split_once("JAPANESE = {").unwrap().1.split_once("};").unwrap().0;
    let keys =
        table.lines().filter_map(|line| Some(line.split_once(':')?.0.trim_matches([' ', '"'])));
    assert_eq!(keys.map(String::from).collect::<BTreeSet<_>>(), codes);
}
