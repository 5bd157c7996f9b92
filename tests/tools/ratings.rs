//! The rating list, in `taishi stats` and in the summary of a tournament.

use serde_json::Value;

use crate::matches::{quick, summary};
use crate::support::{run, run_in};

/// Games as PGN, each from its first mover, its second mover and its result. Games without moves are never copies.
fn pgn(games: &[(&str, &str, &str)]) -> String {
    let game = |(first, second, result): &(&str, &str, &str)| {
        format!("[White \"{first}\"]\n[Black \"{second}\"]\n[Result \"{result}\"]\n\n{result}\n\n")
    };
    games.iter().map(game).collect::<Vec<_>>().concat()
}

fn player(stats: &str, name: &str) -> Value {
    let stats: Value = serde_json::from_str(stats).unwrap();
    stats["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
}

fn stats(games: &str) -> String {
    run(&["stats", "--format", "json"], games).ok()
}

#[track_caller]
fn assert_close(one: &Value, other: &Value) {
    assert!((one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-3, "{one} and {other}");
}

/// The law: a gauntlet's ratings differ as its pairings do, and `stats` gives the same ratings as the match.
#[test]
fn a_gauntlet_and_its_statistics_have_one_scale() {
    let folder = tempfile::tempdir().unwrap();
    let engines = ["--engine", "name=mid", "--engine", "nodes=300", "--engine", "nodes=500"];
    let more = ["--tournament", "gauntlet", "--games", "12", "--resign", "--out", "."];
    let result = summary(folder.path(), &quick(&[&engines[..], &more].concat()));
    let rating = |engine: usize| result["engines"][engine]["rating"].as_f64().unwrap();
    for other in [1, 2] {
        assert_close(&(rating(0) - rating(other)).into(), &result["pairings"][other - 1]["elo"]);
    }
    let stats = run_in(folder.path(), &["stats", ".", "--format", "json"], "").ok();
    for engine in result["engines"].as_array().unwrap() {
        assert_close(&engine["rating"], &player(&stats, engine["name"].as_str().unwrap())["elo"]);
        assert!(engine["rating_interval"][0].as_f64() < engine["rating"].as_f64());
    }
    let text = run_in(folder.path(), &["report", "."], "").ok();
    assert!(text.contains(&format!(". mid: {:+.0} (", rating(0))), "{text}");
}

#[test]
fn only_finished_games_between_two_named_players_are_rated() {
    let rated = [("a", "b", "1-0"), ("b", "a", "1/2-1/2")];
    let unrated =
        [("a", "a", "1-0"), ("a", "b", "*"), ("b", "", "1-0"), ("b", "?", "1-0"), ("c", "a", "*")];
    let plain = stats(&pgn(&rated));
    let mixed = stats(&pgn(&[&rated[..], &unrated].concat()));
    assert_close(&player(&plain, "a")["elo"], &(200.0 * 3_f64.log10()).into());
    for field in ["elo", "elo_interval"] {
        assert_eq!(player(&plain, "b")[field], player(&mixed, "b")[field]);
    }
    assert_eq!(player(&mixed, "c")["unrated"], "no opponent");
}

#[test]
fn copies_of_games_narrow_no_rating() {
    let games = "[White \"a\"]\n[Black \"b\"]\n\n1. c4 1-0\n\n[White \"b\"]\n[Black \"a\"]\n\n1. d4 1/2-1/2\n\n";
    let [once, often] = [1, 50].map(|times| player(&stats(&games.repeat(times)), "a"));
    assert_close(&once["elo_interval"][0], &often["elo_interval"][0]);
}

#[test]
fn every_format_says_who_cannot_be_compared() {
    let games = pgn(&[
        ("a", "b", "1/2-1/2"),
        ("c", "d", "1/2-1/2"),
        ("a", "top", "0-1"),
        ("c", "last", "1-0"),
    ]);
    let json = stats(&games);
    assert_ne!(player(&json, "a")["elo_group"], player(&json, "c")["elo_group"]);
    let top = player(&json, "top");
    assert!(top["elo"].is_null() && top["elo_interval"].is_null(), "{top}");
    assert_eq!(top["unrated"], "won every game");
    for format in ["text", "html"] {
        let report = run(&["stats", "--format", format], &games).ok();
        for words in
            ["2 groups that are not connected", "group 2", "won every game", "lost every game"]
        {
            assert!(report.contains(words), "{words}: {report}");
        }
    }
}

#[test]
fn handicap_games_are_pointed_out_and_can_be_left_out() {
    let two_pieces = "lnsgkgsnl/4e4/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w - 1";
    let handicap = run(&["convert", "--to", "pgn"], two_pieces).ok();
    let fen_tag = handicap.lines().find(|line| line.starts_with("[FEN")).unwrap();
    let games = format!("{fen_tag}\n{}", pgn(&[("a", "b", "1-0"), ("a", "b", "1/2-1/2")]));
    assert!(run(&["stats"], &games).ok().contains("Games with a handicap: 1."));
    let even = run(&["stats", "--position", "startpos", "--format", "json"], &games).ok();
    assert!(even.contains(r#""handicap_games":0"#) && player(&even, "a")["elo"] == 0.0, "{even}");
}
