//! A long `analyse` or `review` that is interrupted.

use std::fs;

use crate::support::{Process, data, run_in, wait_until};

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
        assert!(run_in(folder.path(), &to_file, "").stderr.contains("carrying on with the"));
        let whole = fs::read_to_string(&out).unwrap();
        assert_eq!((&whole, journal.exists()), (&run_in(folder.path(), &command, "").ok(), false));
        fs::write(&journal, kept.replace(",[[", ",[[-1").replace("-1-", "-1")).unwrap();
        run_in(folder.path(), &to_file, "").ok();
        assert_ne!(fs::read_to_string(&out).unwrap(), whole);
    }
}

#[test]
fn a_journal_of_version_1_is_used_unless_the_limits_differ_and_no_other_file_is_touched() {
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
    for (depth, is_used) in [("14", true), ("2", false)] {
        fs::copy(data("v1/analysis.partial"), &journal).unwrap();
        analyse(depth).ok();
        assert_eq!(fs::read_to_string(&out).unwrap().contains(r#""nodes":7,"#), is_used);
    }
    fs::write(&journal, "my notes").unwrap();
    analyse("2").fails_with("out.json.partial");
    assert_eq!(fs::read_to_string(&journal).unwrap(), "my notes");
}
