//! The law: a match's record does not depend on how the moves were fetched, by which protocol, with pondering
//! or without.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use taishi_core::{Game, Move};

use crate::support::{Ran, data, json_lines, run_in};

const PLIES: usize = 12;

/// The moves and scores that a game's record should have.
struct Expected {
    moves: Value,
    scores: Value,
}

/// What came of a match.
struct Played {
    ran: Ran,
    games: Vec<Value>,
}

/// Writes a random game for `scripted-engine.sh`, and gives its moves and scores as a record has them.
fn write_script(
    folder: &Path,
    rng: &mut Rng,
    is_guess_right: impl Fn(&mut Rng) -> bool,
) -> Expected {
    let mut game = Game::default();
    let mut wrong_guesses = Vec::new();
    for _ in 0..PLIES + 2 {
        let [played, other] = rng.choose_multiple(game.legal_moves(), 2)[..] else {
            unreachable!()
        };
        wrong_guesses.push(other);
        game.play(played).unwrap();
    }
    let moves = game.moves();
    let in_usi_and_uci = |mv: Move| format!("{mv} {}", mv.to_uci());
    let mut script = String::new();
    let mut scores = Vec::new();
    for ply in 0..=PLIES {
        let score = (rng.u8(..5) > 0).then(|| rng.i32(-300..300));
        let guess = if is_guess_right(rng) { moves[ply + 1] } else { wrong_guesses[ply + 1] };
        let shown = score.map_or("none".into(), |score| score.to_string());
        writeln!(script, "{} {shown} {}", in_usi_and_uci(moves[ply]), in_usi_and_uci(guess))
            .unwrap();
        scores.push(score.map(|score| [score, 6]));
    }
    fs::write(folder.join("script"), script).unwrap();
    Expected {
        moves: moves[..PLIES].iter().map(ToString::to_string).collect(),
        scores: json!(scores[..PLIES]),
    }
}

/// Plays a pair of games between two scripted engines with these keys.
fn play(folder: &Path, keys: [&str; 2], more: &[&str]) -> Played {
    let _ = fs::remove_dir_all(folder.join("out"));
    let each =
        format!("cmd=sh arg=\"{}\" arg=script depth=6", data("scripted-engine.sh").display());
    let limit = PLIES.to_string();
    let engines = ["match", "--each", &each, "--engine", keys[0], "--engine", keys[1]];
    let rest = ["--openings", "startpos", "--games", "2", "--max-plies", &limit, "--out", "out"];
    let ran = run_in(folder, &[&engines[..], &rest, more].concat(), "");
    let games = fs::read_to_string(folder.join("out/games.jsonl")).unwrap_or_default();
    Played { ran, games: json_lines(&games) }
}

#[test]
fn the_record_is_the_same_by_any_protocol_with_pondering_or_without() {
    let ways = [
        "proto=usi ponder=true",
        "proto=usi ponder=true arg=unlisted",
        "proto=uci ponder=true",
        "proto=xboard ponder=true arg=parentheses",
        "proto=usi arg=on-by-default",
        "proto=uci",
        "proto=xboard",
    ];
    let mut rng = Rng::with_seed(1);
    for way in ways.repeat(2) {
        let folder = tempfile::tempdir().unwrap();
        let expected = write_script(folder.path(), &mut rng, Rng::bool);
        let keys = [way, ways[rng.usize(..ways.len())]];
        let preset = taishi_core::Rules::ALL[rng.usize(..3)].name();
        let Played { ran, games } = play(folder.path(), keys, &["--rules", preset]);
        assert_eq!(games.len(), 2, "{}", ran.stderr);
        for game in games {
            assert_eq!(game["moves"], expected.moves, "{keys:?}");
            assert_eq!(game["scores"], expected.scores, "{keys:?}");
        }
    }
}

#[test]
fn an_xboard_engine_that_hints_its_guess_keeps_the_score_of_its_pondering() {
    let folder = tempfile::tempdir().unwrap();
    let Expected { scores, .. } = write_script(folder.path(), &mut Rng::with_seed(2), |_| true);
    let Played { games, .. } = play(folder.path(), ["proto=xboard ponder=true"; 2], &[]);
    assert_eq!([&games[0]["scores"], &games[1]["scores"]], [&scores; 2]);
}

#[test]
fn a_usi_engine_is_told_whether_to_ponder_whatever_it_lists() {
    let folder = tempfile::tempdir().unwrap();
    write_script(folder.path(), &mut Rng::with_seed(3), |_| true);
    play(folder.path(), ["arg=unlisted ponder=true", "arg=on-by-default"], &[]).ran.ok();
    let heard = |habit| fs::read_to_string(folder.path().join(format!("heard-{habit}"))).unwrap();
    assert!(heard("unlisted").contains("name USI_Ponder value true\n"));
    assert!(heard("unlisted").contains("ponderhit"));
    assert!(heard("on-by-default").contains("name Ponder value false\n"));
}

#[test]
fn an_engine_that_ponders_on_after_stop_loses_for_that() {
    let folder = tempfile::tempdir().unwrap();
    write_script(folder.path(), &mut Rng::with_seed(4), |_| false);
    let Played { games, .. } = play(
        folder.path(),
        ["arg=deaf ponder=true", ""],
        &["--timeout", "1", "--concurrency", "2"],
    );
    assert_eq!(games[0]["reason"], "hang");
    assert_eq!(games[0]["detail"], "it did not answer `stop` while pondering");
}

#[test]
fn a_known_fault_of_an_engine_is_avoided_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    write_script(folder.path(), &mut Rng::with_seed(5), |_| true);
    let fairy = "arg=Fairy-Stockfish proto=xboard ponder=true";
    play(folder.path(), [fairy, ""], &[]).ran.fails_with("Use proto=usi or proto=uci");

    for proto in ["usi", "uci"] {
        play(folder.path(), [&format!("arg=Sjaak proto={proto} tc=900+2"), "tc=50+1"], &[])
            .ran
            .ok();
    }
    let heard = fs::read_to_string(folder.path().join("heard-Sjaak")).unwrap();
    let requests: Vec<_> = heard.lines().filter(|line| line.starts_with("go ")).collect();
    assert_eq!(requests.len(), 2 * PLIES);
    for request in requests {
        let [black, white, black_gain, white_gain] = ["btime", "wtime", "binc", "winc"]
            .map(|key| crate::support::field(request, key).parse::<u32>().unwrap());
        assert!(black == white && black > 800_000 && [black_gain, white_gain] == [2_000; 2]);
    }
}

#[test]
fn a_match_says_when_it_needs_more_cores_than_there_are() {
    let folder = tempfile::tempdir().unwrap();
    write_script(folder.path(), &mut Rng::with_seed(6), |_| true);
    let cores = std::thread::available_parallelism().unwrap().get();
    let threads = format!("option.Threads={cores}");
    assert!(!play(folder.path(), [&threads, ""], &[]).ran.stderr.contains("cores"));
    let crowded = play(folder.path(), [&threads, "ponder=true"], &[]).ran.stderr;
    assert!(crowded.contains(&format!("need {} cores", cores + 1)), "{crowded}");
}
