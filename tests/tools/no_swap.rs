//! `taishi match --no-swap`, in which the game is the unit of the schedule and of the statistics.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use crate::matches::{games, quick, summary};
use crate::support::{data, run, run_in};

#[test]
fn the_second_engine_gives_every_handicap_and_each_game_has_a_new_opening() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run_in(folder, &["openings", "--starts", "eight", "--count", "5", "--out", "eight.txt"], "")
        .ok();
    let engines = ["--engine", "name=taker nodes=1000", "--engine", "name=giver"];
    let more = ["--no-swap", "--openings", "eight.txt", "--games", "5", "--out", "m"];
    let result = summary(folder, &quick(&[&engines[..], &more].concat()));
    let games = games(&folder.join("m"));
    assert!(games.iter().all(|game| game["black"] == "taker" && game["white"] == "giver"));
    let opening = |game: &Value| json!(game["moves"].as_array().unwrap()[..8]).to_string();
    assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 5);
    assert!(result["wins"] == 5 && result["pentanomial"].is_null(), "{result}");

    // Both commands count single games here, so they give the same interval.
    let stats = run_in(folder, &["stats", "m", "--format", "json"], "").ok();
    let stats: Value = serde_json::from_str(&stats).unwrap();
    assert_eq!(result["elo_interval"], stats["black_elo_interval"]);
}

/// The law: however a match is split, cut short and grown, it has the result of one that was played whole.
#[test]
fn shards_that_are_resumed_and_grown_merge_into_the_whole_match() {
    let mut rng = fastrand::Rng::with_seed(1);
    for engine_count in [2, 3, 3] {
        let folder = tempfile::tempdir().unwrap();
        let engines = ["--engine", "nodes=20", "--engine", "nodes=60", "--engine", "nodes=180"];
        let play = |games: u32, shard: &str, out: &str| {
            let games = games.to_string();
            let more = ["--no-swap", "--resign", "--games", &games, "--shard", shard, "--out", out];
            summary(folder.path(), &quick(&[&engines[..2 * engine_count], &more].concat()))
        };
        let game_count = rng.u32(4..8);
        for (shard, out) in [("1/2", "a"), ("2/2", "b")] {
            play(rng.u32(2..game_count), shard, out);
            let path = folder.path().join(out).join("games.jsonl");
            let lines = fs::read(&path).unwrap();
            fs::write(&path, &lines[..rng.usize(..lines.len())]).unwrap();
            let part = play(game_count, shard, out);
            assert_eq!(part["total_games"], part["planned_games"]);
        }
        let whole = play(game_count, "1/1", "whole");
        assert_eq!(whole["pairings"][0]["games"], game_count);
        assert_eq!(summary(folder.path(), &["report", "b", "a"]), whole);
    }
}

#[test]
fn the_sprt_stops_a_match_of_single_games() {
    let folder = tempfile::tempdir().unwrap();
    let more = ["--engine", "nodes=3000", "--no-swap", "--sprt", "0,200", "--resign", "--out", "."];
    let result = summary(folder.path(), &quick(&more));
    assert!(result["sprt"]["accepted"] == "H1" && result["total_games"].as_u64() < Some(40));
    assert_eq!(summary(folder.path(), &["report", "."]), result);
}

#[test]
fn a_folder_of_format_2_is_carried_on_but_never_mixed_with_swapped_games() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["match.json", "games.jsonl"] {
        fs::copy(data("v2/match").join(name), folder.join(name)).unwrap();
    }
    assert_eq!(summary(folder, &["report", "."])["total_games"], 3);
    let swapped = quick(&["--games", "5", "--max-plies", "20", "--out", "."]);
    let resumed = summary(folder, &[&swapped[..], &["--no-swap"]].concat());
    assert!(resumed["draws"] == 5 && resumed["no_swap"] == true, "{resumed}");

    run_in(folder, &swapped, "").fails_with("swap");
    let older = data("v1/match");
    run_in(folder, &["report", ".", older.to_str().unwrap()], "").fails_with("swap");
}

#[test]
fn a_match_that_swaps_a_handicap_names_the_flag_at_its_start_and_its_end() {
    let two_pieces = "lnsgkgsnl/4e4/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w - 1";
    let is_advised = |openings: &str, more: &[&str]| {
        let short = ["--openings", "-", "--games", "2", "--max-plies", "4"];
        let ran = run(&quick(&[&short[..], more].concat()), openings);
        [ran.stderr.clone(), ran.ok()].map(|text| text.contains("With --no-swap"))
    };
    assert_eq!(is_advised(two_pieces, &[]), [true; 2]);
    assert_eq!(is_advised(two_pieces, &["--no-swap"]), [false; 2]);
    assert_eq!(is_advised("startpos", &[]), [false; 2]);
}
