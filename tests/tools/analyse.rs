use serde_json::json;
use taishi_core::{Game, Rules};

use crate::support::{MATES, PERFT, Process, cases, data, json_lines, run};

const JSON: [&str; 5] = ["analyse", "--depth", "5", "--format", "jsonl"];

#[test]
fn every_way_to_write_a_position_gives_the_same_answer() {
    let board = "lnsgkgsnl/1r2e2b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B2E2R1/LNSGKGSNL";
    let input = format!(
        "My openings\n\n# note\nposition startpos moves 7g7f\nstartpos moves c3c4\n{board} w - 2\nsfen {board} w - 2 # why\n{board} b - - 0 1\r\nposition fen {board} b 0 1\nｓｔａｒｔｐｏｓ　moves ７g７f"
    );
    let utf16: Vec<u8> =
        format!("\u{feff}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let answers = json_lines(&run(&JSON, &input).ok());
    assert_eq!(json_lines(&run(&JSON, utf16).ok()), answers);
    assert_eq!(answers.len(), 7);
    for (answer, line) in answers.iter().zip(4..) {
        let mut expected = answers[0].clone();
        expected["line"] = json!(line);
        expected["note"] = json!((line == 7).then_some("why"));
        // The lines that give moves are games.
        let is_game = matches!(line, 4 | 5 | 10);
        let fields = expected.as_object_mut().unwrap();
        fields.retain(|name, _| is_game || !["game", "played", "winner"].contains(&name.as_str()));
        if is_game {
            expected["game"] = json!(line - 3);
        }
        assert_eq!(*answer, expected);
    }
    assert_eq!(
        (&answers[0]["sfen"], &answers[0]["depth"]),
        (&json!(format!("{board} w - 2")), &json!(5))
    );
    assert_eq!(answers[0]["bestmove"], answers[0]["pv"][0]);
}

#[test]
fn answers_depend_neither_on_jobs_nor_on_other_lines() {
    let analyse = |jobs, input: String| {
        let output = run(
            &["analyze", "--nodes", "3000", "--multipv", "2", "--format", "csv", "--jobs", jobs],
            input,
        )
        .ok();
        output
            .lines()
            .skip(1)
            .map(|row| row.split_once(',').unwrap().1.to_owned())
            .collect::<Vec<_>>()
    };
    let sfens: Vec<_> = cases(PERFT).into_iter().map(|case| case[0].clone()).collect();
    let all = analyse("1", sfens.join("\n"));
    assert_eq!(analyse("3", sfens.join("\n")), all);
    assert!(all.ends_with(&analyse("2", sfens[100..].join("\n"))));
}

#[test]
fn a_bad_line_gives_a_record_and_the_rest_go_on() {
    let input = "startpos\n=cmd|' /C calc'!A0\n4k4/4G4/4P4/9/9/9/9/9/4K4 w";
    let answers = json_lines(&run(&JSON, input).fails_with("standard input, line 2: "));
    assert!(answers[1]["line"] == 2 && answers[1]["error"].is_string());
    assert_eq!(
        (&answers[2]["score"], &answers[2]["result"]["reason"]),
        (&json!({ "mate": 0 }), &json!("checkmate"))
    );
    let csv = run(
        &["analyse", "--depth", "1", "--format", "csv"],
        format!("{input}\n+P3k4/9/9/9/9/9/9/9/4K4 b"),
    )
    .stdout;
    assert!(
        csv.lines().count() == 5
            && ![",=", ",\"=", ",+", ",\"+"].iter().any(|formula| csv.contains(formula)),
        "{csv}"
    );
    run(&["analyse"], "nonsense").fails_with("line 1");
    run(&["analyse", "missing.txt"], "").fails_with("cannot read missing.txt");
}

#[test]
fn answers_stream_out_before_the_input_ends() {
    let mut analyser = Process::start(&data(""), &JSON);
    analyser.ask("startpos", "{\"line\":1,");
    analyser.ask("startpos moves 7g7f", "{\"line\":2,");
}

#[test]
fn mate_proves_the_whole_suite_with_every_first_move() {
    let solve = |more: &[&str]| {
        json_lines(
            &run(&[&["mate", MATES, "--format", "jsonl", "--plies", "7"], more].concat(), "").ok(),
        )
    };
    let quiet = solve(&[]);
    let by_checks = solve(&["--checks-only"]);
    let cases = cases(MATES);
    assert_eq!((quiet.len(), by_checks.len()), (cases.len(), cases.len()));
    for ((case, quiet), by_checks) in cases.iter().zip(quiet).zip(by_checks) {
        assert_eq!(quiet["plies"].to_string(), case[1], "{}", case[0]);
        assert_eq!(by_checks["plies"].to_string().replace("null", "none"), case[3], "{}", case[0]);
        let list = |key: &str| {
            quiet[key].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect::<Vec<_>>()
        };
        let mut found = [&list("pv")[..1], &list("alternatives")].concat();
        let mut expected = case[2].split(' ').collect::<Vec<_>>();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{}", case[0]);
        let game =
            Game::from_usi(&format!("{} moves {}", case[0], list("pv").join(" ")), Rules::Standard)
                .unwrap();
        assert_eq!(game.outcome().unwrap().winner, Some(game.start().side_to_move()));
    }
    assert_eq!(
        run(&["mate", "startpos", "--plies", "3"], "").ok().trim(),
        "1  no mate within 3 plies"
    );
    assert!(run(&["mate", "startpos", "--movetime", "1"], "").ok().contains("out of time"));
}

#[test]
fn a_problem_with_no_attacking_king_is_a_game_not_yet_over() {
    let file = "faults/problem-without-king.sfen";
    let answer = json_lines(&run(&["analyse", file, "--format", "jsonl"], "").ok()).remove(0);
    assert!(answer["score"]["mate"] == 1 && answer["result"].is_null(), "{answer}");
    assert!(run(&["diagram", file], "").ok().contains("Black to move"));
    assert!(run(&["convert", file, "--to", "pgn"], "").ok().contains("[Result \"*\"]"));
    let solved = run(&["convert", "--to", "pgn"], "4k4/9/4PG3/9/9/9/9/9/9 b - 1 moves 4c5b");
    assert!(solved.ok().contains("[Result \"1-0\"]"));
}

#[test]
fn mate_takes_a_defender_to_move_and_refuses_one_that_is_in_check_already() {
    let file = "faults/mate-defender-first.sfen";
    assert!(run(&["mate", file], "").ok().contains("the side to move is mated in 2 plies"));
    let answer = json_lines(&run(&["mate", file, "--format", "json"], "").ok()).remove(0);
    assert!(answer["result"] == "mated" && answer["plies"] == 2, "{answer}");
    assert!(run(&["mate", "8k/9/7G1/9/9/9/9/9/R8 w"], "").ok().contains("is mated in"));
    run(&["mate", "4k4/9/9/9/4R4/9/9/9/9 b"], "").fails_with("White is in check already");
}

#[test]
fn an_analyst_can_choose_the_plies_and_the_moves_and_see_the_threat() {
    let game = "startpos moves 7g7f 3c3d 2g2f";
    let ask = |more: &[&str]| run(&[&JSON[..], more].concat(), game);
    let every = json_lines(&ask(&["--every-ply"]).ok());
    assert!(every.iter().map(|answer| answer["ply"].as_u64().unwrap()).eq(0..4));
    assert_eq!(json_lines(&ask(&["--ply", "2"]).ok()), every[2..3]);
    assert!(ask(&["--threads", "2"]).ok().contains(r#""depth":5"#));
    ask(&["--ply", "4"]).fails_with("past the end of the game, which has 3 moves");

    let chosen =
        json_lines(&ask(&["--multipv", "5", "--searchmoves", "9c9d,1c1d", "2b4d"]).ok()).remove(0);
    let mut firsts: Vec<_> = chosen["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["pv"][0].as_str().unwrap())
        .collect();
    firsts.sort_unstable();
    assert_eq!(firsts, ["1c1d", "2b4d", "9c9d"]);
    ask(&["--searchmoves", "9c9d 9g9f"]).fails_with("9g9f is illegal");

    let threat = |position| {
        json_lines(&run(&[&JSON[..], &["--threat"]].concat(), position).ok())[0]["threat"].clone()
    };
    let mating = threat("4k4/9/4PG3/9/p8/9/9/9/4K4 w");
    assert!(
        mating["score"] == json!({"mate": 1}) && mating["pv"].as_array().unwrap().len() == 1,
        "{mating}"
    );
    assert!(threat("4k4/9/9/9/p3R4/9/9/9/4K4 w").is_null());
    let csv = run(
        &["analyse", "--depth", "3", "--format", "csv", "--threat", "--ply", "1"],
        format!("{game}\nstartpos"),
    );
    assert!(
        csv.stdout.lines().map(|row| row.matches(',').count()).eq([21, 21, 22]),
        "{}",
        csv.stdout
    );
}
