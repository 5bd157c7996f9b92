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

#[test]
fn a_gauntlets_progress_gives_one_pairing_whose_elo_is_its_score() {
    let engines =
        ["--engine", "name=mid", "--engine", "name=a nodes=100", "--engine", "name=b nodes=300"];
    let more = ["--tournament", "gauntlet", "--games", "8", "--resign"];
    let text = run(&quick(&[&engines[..], &more].concat()), "").ok();
    let mut finite = 0;
    for line in text.lines().filter(|line| line.starts_with("Game ")) {
        let (game, standing) = line.split_once("). ").unwrap();
        let opponent = if game.contains("a vs") || game.contains("vs a") { "a" } else { "b" };
        assert!(standing.starts_with(&format!("mid vs {opponent}: ")), "{line}");
        let (record, elo) = standing.split_once("%, Elo ").unwrap();
        let percent: f64 = record.rsplit(' ').next().unwrap().parse().unwrap();
        if let Ok(elo) = elo.split(' ').next().unwrap().parse::<f64>() {
            let expected_percent = 100.0 / (1.0 + 10_f64.powf(-elo / 400.0));
            assert!((expected_percent - percent).abs() < 0.1, "{line}");
            finite += u32::from(elo.is_finite());
        }
    }
    assert!(finite > 2, "{text}");
}

#[test]
fn a_handicap_is_known_some_moves_in() {
    let later = "lnsgkg1nl/4es3/ppppppppp/9/9/2P6/PP1PPPPPP/1B2E2R1/LNSGKGSNL b - - 0 2";
    let games = format!("[FEN \"{later}\"]\n{}", pgn(&[("a", "b", "1-0")]));
    let text = run(&["stats"], &games).ok();
    assert!(text.contains("Games with a handicap: 1.") && text.contains("handicap: two"), "{text}");
}

#[test]
fn different_engines_of_one_name_are_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (out, keys) in [("one", "nodes=10"), ("same", "nodes=10"), ("other", "nodes=20")] {
        summary(
            folder,
            &quick(&["--engine", keys, "--games", "2", "--max-plies", "10", "--out", out]),
        );
    }
    assert_eq!(run_in(folder, &["stats", "one", "same"], "").stderr, "");
    for command in [&["stats", "."][..], &["review", "--depth", "1", "one", "other/games.pgn"]] {
        let notes = run_in(folder, command, "").stderr;
        assert!(
            notes.contains("named 'taishi', and count as one player: nodes is 10 in"),
            "{notes}"
        );
        assert_eq!(notes.lines().count(), 1, "{notes}");
    }
}

#[test]
fn a_shortened_list_does_not_pass_for_the_top_of_the_table() {
    let games = pgn(&[("a", "b", "1/2-1/2"), ("b", "a", "1/2-1/2"), ("top", "a", "1-0")]);
    for format in ["text", "html"] {
        let report = |rows| run(&["stats", "--format", format, "--rows", rows], &games).ok();
        assert!(report("2").contains("Players listed: 2 of 3. They are those with the most games"));
        assert!(!report("3").contains("Players listed"));
    }
}
