//! `taishi match` and `taishi report`: faults, resuming, shards, pooling and the files of a match.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use taishi_core::{Color, Game, Rules};

use crate::support::{Process, data, json_lines, run, run_in, wait_until};

const QUICK: [&str; 5] = ["match", "--each", "nodes=150 option.USI_Hash=1", "--concurrency", "2"];

/// The arguments for a match whose games take little time.
pub fn quick<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&QUICK[..], more].concat()
}

/// A folder's games, in the order of their numbers.
pub fn games(folder: &Path) -> Vec<Value> {
    let mut games = json_lines(&fs::read_to_string(folder.join("games.jsonl")).unwrap());
    games.sort_by_key(|game| game["game"].as_u64());
    games
}

/// The keys for a scripted engine that commits this fault.
fn faulty(fault: &str) -> String {
    format!("name=faulty cmd=sh arg=\"{}\" arg={fault}", data("faulty-engine.sh").display())
}

/// Runs a command, and gives the summary that it prints as JSON.
pub fn summary(folder: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&run_in(folder, &[arguments, &["--json"]].concat(), "").ok()).unwrap()
}

#[test]
fn three_protocols_play_a_round_robin_that_the_records_bear_out() {
    let folder = tempfile::tempdir().unwrap();
    let openings = data("openings.txt");
    let engines = [
        "--engine",
        "name=usi",
        "--engine",
        "name=uci proto=uci",
        "--engine",
        "name=xb proto=xboard",
    ];
    let more = [
        "--games",
        "4",
        "--rules",
        "bare-king",
        "--max-plies",
        "300",
        "--openings",
        openings.to_str().unwrap(),
        "--out",
        ".",
        "--log",
    ];
    let summary = summary(folder.path(), &quick(&[&engines[..], &more].concat()));
    assert_eq!(summary["total_games"], 12);
    assert_eq!(summary["faults"], json!({}));

    let games = games(folder.path());
    let mut replayed = Vec::new();
    for game in &games {
        let moves: Vec<_> =
            game["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        let mut replay = Game::from_usi(
            &format!("{} moves {}", game["sfen"].as_str().unwrap(), moves.join(" ")),
            Rules::BareKing,
        )
        .unwrap();
        replay.set_max_plies(300);
        let outcome = replay.outcome().unwrap();
        assert_eq!(game["winner"].as_str(), outcome.winner.map(Color::name));
        assert_eq!(game["reason"], outcome.reason.name());
        replayed.push(replay);
    }
    for (pair, replays) in games.chunks(2).zip(replayed.chunks(2)) {
        assert_eq!(pair[0]["black"], pair[1]["white"]);
        assert_eq!(pair[0]["white"], pair[1]["black"]);
        assert_eq!(replays[0].moves()[..8], replays[1].moves()[..8]);
    }
    let wins =
        games.iter().filter(|game| game["winner"].as_str().is_some_and(|side| game[side] == "usi"));
    assert_eq!(summary["wins"], wins.count());
    let convert = |file| run_in(folder.path(), &["convert", file, "--to", "kif"], "").ok();
    assert_eq!(convert("games.pgn"), convert("games.jsonl"));
    assert!(
        fs::read_to_string(folder.path().join("logs/3-xb.1.log"))
            .unwrap()
            .contains("> option Rules=bare-king")
    );
}

#[test]
fn each_fault_loses_every_game_with_its_reason() {
    let boastful = format!("cmd=sh proto=xboard arg=\"{}\"", data("boastful-engine.sh").display());
    for (engine, reason) in [
        (faulty("crash"), "crash"),
        (faulty("hang"), "hang"),
        (faulty("hang") + " tc=0.1", "time forfeit"),
        (faulty("flood") + " tc=60", "output flood"),
        (faulty("endless-line") + " tc=60", "output flood"),
        (faulty("illegal"), "illegal move"),
        (faulty("garbage"), "illegal move"),
        (faulty("claim"), "false claim"),
        (faulty("resign"), "resignation"),
        (boastful, "false claim"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let timeout = if reason == "hang" { "2" } else { "60" };
        let summary = summary(
            folder.path(),
            &quick(&["--engine", &engine, "--games", "4", "--timeout", timeout, "--out", "."]),
        );
        assert_eq!(summary["losses"], 4, "{engine}");
        assert_eq!(summary["reasons"], json!({ reason: 4 }), "{engine}");
        assert_eq!(
            games(folder.path())[0]["claims"][0]["text"].is_string(),
            reason == "false claim"
        );
    }
}

#[test]
fn an_engine_that_cannot_start_stops_the_match_and_leaves_the_folder_free() {
    let folder = tempfile::tempdir().unwrap();
    for (engine, cause) in [
        ("cmd=/no/such/engine", "cannot run '/no/such/engine'"),
        (&faulty("mute"), "no usiok came"),
        ("option.Nonsense=1", "unknown option 'Nonsense'"),
        ("colour=red", "unknown key 'colour'"),
        ("tc=fast", "tc needs"),
    ] {
        run_in(folder.path(), &["match", "--engine", engine, "--timeout", "2", "--out", "."], "")
            .fails_with(cause);
    }
    run_in(folder.path(), &quick(&["--games", "2", "--out", "."]), "").ok();
}

#[test]
fn a_killed_match_carries_on_and_equals_one_that_was_not() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = |out| quick(&["--games", "30", "--out", out]);
    let mut runner = Process::start(folder.path(), &arguments("killed"));
    runner.until("Game 5,");
    drop(runner);
    // The last line is cut short, as a crash may leave it.
    let file =
        fs::File::options().append(true).open(folder.path().join("killed/games.jsonl")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 40).unwrap();

    assert_eq!(
        summary(folder.path(), &arguments("killed")),
        summary(folder.path(), &arguments("whole"))
    );
    let moves = |name| {
        games(&folder.path().join(name))
            .iter()
            .map(|game| game["moves"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(moves("killed"), moves("whole"));
    assert_eq!(
        fs::read_to_string(folder.path().join("killed/games.pgn"))
            .unwrap()
            .matches("[Event ")
            .count(),
        30
    );
    let changed = [&arguments("killed")[..], &["--engine", "nodes=151"]].concat();
    run_in(folder.path(), &changed, "")
        .fails_with("nodes of engine 1 was 150 and is now 151. To resume it,");
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_or_grandchild_outlives_a_killed_runner_even_in_a_group_of_its_own() {
    for engine in [faulty("hang"), faulty("hang").replace("cmd=sh", "cmd=setsid arg=sh")] {
        let folder = tempfile::tempdir().unwrap();
        let runner =
            Process::start(folder.path(), &["match", "--engine", &engine, "--each", "tc=600"]);
        let pids = || fs::read_to_string(folder.path().join("pids")).unwrap_or_default();
        wait_until(|| pids().ends_with('\n'));
        let is_alive = |pid: &str| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
        };
        assert!(pids().split_whitespace().all(is_alive));
        drop(runner);
        wait_until(|| !pids().split_whitespace().any(is_alive));
    }
}

#[test]
fn shards_merge_into_the_whole_match() {
    let folder = tempfile::tempdir().unwrap();
    let part = |shard, out| {
        summary(folder.path(), &quick(&["--games", "14", "--shard", shard, "--out", out]))
    };
    let sizes = [part("1/3", "a"), part("2/3", "b"), part("3/3", "c")]
        .map(|part| part["total_games"].clone());
    assert_eq!(sizes, [6, 4, 4]);
    assert_eq!(summary(folder.path(), &["report", "a", "b", "c", "a"]), part("1/1", "whole"));
}

#[test]
fn a_match_grows_by_only_the_games_that_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let play = |games, out| quick(&["--games", games, "--max-plies", "60", "--out", out]);
    summary(folder.path(), &play("4", "grown"));
    let lines = || fs::read_to_string(folder.path().join("grown/games.jsonl")).unwrap();
    let first_four = lines();
    assert_eq!(
        summary(folder.path(), &play("10", "grown")),
        summary(folder.path(), &play("10", "whole"))
    );
    assert!(lines().starts_with(&first_four) && lines().lines().count() == 10);
    assert_eq!(summary(folder.path(), &["report", "grown"])["planned_games"], 10);
    let all = lines();
    assert_eq!(summary(folder.path(), &play("6", "grown"))["total_games"], 10);
    assert_eq!(summary(folder.path(), &["report", "grown"])["planned_games"], 10);
    assert_eq!(lines(), all);
}

#[test]
fn a_match_that_was_begun_too_long_can_be_finished_short() {
    let folder = tempfile::tempdir().unwrap();
    let play = |games| quick(&["--games", games, "--max-plies", "20", "--out", "."]);
    Process::start(folder.path(), &play("100000")).until("Game 2,");
    let finished = summary(folder.path(), &play("200"));
    assert!(finished["total_games"] == 200 && finished["planned_games"] == 200, "{finished}");
    assert_eq!(summary(folder.path(), &["report", "."]), finished);
}

#[test]
fn runs_from_the_same_openings_are_pooled_if_their_games_differ() {
    let folder = tempfile::tempdir().unwrap();
    for out in ["a", "b"] {
        summary(
            folder.path(),
            &quick(&[
                "--each",
                "option.Skill=1",
                "--games",
                "4",
                "--max-plies",
                "40",
                "--out",
                out,
            ]),
        );
    }
    let pooled = summary(folder.path(), &["report", "a", "b", "a"]);
    assert!(pooled["total_games"] == 8 && pooled["planned_games"] == 8, "{pooled}");
}

#[test]
fn a_crash_is_reported_and_logged_with_the_engines_standard_error() {
    let folder = tempfile::tempdir().unwrap();
    let engine = faulty("crash") + " tc=40/60+0.5";
    let said = run_in(
        folder.path(),
        &quick(&["--engine", &engine, "--games", "2", "--out", ".", "--log"]),
        "",
    )
    .ok();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    let logs = read("logs/1-faulty.1.log") + &read("logs/1-faulty.2.log");
    assert!(
        said.contains("the stack is smashed") && logs.contains("! the stack is smashed"),
        "{said}"
    );
    for tag in [
        "[Termination \"abandoned\"]",
        "[WhiteTimeControl \"40/60+0.5\"]",
        "[BlackTimeControl \"-\"]",
    ] {
        assert!(read("games.pgn").contains(tag), "{tag}");
    }
}

#[test]
fn runs_from_other_openings_are_pooled_and_other_matches_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let openings = data("openings.txt");
    let play = |more: &[&str]| summary(folder.path(), &quick(more));
    let runs = [
        play(&["--games", "4", "--out", "a"]),
        play(&["--games", "6", "--seed", "9", "--out", "b"]),
        play(&["--games", "2", "--openings", openings.to_str().unwrap(), "--out", "c"]),
    ];
    let pooled = summary(folder.path(), &["report", "a", "b", "c", "b"]);
    for field in
        ["/total_games", "/planned_games", "/wins", "/draws", "/pentanomial/0", "/pentanomial/2"]
    {
        let count = |summary: &Value| summary.pointer(field).unwrap().as_u64().unwrap();
        assert_eq!(count(&pooled), runs.iter().map(count).sum::<u64>(), "{field}");
    }
    play(&["--games", "2", "--max-plies", "20", "--out", "short"]);
    run_in(folder.path(), &["report", "a", "short"], "")
        .fails_with("--max-plies is 512 in a but 20 in short. Report on each");
}

#[test]
fn the_sprt_stops_a_match_and_adjudication_ends_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = quick(&[
        "--engine",
        "nodes=3000",
        "--sprt",
        "0,100",
        "--resign",
        "movecount=2 score=400",
        "--out",
        ".",
    ]);
    let first = summary(folder.path(), &arguments);
    assert_eq!(first["sprt"]["accepted"], "H1");
    assert!(
        first["total_games"].as_u64() < Some(80)
            && first["reasons"]["adjudication"].as_u64() > Some(10)
    );
    assert_eq!(summary(folder.path(), &arguments), first);
    let drawn = summary(
        folder.path(),
        &quick(&["--games", "2", "--draw", "movenumber=5 movecount=1 score=9999"]),
    );
    assert_eq!(drawn["draws"], 2);
    assert_eq!(drawn["reasons"], json!({ "adjudication": 2 }));
}

#[test]
fn a_bad_opening_is_refused_with_its_line() {
    run(&["match", "--openings", "-"], "Title\nstartpos moves 7g7f\n\nstartpos moves 7g7e")
        .fails_with("line 4: move 1: 7g7e is illegal");
}

#[test]
fn a_folder_of_format_1_is_reported_and_carried_on() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["match.json", "games.jsonl"] {
        fs::copy(data("v1/match").join(name), folder.path().join(name)).unwrap();
    }
    assert_eq!(summary(folder.path(), &["report", "."])["total_games"], 3);
    let resumed =
        summary(folder.path(), &quick(&["--games", "4", "--max-plies", "20", "--out", "."]));
    assert_eq!(resumed["pentanomial"], json!([0, 0, 2, 0, 0]));
}

#[test]
fn an_engine_ponders_under_each_protocol_if_it_is_allowed_to() {
    for (proto, signs) in [
        ("usi", ["> ponderhit", "> stop"]),
        ("uci", ["> ponderhit", "> stop"]),
        ("xboard", ["> hard", "> usermove"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let engine = format!("name=a proto={proto} ponder=true");
        let arguments = [
            "match",
            "--engine",
            &engine,
            "--engine",
            "name=b",
            "--each",
            "depth=4",
            "--games",
            "2",
            "--max-plies",
            "60",
            "--out",
            ".",
            "--log",
        ];
        let summary = run_in(folder.path(), &arguments, "").ok();
        let [ours, theirs] = ["1-a", "2-b"].map(|name| {
            fs::read_to_string(folder.path().join(format!("logs/{name}.1.log"))).unwrap()
        });
        assert!(
            signs.iter().all(|sign| ours.contains(sign)) && !theirs.contains("go ponder"),
            "{proto}"
        );
        assert!(ours.matches("> force").count() < 10 && !summary.contains("Faults"), "{summary}");
    }
}

#[test]
fn a_pgn_that_someone_has_changed_is_kept_and_any_other_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let try_to_play = |games| {
        run_in(folder.path(), &quick(&["--games", games, "--max-plies", "12", "--out", "."]), "")
    };
    // This gives the PGN, and whether the match said that someone had changed it.
    let play = |games| {
        let ran = try_to_play(games);
        assert!(ran.succeeded, "{}", ran.stderr);
        (fs::read_to_string(&path).unwrap(), ran.stderr.contains("games.pgn has been changed"))
    };
    let count = |text: &str| text.matches("[Round ").count();
    let (whole, _) = play("4");
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(play("4"), (whole.clone(), false));

    // A game that is taken out of the record is played again, and is then in the PGN once.
    let lines = fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
    fs::write(folder.path().join("games.jsonl"), lines.split_once('\n').unwrap().1).unwrap();
    let (rebuilt, _) = play("4");
    assert_eq!(count(&rebuilt), 4);

    let edited = whole.replacen("1. ", "{A remark} 1. ", 1).trim_end().to_owned();
    fs::write(&path, &edited).unwrap();
    assert_eq!(play("4"), (edited.clone(), true));
    let in_utf_16: Vec<u8> = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&path, in_utf_16).unwrap();
    try_to_play("6").fails_with("UTF-16");
    fs::write(&path, &edited).unwrap();
    let (longer, _) = play("6");
    assert!(longer.starts_with(&edited) && count(&longer) == 6);
    let (again, _) = play("6");
    assert_eq!(again, longer);
    assert_eq!(
        run_in(folder.path(), &["convert", "games.pgn", "--to", "usi"], "").ok().lines().count(),
        6
    );
}
