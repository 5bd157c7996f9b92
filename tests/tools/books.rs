//! `taishi book`, and the engine's use of a book.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use taishi_core::{Position, START_SFEN};
use taishi_record::book::Book;

use crate::support::{
    Process, data, field, json_lines, run, run_in, script, starting_with, wait_until,
};

fn show(folder: &Path, book: &str, position: &str) -> Vec<Value> {
    json_lines(&run_in(folder, &["book", "show", book, position, "--format", "json"], "").ok())
}

fn load(path: &Path) -> Book {
    let (book, faults) = Book::read(fs::File::open(path).unwrap()).unwrap();
    assert_eq!(faults, []);
    book
}

/// The moves that a hundred requests get.
fn choices(setup: &str) -> BTreeSet<String> {
    let lines = script(format!("{setup}\n{}", "go nodes 1\n".repeat(100)));
    starting_with(&lines, "bestmove ").iter().map(|line| line[..4].to_owned()).collect()
}

#[test]
fn a_book_is_built_from_games_and_shown() {
    let folder = tempfile::tempdir().unwrap();
    let games = "startpos moves 7g7f 3c3d 2g2f 8c8d\nstartpos moves 2g2f 3c3d 7g7f 8c8d\nstartpos moves 7g7f 8c8d";
    run_in(folder.path(), &["book", "build", "--out", "all.db"], games).ok();
    assert_eq!(
        show(folder.path(), "all.db", "startpos moves 2g2f 3c3d 7g7f"),
        [
            json!({ "move": "8c8d", "score": null, "depth": 0, "count": 2, "reply": null, "playable": true })
        ]
    );
    let common = run(&["book", "build", "--min-games", "2", "--plies", "3"], games).ok();
    assert_eq!(common, format!("#YANEURAOU-DB2016 1.00\nsfen {START_SFEN}\n7g7f 3c3d 0 0 2\n"));
    let table = run(&["book", "show", "book.db", "startpos", "moves", "7g7f"], "").ok();
    assert_eq!(
        table.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["*", "3c3d", "-30", "20", "3", "2g2f"]
    );
}

#[test]
fn deepening_keeps_counts_and_comments_and_backs_every_score_up() {
    let folder = tempfile::tempdir().unwrap();
    let played = run(&["book", "build"], "startpos moves 7g7f 8c8d 9g9f").ok();
    for (name, jobs) in [("one.db", "1"), ("two.db", "2")] {
        fs::write(folder.path().join(name), fs::read_to_string(data("book.db")).unwrap() + &played)
            .unwrap();
        let deepen =
            ["book", "deepen", name, "--positions", "60", "--nodes", "800", "--jobs", jobs];
        assert!(run_in(folder.path(), &deepen, "").ok().contains(": 60, of which 58 are new"));
        assert!(run_in(folder.path(), &deepen, "").ok().contains("0 are new"));
    }
    let [text, twin] =
        ["one.db", "two.db"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(
        text == twin
            && text.contains("#最初の局面\n")
            && text.contains(" 5\n#Opens the bishop's line.\n")
    );

    let book = load(&folder.path().join("one.db"));
    let mut backed_up = 0;
    for entry in book.entries() {
        let position: Position = entry.sfen().parse().unwrap();
        for known in entry.moves() {
            if let Some(best) = book
                .moves(&position.after_unchecked(known.mv))
                .first()
                .filter(|best| best.has_score())
            {
                assert_eq!(known.score, -best.score, "{position} {}", known.mv);
                backed_up += 1;
            }
        }
    }
    assert!(backed_up >= 59, "{backed_up}");
}

#[test]
fn deepening_carries_on_after_a_kill_and_stops_where_no_line_can_grow() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.db");
    let deepen = ["book", "deepen", "new.db", "--nodes", "500"];
    let running =
        Process::start(folder.path(), &[&deepen[..], &["--positions", "1000000"]].concat());
    wait_until(|| path.exists() && load(&path).len() > 5);
    drop(running);
    let kept = load(&path).len();
    let more = (kept + 5).to_string();
    let told = run_in(folder.path(), &[&deepen[..], &["--positions", &more]].concat(), "").ok();
    assert!(told.contains("5 are new") && load(&path).len() == kept + 5, "{told}");

    let ending = [
        "book",
        "deepen",
        "end.db",
        "--depth",
        "3",
        "--plies",
        "2",
        "--from",
        "8k/9/9/9/9/9/9/9/K8 b",
    ];
    assert!(
        run_in(folder.path(), &ending, "")
            .ok()
            .contains(": 4, of which 4 are new. No line can grow")
    );
}

#[test]
fn the_engine_plays_from_a_book_only_when_asked_and_within_the_margin() {
    let with_file = "setoption name BookFile value book.db";
    let own = format!("{with_file}\nsetoption name USI_OwnBook value true");
    assert_eq!(script(format!("{with_file}\ngo depth 5")).last(), script("go depth 5").last());
    assert_eq!(choices(&own), ["2g2f", "7g7f"].map(String::from).into());
    assert_eq!(
        choices(&format!("{own}\nsetoption name BookMargin value 0")),
        ["7g7f".to_owned()].into()
    );
    assert_eq!(choices(&format!("{own}\nsetoption name BookMargin value 70")).len(), 3);

    let nodes = |commands: &str| {
        let lines = script(format!("{own}\n{commands}"));
        field(starting_with(&lines, "info ").last().unwrap(), "nodes").parse::<u64>().unwrap()
    };
    assert_eq!(nodes("go depth 3"), 0);
    for searched in [
        "go depth 3 searchmoves 1g1f 7g7f",
        "position startpos moves 9g9f\ngo depth 3",
        "position startpos moves 2h3h 8b7b 3h2h 7b8b\ngo depth 3",
    ] {
        assert!(nodes(searched) > 0, "{searched}");
    }
    let uci = "uci\nsetoption name OwnBook value true\nsetoption name BookFile value book.db";
    assert_eq!(
        script(format!("{uci}\nposition startpos moves c3c4\ngo depth 9")).last().unwrap(),
        "bestmove g7g6 ponder h3h4"
    );
    let mut xboard =
        Process::engine("xboard\nprotover 2\noption OwnBook=1\noption BookFile=book.db\nnew");
    assert_eq!(xboard.ask("usermove c3c4", "move "), "move g7g6");
}

#[test]
fn a_bad_line_is_named_and_an_illegal_move_is_never_played() {
    let folder = tempfile::tempdir().unwrap();
    // Promoting the elephant answers this check under the standard rules, and not under Fairy-Stockfish's.
    let checked = "k3r4/9/9/8E/9/9/9/9/4K4 b - 1";
    let text = format!(
        "sfen {START_SFEN}\n2h2c none 900 9 9\n9g9f none 5 9 9\nsfen {checked}\n1d1c+ none 5 9 9\n"
    );
    let path = folder.path().join("bad.db");
    fs::write(&path, &text).unwrap();
    let own = format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {}",
        path.display()
    );
    assert!(script(&own)[0].contains("bad.db, line 2: 2h2c is illegal"));
    assert_eq!(choices(&own), ["9g9f".to_owned()].into());
    assert!(choices(&format!("{own}\nposition sfen {checked}")).contains("1d1c"));
    let strict =
        format!("{own}\nsetoption name Rules value fairy-stockfish\nposition sfen {checked}");
    assert!(choices(&strict).iter().all(|mv| mv.starts_with("5i")));

    assert!(
        run_in(folder.path(), &["book", "show", "bad.db"], "")
            .fails_with("line 2")
            .contains("9g9f")
    );
    run_in(folder.path(), &["book", "deepen", "bad.db"], "").fails_with("left as it was");
    assert_eq!(fs::read_to_string(path).unwrap(), text);
    assert!(script("setoption name BookFile value study.kifu")[0].contains("not an opening book"));
}

#[test]
fn a_move_with_no_score_or_no_game_is_not_played_beside_one_that_has_it() {
    let folder = tempfile::tempdir().unwrap();
    for moves in [
        "7g7f none -2 17 1\n1i1h none 0 0 1",
        "7g7f none 3 9 1\n1i1h none 3 9 0",
        "7g7f 1a1a 0 0 1\n1i1h none 0 0 0",
    ] {
        fs::write(folder.path().join("b.db"), format!("sfen {START_SFEN}\n{moves}")).unwrap();
        let mut shown = show(folder.path(), "b.db", "startpos");
        shown.retain(|known| known["playable"] == true);
        assert!(shown.len() == 1 && shown[0]["move"] == "7g7f", "{moves}");
    }
}

#[test]
fn a_book_keeps_its_preset_and_gives_no_mate_under_another() {
    let folder = tempfile::tempdir().unwrap();
    let ending = "4k4/9/9/9/p8/9/9/9/R3K4 b";
    let deepen = |more: &[&str]| {
        let arguments = ["book", "deepen", "b.db", "--depth", "4", "--from", ending, "--positions"];
        run_in(folder.path(), &[&arguments[..], more].concat(), "")
    };
    deepen(&["2", "--rules", "bare-king"]).ok();
    deepen(&["3", "--rules", "standard"]).fails_with("are for the preset bare-king");
    deepen(&["3"]).ok();
    assert_eq!(load(&folder.path().join("b.db")).rules, Some(taishi_core::Rules::BareKing));
    assert_eq!(show(folder.path(), "b.db", ending)[0]["score"], json!({ "mate": 2 }));
    assert!(
        show(folder.path(), "b.db", &format!("{ending} # Rules: standard"))[0]["score"].is_null()
    );
    let own = format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {}",
        folder.path().join("b.db").display()
    );
    let said = script(format!("{own}\nposition sfen {ending}\ngo depth 1"));
    assert!(!said.concat().contains("mate 2 "), "{said:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_book_is_shown_or_refused_under_any_cap_on_memory() {
    let folder = tempfile::tempdir().unwrap();
    let entry = format!("sfen {START_SFEN}\n#{}\n7g7f\n", "x".repeat(60_000));
    fs::write(folder.path().join("b.db"), entry.repeat(1_000)).unwrap();
    let capped = |work: &str| {
        let line = format!("ulimit -v 500000; {} book {work}", crate::support::TAISHI);
        std::process::Command::new("sh").args(["-c", &line]).current_dir(&folder).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&capped("show b.db").stdout).contains(" 1000 "));
    assert!(
        String::from_utf8_lossy(&capped("deepen b.db --jobs 1").stderr).contains("MB of memory")
    );
}
