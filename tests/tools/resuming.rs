//! The law: a run that was interrupted and resumed gives what a fresh run gives, whatever was changed in between.

use std::fs;

use crate::support::{Process, data, json_lines, run, run_in, wait_until};

#[test]
fn the_same_command_does_only_the_rest_and_gives_the_same_result() {
    let game = data("xboard-game.pgn");
    for command in [&["analyse", "--every-ply", "--threat"][..], &["review"]] {
        let folder = tempfile::tempdir().unwrap();
        let [out, journal] = ["out.txt", "out.txt.partial"].map(|name| folder.path().join(name));
        let command =
            [command, &[game.to_str().unwrap(), "--nodes", "12000", "--jobs", "1"]].concat();
        let to_file = [&command[..], &["--out", "out.txt"]].concat();
        fs::write(&out, "old").unwrap();
        let process = Process::start(folder.path(), &to_file);
        wait_until(|| fs::read_to_string(&journal).is_ok_and(|text| text.lines().count() > 5));
        drop(process);
        assert_eq!(fs::read_to_string(&out).unwrap(), "old");

        // A line that is cut short is dropped, and the others are believed.
        let kept = fs::read_to_string(&journal).unwrap();
        fs::write(&journal, format!("{kept}0123 [5")).unwrap();
        assert!(run_in(folder.path(), &to_file, "").stderr.contains("resuming with the"));
        let whole = fs::read_to_string(&out).unwrap();
        assert_eq!((&whole, journal.exists()), (&run_in(folder.path(), &command, "").ok(), false));
        fs::write(&journal, kept.replace(",[[", ",[[-1").replace("-1-", "-1")).unwrap();
        run_in(folder.path(), &to_file, "").ok();
        assert_ne!(fs::read_to_string(&out).unwrap(), whole);
    }
}

#[test]
fn a_journal_of_each_version_is_used_unless_the_limits_differ_and_no_other_file_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let [out, journal] = ["out.json", "out.json.partial"].map(|name| folder.path().join(name));
    let analyse = |depth| {
        run_in(
            folder.path(),
            &[
                "analyse",
                "startpos",
                "--network",
                "handwritten",
                "--hash",
                "1",
                "--depth",
                depth,
                "--out",
                "out.json",
                "--format",
                "json",
            ],
            "",
        )
    };
    for fixture in ["v1/analysis.partial", "v2/analysis.partial"] {
        for (depth, is_used) in [("14", true), ("2", false)] {
            fs::copy(data(fixture), &journal).unwrap();
            let notes = analyse(depth).stderr;
            assert_eq!(notes.contains("resuming with the"), is_used);
            assert_eq!(notes.contains("nothing in out.json.partial was reused"), !is_used);
            assert_eq!(fs::read_to_string(&out).unwrap().contains(r#""nodes":7,"#), is_used);
        }
    }
    fs::write(&journal, "my notes").unwrap();
    analyse("2").fails_with("out.json.partial");
    assert_eq!(fs::read_to_string(&journal).unwrap(), "my notes");
}

/// Each setting of `analyse`, with the values that it is changed between. An empty one leaves the flag out.
const SETTINGS: [(&str, &[&str]); 8] = [
    ("--nodes", &["300", "400"]),
    ("--depth", &["", "3"]),
    ("--multipv", &["", "2"]),
    ("--rules", &["", "bare-king", "fairy-stockfish"]),
    ("--hash", &["", "2"]),
    ("--network", &["", "handwritten", "net"]),
    ("--tables", &["", "tables"]),
    ("--threads", &["", "2"]),
];

#[test]
fn no_answer_is_reused_after_a_setting_or_a_file_that_it_names_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let built_in = data("../../crates/taishi-tablebase/built-in");
    let lay_files = |version: usize| {
        let table = ["KGvK.standard.table", "KSvK.standard.table"][version];
        let _ = fs::remove_dir_all(path("tables"));
        fs::create_dir(path("tables")).unwrap();
        fs::copy(built_in.join(table), path("tables").join(table)).unwrap();
        fs::copy(data(["v1/network.nnue", "v2/network.nnue"][version]), path("net")).unwrap();
    };
    let arguments = |choices: &[usize]| {
        let chosen =
            SETTINGS.iter().zip(choices).map(|((flag, values), &choice)| [*flag, values[choice]]);
        let flags = chosen.filter(|[_, value]| !value.is_empty()).flatten();
        ["analyse", "--out", "out.jsonl"].into_iter().chain(flags).collect::<Vec<_>>()
    };
    let journal = path("out.jsonl.partial");
    let mut rng = fastrand::Rng::with_seed(1);
    // After each setting in turn come a change of the network's file, one of the tables, and none at all.
    for change in (0..SETTINGS.len() + 3).cycle().take(22) {
        let mut choices = SETTINGS.map(|(_, values)| rng.usize(..values.len()));
        match change.checked_sub(SETTINGS.len()) {
            Some(0) => choices = [choices[0], 0, 0, choices[3], 0, 2, 0, 0],
            Some(1) => choices = [choices[0], 0, 0, choices[3], 0, 0, 1, 0],
            _ => {}
        }
        lay_files(0);
        // A journal that exists is written at once. Its one answer is then marked by a count of 7 nodes.
        fs::write(&journal, "").unwrap();
        let mut interrupted = Process::start(folder.path(), &arguments(&choices));
        interrupted.send("startpos moves 7g7f");
        wait_until(|| fs::read_to_string(&journal).unwrap().ends_with("]]]\n"));
        drop(interrupted);
        let kept = fs::read_to_string(&journal).unwrap();
        let (head, answer) = kept.split_once('[').unwrap();
        fs::write(&journal, format!("{head}[7,{}", answer.split_once(',').unwrap().1)).unwrap();

        let is_changed = change < SETTINGS.len() + 2;
        match SETTINGS.get(change) {
            Some((_, values)) => choices[change] = (choices[change] + 1) % values.len(),
            None => lay_files(usize::from(is_changed)),
        }
        run_in(folder.path(), &arguments(&choices), "startpos moves 7g7f").ok();
        let answers = json_lines(&fs::read_to_string(path("out.jsonl")).unwrap());
        assert_eq!(
            answers[0]["nodes"] != 7,
            is_changed,
            "change {change} to {:?}",
            arguments(&choices)
        );
    }
}

#[test]
fn every_ply_of_a_game_gets_the_answer_that_it_gets_alone() {
    let moves: Vec<_> =
        "7g7f 3c3d 2h3h 8b7b 3h2h 7b8b 2h3h 8b7b 3h2h 7b8b 2h3h 8b7b 3h2h 7b8b 2g2f"
            .split(' ')
            .collect();
    let until = |ply| format!("startpos moves {}\n", moves[..ply].join(" "));
    let analyse = |more: &[&str], input: String| {
        let answers =
            run(&[&["analyse", "--depth", "5", "--format", "jsonl"], more].concat(), input).ok();
        let essence = |it: &serde_json::Value| {
            ["sfen", "lines", "nodes", "result"].map(|field| it[field].clone())
        };
        json_lines(&answers).iter().map(essence).collect::<Vec<_>>()
    };
    let alone = analyse(&[], (0..=moves.len()).map(until).collect());
    assert_eq!(analyse(&["--every-ply", "--jobs", "3"], until(moves.len())), alone);
}
