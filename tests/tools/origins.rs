//! The law: an answer says what its question's input said, in every format.

use std::fs;

use serde_json::{Value, json};

use crate::support::{data, json_lines, run, run_in};

const BOARD: &str = "4k4/9/4PG3/9/9/9/9/9/4K4";
const COMMANDS: [[&str; 3]; 2] = [["analyse", "--depth", "1"], ["mate", "--plies", "1"]];

fn answers(command: &[&str], more: &[&str], input: &str) -> Vec<Value> {
    json_lines(&run(&[command, more, &["--format", "jsonl"]].concat(), input).stdout)
}

fn column(answers: &[Value], field: &str) -> Value {
    answers.iter().map(|answer| answer[field].clone()).collect()
}

fn csv_column(text: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

#[test]
fn a_suites_answers_have_its_notes_and_operations() {
    let notes = [r#"bm 5c5b+; id "mate1";"#, r#"bm e8+; id "epd mate1";"#, "bm 9i9h id wrong"];
    for command in COMMANDS {
        let found = answers(&command, &["faults/suite.epd"], "");
        assert_eq!(column(&found, "note"), json!(notes));
        assert!(
            found.iter().all(|it| it["file"] == "faults/suite.epd" && it.get("game").is_none())
        );
        let table = run(&[&command[..], &["faults/suite.epd"]].concat(), "").ok();
        assert!(notes.iter().all(|note| table.contains(&format!("  # {note}\n"))), "{table}");
    }
}

#[test]
fn a_note_is_read_as_people_and_spreadsheets_write_it() {
    let (lines, notes): (Vec<_>, Vec<_>) = [
        (format!("{BOARD} b"), None),
        (format!("{BOARD} b #"), None),
        (format!("{BOARD} b # Rules: bare-king"), None),
        (format!("{BOARD} b # no. #1 # Rules: bare-king"), Some("no. #1")),
        (format!("{BOARD} b | 1 | 5c5b+"), Some("1 | 5c5b+")),
        (format!("{BOARD} b　＃　第１問"), Some("第１問")),
        (format!("{BOARD} w - - id \"#1\"; bm e8+#;"), Some("id \"#1\"; bm e8+#;")),
        (format!("{BOARD}\tw\t-\t-\tbm e8+"), Some("bm e8+")),
        (format!("{BOARD} w - - 0 1 bm e8+; id \"x\";"), Some("bm e8+; id \"x\";")),
        (format!("{BOARD} w 0 1 am Ge8"), Some("am Ge8")),
        (format!("sfen {BOARD} b - 1 bm 5c5b+;"), Some("bm 5c5b+;")),
        (format!("{BOARD} w - - own_opcode 1;"), Some("own_opcode 1;")),
        (format!("\"{BOARD} w - - id \"\"a, b\"\";\",,"), Some("id \"a, b\";")),
    ]
    .into_iter()
    .unzip();
    let found = answers(&COMMANDS[0], &[], &lines.join("\n"));
    assert!(found.iter().all(|answer| answer["sfen"] == format!("{BOARD} b - 1")), "{found:?}");
    assert_eq!(column(&found, "note"), json!(notes));
    run(&COMMANDS[0], format!("{BOARD} w - - 0 1 move e7e8; a typo")).fails_with("'move'");
}

#[test]
fn any_note_comes_back_as_text_and_changes_no_answer() {
    let mut rng = fastrand::Rng::with_seed(1);
    let letters: Vec<_> = "ab1 =+-@\"';|#,１歩".chars().collect();
    let notes: Vec<_> = (0..200)
        .map(|_| (0..rng.usize(..8)).map(|_| letters[rng.usize(..letters.len())]).collect())
        .map(|start: String| format!("{start}z").trim().to_owned())
        .collect();
    let lines: Vec<_> = notes.iter().map(|note| format!("{BOARD} b # {note}")).collect();
    let input = lines.join("\n");
    for command in COMMANDS {
        let found = answers(&command, &[], &input);
        assert_eq!(column(&found, "note"), json!(notes));
        assert!(found.iter().all(|answer| answer["pv"] == found[0]["pv"]));
        let sheet = run(&[&command[..], &["--format", "csv"]].concat(), &input).ok();
        let as_text = |note: &String| {
            if note.starts_with(['=', '+', '-', '@']) { format!("'{note}") } else { note.clone() }
        };
        assert_eq!(csv_column(&sheet, "note"), notes.iter().map(as_text).collect::<Vec<_>>());
    }
}

#[test]
fn a_games_positions_have_its_number_its_moves_and_its_winner() {
    let repetition = ["2h3h 8b7b 3h2h 7b8b"; 3].join(" ");
    let input = format!(
        "startpos moves 7g7f\nstartpos moves 9a9b\n{BOARD} b - 1 moves 5c5b+\nstartpos moves {repetition}"
    );
    let found = answers(&COMMANDS[0], &["--ply", "0"], &input);
    assert_eq!(column(&found, "game"), json!([1, 2, 3, 4]));
    assert_eq!(column(&found, "played"), json!(["7g7f", null, "5c5b+", "2h3h"]));
    assert_eq!(column(&found, "winner"), json!([null, null, "black", "draw"]));

    // Each game is the one that `--game` gives for the same input, and its rows spell out its moves.
    let files = ["xboard-game.pgn", "faults/xboard-match.pgn", "study.kifu"];
    let every_ply = [&files[..], &["--every-ply"]].concat();
    let found = answers(&COMMANDS[0], &every_ply, "");
    let games: Vec<_> = found.chunk_by(|one, next| one["game"] == next["game"]).collect();
    assert!(games.len() > files.len());
    for rows in games {
        let number = rows[0]["game"].to_string();
        let moves: Vec<_> = rows.iter().filter_map(|row| row["played"].as_str()).collect();
        let game = run(&[&["convert", "--to", "usi", "--game", &number], &files[..]].concat(), "");
        assert_eq!(moves.len() + 1, rows.len());
        assert!(game.ok().contains(&format!("moves {}", moves.join(" "))));
    }
    let sheet = run(&[&COMMANDS[0][..], &every_ply, &["--format", "csv"]].concat(), "").ok();
    for field in ["file", "played", "winner"] {
        let cells: Vec<_> = found.iter().map(|row| row[field].as_str().unwrap_or("")).collect();
        assert_eq!(csv_column(&sheet, field), cells);
    }
}

#[test]
fn a_recorded_problem_has_the_first_move_of_its_solution() {
    let kif = run(&["convert", "--to", "kif"], format!("{BOARD} b - 1 moves 5c5b+")).ok();
    let found = &answers(&COMMANDS[1], &[], &kif)[0];
    assert_eq!((&found["played"], &found["winner"]), (&json!("5c5b+"), &json!("black")));
}

#[test]
fn a_table_names_each_of_several_files_and_a_solution_keeps_its_note() {
    let table = run(&["mate", "--plies", "1", "faults/suite.epd", "faults/mate-in-1.txt"], "").ok();
    let headings: Vec<_> = table.lines().filter(|line| line.ends_with(':')).collect();
    assert_eq!(headings, ["faults/suite.epd:", "faults/mate-in-1.txt:"]);

    let folder = tempfile::tempdir().unwrap();
    let suite = data("faults/suite.epd");
    run_in(folder.path(), &["mate", suite.to_str().unwrap(), "--out", "all.pgn"], "").ok();
    assert!(fs::read_to_string(folder.path().join("all.pgn")).unwrap().contains("epd mate1"));
}

#[test]
fn an_error_has_the_note_and_the_game_of_its_question() {
    let input =
        "startpos moves 7g7f # short\nstartpos moves 7g7e # illegal\n9/9/9/9/9 w - - id \"torn\";";
    for command in COMMANDS {
        let found = answers(&command, &[], input);
        assert_eq!(column(&found, "note"), json!(["short", "illegal", "id \"torn\";"]));
        assert_eq!(column(&found, "game"), json!([1, 2, 3]));
        let sheet = run(&[&command[..], &["--format", "csv"]].concat(), input).stdout;
        assert_eq!(csv_column(&sheet, "note"), ["short", "illegal", "id \"torn\";"]);
        assert_eq!(csv_column(&sheet, "game"), ["1", "2", "3"]);
    }
    let too_late = &answers(&COMMANDS[0], &["--ply", "5"], input)[0];
    assert!(too_late["error"].is_string() && too_late["ply"] == 5, "{too_late}");
    assert!(too_late["note"] == "short" && too_late["game"] == 1, "{too_late}");
}

#[test]
fn a_suites_moves_are_given_in_usi_however_they_are_written() {
    let (lines, moves): (Vec<_>, Vec<_>) = [
        (format!("{BOARD} w - - bm e8+ Ge8#;"), json!(["5c5b+", "4c5b"])),
        (format!("{BOARD} w - - id \"a; bm Kd1\"; bm e7e8+!;"), json!(["5c5b+"])),
        (format!("{BOARD} b # bm 5c5b+, 4c5b"), json!(["5c5b+", "4c5b"])),
        (format!("{BOARD} b # bm 9i9h"), json!([])),
        (format!("{BOARD} b # no bm here"), json!(null)),
        ("startpos moves 7g7f ; bm g6;".into(), json!(["3c3d"])),
    ]
    .into_iter()
    .unzip();
    let input = lines.join("\n");
    for command in COMMANDS {
        assert_eq!(column(&answers(&command, &[], &input), "bm"), json!(moves));
        assert_eq!(column(&answers(&command, &[], &input.replace("bm", "am")), "am"), json!(moves));
    }
}
