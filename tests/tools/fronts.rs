//! The law: the fronts give the same answer to the same question.
//!
//! The board's requests are made of the library that the server and WebAssembly share. Python's own
//! tests compare that front with the commands.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde_json::{Value, json};
use taishi_board::{Answer, ROUTES};
use taishi_core::{Game, Move, Position, Rules};
use taishi_engine::notation::{for_black, score_text, usi_line};
use taishi_engine::{Knowledge, Stop, Watch};
use taishi_search::Score;

use crate::support::{Process, field, json_lines, run};

const PRESETS: [&str; 3] = ["standard", "fairy-stockfish", "bare-king"];
const DEPTH: u64 = 5;

/// A game of random moves that goes on, from the start or from a sparse ending.
fn random_game(rules: Rules, random: &mut fastrand::Rng) -> Game {
    let starts = ["4k4/2g1e4/p7p/9/9/9/P7P/2S1E2R1/4K4 b", "8k/9/4+e4/9/2B6/9/4E4/9/K2G5 w"];
    let start = match random.usize(..4) {
        index @ 0..2 => starts[index].parse().unwrap(),
        _ => Position::start(),
    };
    let mut game = Game::new(start, rules);
    for _ in 0..random.usize(..60) {
        let mut next = game.clone();
        next.play(*random.choice(game.legal_moves().as_slice()).unwrap()).unwrap();
        if next.outcome().is_none() {
            game = next;
        }
    }
    game
}

/// The board's answer, or for a search its first update that is `wanted`.
fn ask_board(route: &str, body: &Value, wanted: impl Fn(&Value) -> bool) -> Value {
    let route = ROUTES.iter().find(|known| known.name == route).unwrap();
    let knowledge = Knowledge::default();
    let search = match (route.answer)(body.to_string().as_bytes(), &knowledge).unwrap() {
        Answer::Json(answer) => return serde_json::from_str(&answer).unwrap(),
        Answer::Search(search) => search,
    };
    let stop = Stop::default();
    let found = OnceCell::new();
    let show = |update: String| {
        let update = serde_json::from_str(&update).unwrap();
        if wanted(&update) {
            found.get_or_init(|| update);
            stop.set();
        }
    };
    search.run(&knowledge, 1, Watch::default().stopped_by(&stop), show).unwrap();
    found.into_inner().unwrap()
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    values.into_iter().map(|value| value.as_str().unwrap()).collect()
}

fn named_moves(moves: &Value) -> Vec<&str> {
    texts(moves.as_array().unwrap().iter().map(|mv| &mv["move"]))
}

fn uci_line(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.to_uci()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_front_gives_the_same_moves_and_the_same_analysis() {
    let mut random = fastrand::Rng::with_seed(3);
    for preset in PRESETS.repeat(4) {
        let game = random_game(preset.parse().unwrap(), &mut random);
        let position = format!("sfen {} moves {}", game.start(), usi_line(game.moves()));
        let question = format!("{position} under {preset}");

        let depth = DEPTH.to_string();
        let flags = ["--rules", preset, "--depth", &depth, "--hash", "64", "--format", "json"];
        let answer = &json_lines(&run(&[&["analyse"], &flags[..]].concat(), &position).ok())[0];
        let pv = texts(answer["pv"].as_array().unwrap());
        let moves: Vec<Move> = pv.iter().map(|mv| mv.parse().unwrap()).collect();
        let nodes = answer["nodes"].to_string();
        let score = match answer["score"]["mate"].as_i64() {
            Some(plies) => Score::Mate(plies as i32),
            None => Score::Cp(answer["score"]["cp"].as_i64().unwrap() as i32),
        };

        let last_info = |commands: String| {
            let mut engine = Process::engine(&format!("{commands}\ngo depth {DEPTH}"));
            let lines = engine.until("bestmove");
            (engine, lines[lines.len() - 2].clone())
        };
        let rules = format!("setoption name Rules value {preset}");
        let (mut usi, info) = last_info(format!("usi\n{rules}\nposition {position}"));
        let (kind, number) = score.cp_or_mate();
        assert_eq!(
            (field(&info, kind), field(&info, "nodes")),
            (&*number.to_string(), &*nodes),
            "{question}"
        );
        assert!(info.ends_with(&format!(" pv {}", pv.join(" "))), "{question}: {info}");

        let fen = game.start().to_fen();
        let played = uci_line(game.moves());
        let (_, info) = last_info(format!("uci\n{rules}\nposition fen {fen} moves {played}"));
        assert_eq!(field(&info, "nodes"), nodes, "{question}");
        assert!(info.ends_with(&format!(" pv {}", uci_line(&moves))), "{question}: {info}");

        let mut xboard = Process::engine(&format!(
            "xboard\nprotover 2\nnew\noption Rules={preset}\nforce\npost\nsd {DEPTH}\nst 1000\nsetboard {fen}"
        ));
        for mv in played.split_whitespace() {
            xboard.send(&format!("usermove {mv}"));
        }
        xboard.send("go");
        let lines = xboard.until("move ");
        let thought = &lines[lines.len() - 2];
        assert!(
            thought.ends_with(&format!(" {nodes} {}", uci_line(&moves))),
            "{question}: {thought}"
        );

        let body = json!({ "position": position, "rules": preset });
        let update =
            ask_board("analyse", &body, |update| update["lines"][0]["depth"] == answer["depth"]);
        let line = &update["lines"][0];
        assert_eq!(
            line["score"],
            score_text(for_black(score, game.position().side_to_move())),
            "{question}"
        );
        assert_eq!(named_moves(&line["moves"]), pv, "{question}");

        usi.send("go perft 1");
        let counted = usi.until("Nodes searched");
        let legal: BTreeSet<&str> = counted
            .iter()
            .filter_map(|line| line.strip_suffix(": 1"))
            .filter(|mv| !mv.contains(' '))
            .collect();
        let view = ask_board("position", &body, |_| true);
        assert_eq!(BTreeSet::from_iter(named_moves(&view["legal"])), legal, "{question}");
    }
}

/// The moves of the threat, which the board and the command must agree on.
fn threat(position: &str, preset: &str) -> Vec<String> {
    let flags = ["--threat", "--rules", preset, "--nodes", "200000", "--format", "json"];
    let answer = &json_lines(&run(&[&["analyse"], &flags[..]].concat(), position).ok())[0];
    let of_command = texts(answer["threat"]["pv"].as_array().into_iter().flatten());

    let update = ask_board("threat", &json!({ "position": position, "rules": preset }), |_| true);
    let lines = update["lines"].as_array().unwrap();
    let of_board = lines.first().map_or(Vec::new(), |line| named_moves(&line["moves"]));
    // The board shows only the start of a long line.
    assert_eq!(of_board, of_command[..of_command.len().min(12)], "{position} under {preset}");
    of_board.into_iter().map(String::from).collect()
}

#[test]
fn the_board_and_the_command_find_the_same_threat_or_none() {
    let is_in_check = "4k4/9/9/9/p3R4/9/9/9/4K4 w";
    let opponent_has_no_move = "8k/6G2/7G1/9/9/9/9/9/4K4 b";
    let is_over = "8k/6G2/7G1/9/9/9/9/9/4K4 w";
    for position in [is_in_check, opponent_has_no_move, is_over] {
        assert!(threat(position, "standard").is_empty(), "{position}");
    }
    assert_eq!(threat("4k4/9/9/9/4r3B/9/9/9/K8 b", "standard")[0], "5e1e");

    // The page plays the line from the position with the other side to move.
    let mut random = fastrand::Rng::with_seed(5);
    for preset in PRESETS {
        let game = random_game(preset.parse().unwrap(), &mut random);
        let line =
            threat(&format!("sfen {} moves {}", game.start(), usi_line(game.moves())), preset);
        let mut position = *game.position();
        assert_eq!(line.is_empty(), position.in_check(), "{position}");
        position.pass();
        for mv in line {
            position.play(mv.parse().unwrap(), game.rules()).unwrap();
        }
    }
}

#[test]
fn the_board_and_the_command_prove_the_same_mates() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut cases = crate::support::cases(crate::support::MATES);
    random.shuffle(&mut cases);
    let mut mates = 0;
    for (case, preset) in cases.iter().zip(PRESETS.repeat(2)) {
        let flags = ["--rules", preset, "--plies", "7", "--format", "json"];
        let answer = &json_lines(&run(&[&["mate"], &flags[..]].concat(), &case[0]).ok())[0];
        if answer["result"] == "mate" {
            let body = json!({ "position": case[0], "rules": preset });
            let proof = ask_board("mate", &body, |update| update["result"].is_string());
            assert_eq!(
                (&proof["result"], &proof["plies"]),
                (&answer["result"], &answer["plies"]),
                "{body}"
            );
            mates += 1;
        }
    }
    assert!(mates >= 3);
}
