//! `taishi openings`.

use std::collections::HashSet;

use crate::support::{json_lines, run, run_in};

fn openings(more: &[&str]) -> String {
    run(&[&["openings", "--count", "12", "--nodes", "600"], more].concat(), "").ok()
}

#[test]
fn openings_are_seeded_distinct_and_within_their_scores() {
    let even = openings(&["--seed", "3", "--jobs", "1"]);
    assert_eq!(even, openings(&["--seed", "3", "--jobs", "2"]));
    assert_ne!(even, openings(&["--seed", "4"]));
    let for_white = openings(&["--min-score", "-250", "--max-score", "-100"]);
    for (lines, scores) in
        [(even, -40..=40), (openings(&["--leaning"]), 70..=130), (for_white, -250..=-100)]
    {
        let answers =
            json_lines(&run(&["analyse", "--nodes", "600", "--format", "json"], lines).ok());
        assert_eq!(answers.iter().map(|answer| &answer["sfen"]).collect::<HashSet<_>>().len(), 12);
        assert!(
            answers.iter().all(|answer| scores.contains(&answer["score"]["cp"].as_i64().unwrap()))
        );
    }
}

#[test]
fn a_match_reads_them_and_too_few_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |count| ["openings", "--count", count, "--plies", "1", "--nodes", "50", "--out", "few.txt"];
    run_in(folder.path(), &write("27"), "").fails_with("found only");
    assert!(!folder.path().join("few.txt").exists());
    run_in(folder.path(), &write("2"), "").ok();
    let play = [
        "match",
        "--openings",
        "few.txt",
        "--each",
        "nodes=50",
        "--games",
        "4",
        "--max-plies",
        "10",
    ];
    assert!(run_in(folder.path(), &play, "").ok().contains("4 of 4 games"));
    run(&["openings", "--min-score", "100"], "").fails_with("no score is from 100 to 40");
}

#[test]
fn openings_and_self_play_start_from_given_positions() {
    let folder = tempfile::tempdir().unwrap();
    let ending = "2sgk4/9/ppp6/9/9/9/6PPP/9/4KGS2 b - 1";
    let is_a_handicap =
        |line: &str| line.contains("lnsgkgsnl/1r2e4/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w");
    let found = openings(&["--starts", "bishop", ending]);
    run_in(
        folder.path(),
        &[
            "selfplay", "--out", "g.bin", "--games", "8", "--nodes", "50", "--starts", "bishop",
            ending,
        ],
        "",
    )
    .ok();
    for text in [
        run(&["convert", "--to", "usi"], found).ok(),
        run_in(folder.path(), &["convert", "g.bin", "--to", "usi"], "").ok(),
    ] {
        assert!(text.lines().any(is_a_handicap) && text.contains(ending), "{text}");
        assert!(
            text.lines()
                .all(|line| line.contains(" moves ")
                    && (is_a_handicap(line) || line.contains(ending)))
        );
    }
    run(&["openings", "--starts", "4k4/4G4/4P4/9/9/9/9/9/4K4 w"], "").fails_with("decided already");
}
