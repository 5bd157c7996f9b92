//! A match says at once when it begins to repeat its games, and names the way out.

use crate::support::run;

/// The lines of a match's progress that tell of a game or of a copy, in their order.
fn progress(more: &[&str], openings: &str) -> Vec<String> {
    let common = ["match", "--each", "nodes=150 option.USI_Hash=1", "--max-plies", "40", "--json"];
    let ran = run(&[&common[..], more].concat(), openings);
    assert!(ran.succeeded, "{}", ran.stderr);
    let lines = ran.stderr.lines().filter(|line| line.starts_with("Game") || line.contains("copy"));
    lines.map(String::from).collect()
}

#[test]
fn a_self_match_is_told_once_at_its_first_copy_and_the_way_out_works() {
    let lines = progress(&["--games", "6"], "");
    assert!(lines[2].starts_with("note: game 2 is a copy of game 1."), "{lines:?}");
    assert!(lines[2].contains("--no-swap") && lines.len() == 7, "{lines:?}");
    assert_eq!(progress(&["--games", "6", "--no-swap"], "").len(), 6);
}

#[test]
fn other_causes_of_copies_get_their_own_advice() {
    let too_few = ["--engine", "nodes=900", "--games", "4", "--openings", "-"];
    let lines = progress(&too_few, "startpos");
    assert!(lines[3].starts_with("note: game 3 is a copy of game 1."), "{lines:?}");
    assert!(lines[3].contains("--openings") && lines.len() == 5, "{lines:?}");

    let twins = ["--engine", "nodes=900", "--engine", "name=a", "--engine", "name=b"];
    let lines = progress(&[&twins[..], &["--tournament", "gauntlet", "--games", "2"]].concat(), "");
    assert!(lines[3].contains("leave one of them out") && lines.len() == 5, "{lines:?}");
}
