//! Each engine gets the limit that the user gave, and the figures claim no more than the games show.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, TAISHI, data, json_lines, run_in};

/// Plays a pair of games from an opening, into the folder `out`.
fn play(folder: &Path, opening: &str, more: &[&str]) -> Ran {
    run_in(
        folder,
        &[&["match", "--games", "2", "--openings", "-", "--out", "out"], more].concat(),
        opening,
    )
}

fn games(folder: &Path) -> Vec<Value> {
    json_lines(&fs::read_to_string(folder.join("out/games.jsonl")).unwrap())
}

/// The keys for an engine that is a shell script among the test data.
fn scripted(name: &str) -> String {
    format!("cmd=sh arg=\"{}\"", data(name).display())
}

#[test]
fn only_the_best_lines_exact_score_counts_and_repeats_are_named() {
    for engine in ["info-string", "bound-score", "multipv-last"] {
        let folder = tempfile::tempdir().unwrap();
        let each = scripted(&format!("faults/match-{engine}.sh")) + " tc=inf nodes=1";
        let summary = play(folder.path(), "startpos", &["--each", &each, "--resign"]).ok();
        assert!(
            summary.contains("repeat an earlier one exactly: 1") && !summary.contains("± 0.0"),
            "{summary}"
        );
        for game in games(folder.path()) {
            assert_eq!(game["reason"], "repetition");
            assert_eq!(game["scores"], json!(vec![[20, 6]; 12]));
        }
    }
}

#[test]
fn a_usi_engine_may_spend_this_moves_increment() {
    let folder = tempfile::tempdir().unwrap();
    let path = format!(
        "PATH={}:{}",
        Path::new(TAISHI).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let each = format!(
        "cmd=env arg=\"{path}\" arg=sh arg=\"{}\" tc=0.2+30",
        data("faults/match-uses-increment.sh").display()
    );
    play(folder.path(), "startpos", &["--each", &each, "--max-plies", "1", "--concurrency", "2"])
        .ok();
    assert!(games(folder.path()).iter().all(|game| game["reason"] == "move limit"));
}

#[test]
fn the_draw_rule_counts_from_the_move_number_and_restarts_at_a_pawn_move() {
    let plies_and_idle_plies = |opening: &str, engine: &str| {
        let folder = tempfile::tempdir().unwrap();
        play(
            folder.path(),
            opening,
            &["--each", engine, "--draw", "movenumber=20 movecount=2 score=9999"],
        )
        .ok();
        let game = games(folder.path()).remove(0);
        assert_eq!(game["reason"], "adjudication");
        let moves: Vec<_> =
            game["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        let game: taishi_core::Game =
            format!("{} moves {}", game["sfen"].as_str().unwrap(), moves.join(" "))
                .parse()
                .unwrap();
        (moves.len(), game.idle_plies())
    };
    let (plies, idle) = plies_and_idle_plies(
        &fs::read_to_string(data("faults/opening-at-move-101.txt")).unwrap(),
        "nodes=300",
    );
    assert!(plies < 40 && idle >= 3, "{plies} plies, {idle} idle");
    let (plies, _) = plies_and_idle_plies("startpos", "nodes=300");
    assert!(plies >= 40);
}

#[test]
fn an_xboard_engine_is_told_what_it_understands_or_the_match_stops() {
    // Each case expects either some lines that the engine hears, or the match's error.
    for (keys, expected) in [
        ("arg=nps=1 nodes=500", Ok("st 1\nnps 500\n")),
        ("arg=nps=1 nodes=500", Ok("time 100\notim 100\ngo")),
        ("movetime=2000", Ok("st 2\n")),
        ("movetime=100", Ok("level 1 0:01 0\n")),
        ("movetime=100", Ok("time 10\notim 10\ngo")),
        ("arg=variants=normal,sho depth=3", Ok("variant sho\n")),
        ("nodes=500", Err("no `nps` command")),
        ("arg=nps=0 nodes=500", Err("no `nps` command")),
        ("arg=nps=1 nodes=500 tc=1", Err("only one of")),
        ("arg=variants=normal,shogi", Err("does not offer the variant")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let engine = format!("{} proto=xboard {keys}", scripted("listening-engine.sh"));
        let ran = play(folder.path(), "startpos", &["--engine", &engine, "--each", "nodes=50"]);
        match expected {
            Ok(said) => assert!(
                ran.succeeded
                    && fs::read_to_string(folder.path().join("heard")).unwrap().contains(said),
                "{keys}: {}",
                ran.stderr
            ),
            Err(cause) => {
                ran.fails_with(cause);
            }
        }
    }
}

#[test]
fn a_period_counts_the_openings_moves() {
    let folder = tempfile::tempdir().unwrap();
    play(
        folder.path(),
        "startpos moves 7g7f 3c3d 2g2f",
        &["--each", "tc=10/60 depth=1", "--max-plies", "5", "--log"],
    )
    .ok();
    let log = fs::read_to_string(folder.path().join("out/logs/1-taishi.1.log")).unwrap();
    let told: Vec<_> = log.split("movestogo ").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(told, ["8", "9"]);
}

#[test]
fn an_engine_is_sought_in_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    // A list of folders would be split at the colon, and lead to the other program.
    for (name, program) in [("bin:2", TAISHI), ("bin", "/bin/false")] {
        fs::create_dir(folder.path().join(name)).unwrap();
        std::os::unix::fs::symlink(program, folder.path().join(name).join("engine")).unwrap();
    }
    play(
        folder.path(),
        "startpos",
        &["--each", "cmd=engine dir=bin:2 nodes=50", "--max-plies", "2"],
    )
    .ok();
    play(folder.path(), "startpos", &["--each", "tc=inf"]).fails_with("needs another limit");
}

/// Writes an engine that greets with these lines and then resigns, and gives its keys.
fn engine_with_greeting(folder: &Path, name: &str, lines: &str) -> String {
    let script = format!(
        "while read -r word _; do case $word in usi) printf '{lines}\\nusiok\\n';; \
         isready) echo readyok;; go) echo bestmove resign;; quit) exit;; esac; done"
    );
    fs::write(folder.join(name), script).unwrap();
    format!("name={name} cmd=sh arg={name}")
}

#[test]
fn a_match_takes_the_preset_that_its_engines_play_and_a_stored_one_keeps_its_own() {
    let opening = fs::read_to_string(data("faults/match-prince-answers-check.txt")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let fairy = engine_with_greeting(folder.path(), "f", "id name Fairy-Stockfish 14 LB");
    let more = ["--engine", &fairy, "--each", "nodes=99"];
    for _ in 0..2 {
        let ran = play(folder.path(), &opening, &more);
        assert!(
            ran.succeeded && ran.stderr.contains("under the preset fairy-stockfish"),
            "{}",
            ran.stderr
        );
        assert_eq!(games(folder.path())[0]["rules"], "fairy-stockfish");
    }
    fs::remove_dir_all(folder.path().join("out")).unwrap();
    let sjaak = format!(
        "name=s proto=xboard {} 'arg=myname=\"Sjaak II\"'",
        scripted("listening-engine.sh")
    );
    play(folder.path(), &opening, &["--engine", &fairy, "--engine", &sjaak])
        .fails_with("s plays bare-king");
    play(folder.path(), &opening, &[&more[..], &["--rules", "standard"]].concat()).ok();
    play(folder.path(), &opening, &more).ok();
    assert_eq!(games(folder.path())[0]["rules"], "standard");
}

#[test]
fn a_value_that_an_engines_list_rules_out_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let usi = engine_with_greeting(
        folder.path(),
        "u",
        "option name Skill_Level type spin default 0 min -20 max 20\\noption name Ponder type check default false\\n\
         option name Style type combo default Calm var Calm var Very wild",
    );
    let xboard = format!(
        "proto=xboard {} 'arg=option=\"Depth -spin 1 1 9\"'",
        scripted("listening-engine.sh")
    );
    let with = |engine: &str, options| {
        play(
            folder.path(),
            "startpos",
            &["--engine", &format!("{engine} {options}"), "--each", "tc=9"],
        )
    };
    with(&usi, "'option.skill level=21'").fails_with("from -20 to 20, not '21'");
    with(&usi, "option.Ponder=yes").fails_with("one of true, false");
    with(&usi, "option.Style=Mad").fails_with("one of Calm, Very wild");
    with(&xboard, "option.Depth=0").fails_with("from 1 to 9");
    with(&usi, "option.Skill_Level=-20 'option.Style=very wild' option.Unlisted=1").ok();
    assert!(
        fs::read_to_string(folder.path().join("out/games.pgn"))
            .unwrap()
            .contains("[TimeControl \"9\"]")
    );
}
