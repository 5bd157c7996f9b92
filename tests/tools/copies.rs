//! A match says at once when it begins to repeat its games, and names the way out.

use std::fs;

use crate::matches::{quick, summary};
use crate::support::{run, run_in};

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

#[test]
fn an_sprt_takes_no_evidence_from_copies_and_stops_when_only_they_remain() {
    // The first opening fills twelve lines, and the match must not stop before it has come to the last.
    let openings = "startpos moves 7g7f\n".repeat(12) + "startpos moves 2g2f";
    for (mode, round_size) in [(&[][..], 2), (&["--no-swap"][..], 1)] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("few.txt"), &openings).unwrap();
        let test =
            ["--engine", "nodes=1500", "--sprt", "0,100", "--resign", "--openings", "few.txt"];
        let test = quick(&[&test[..], mode, &["--out", "m", "--games"]].concat());
        let one_lap = summary(folder, &[&test[..], &[&(13 * round_size).to_string()]].concat());

        let endless = [&test[..], &["1000"]].concat();
        let ran = run_in(folder, &endless, "");
        assert!(ran.stderr.contains("the SPRT stops without a verdict"), "{}", ran.stderr);
        assert!(ran.ok().contains("or count in the SPRT"));
        let stopped = summary(folder, &["report", "m"]);
        let rounds = stopped["total_games"].as_u64().unwrap() / round_size;
        assert!((23..30).contains(&rounds) && stopped["sprt"]["accepted"].is_null(), "{stopped}");
        assert_eq!(stopped["sprt"], one_lap["sprt"]);
        assert_eq!(summary(folder, &endless), stopped);
    }
}

#[test]
fn the_advice_fits_the_limits_and_the_folder() {
    let alike = progress(&["--games", "2"], "").concat();
    assert!(alike.contains("different limits") && !alike.contains("new folder"), "{alike}");

    // The limit on depth is never reached, so it changes no move.
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let unlike =
        progress(&["--engine", "nodes=150 depth=60", "--games", "2", "--out", out], "").concat();
    assert!(unlike.contains("limits differ") && !unlike.contains("different limits"), "{unlike}");
    assert!(unlike.ends_with("needs a new folder for --out"), "{unlike}");
}
