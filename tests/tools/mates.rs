//! Long wins, cooks, and solutions as records.

use serde_json::{Value, json};
use taishi_core::{Game, Position, Rules};
use taishi_record::{Ply, Reader};

use crate::support::{FROZEN_NETWORK, json_lines, run, run_in, script, starting_with};

const SHORT: &str = "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b";
/// It is won in 23 plies or fewer, and only by quiet moves.
const LONG: &str = "9/9/9/1sk1p4/4+b4/4+r4/+R6+p1/2K1+l4/2S6 w - 1";
/// It is won in 11 plies, which is more than exhaustive search soon reaches.
const MIDDLING: &str = "l8/9/p8/P2kp4/+BK1+n5/3+b4P/1P+n6/L8/9 w";

fn solve(position: &str, more: &[&str]) -> Value {
    json_lines(
        &run(
            &[&["mate", "--format", "json", "--network", FROZEN_NETWORK], more].concat(),
            position,
        )
        .ok(),
    )
    .remove(0)
}

#[test]
fn a_long_win_is_proved_with_no_limit_given_and_is_not_called_the_shortest() {
    let answer = solve(LONG, &[]);
    let line: Vec<_> =
        answer["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    let game: Game = format!("{LONG} moves {}", line.join(" ")).parse().unwrap();
    assert_eq!(game.outcome().unwrap().winner, Some(game.start().side_to_move()));
    assert!(
        answer["result"] == "win"
            && answer["plies"] == line.len()
            && answer["alternatives"].is_null(),
        "{answer}"
    );
    assert!(answer["searched_plies"].as_u64() < answer["plies"].as_u64());
}

#[test]
fn uci_finds_a_long_mate_by_the_prover() {
    let lines = script(format!(
        "uci\nsetoption name EvalFile value {FROZEN_NETWORK}\nposition fen {}\ngo mate 20 depth 1",
        LONG.parse::<Position>().unwrap().to_fen()
    ));
    assert!(starting_with(&lines, "info depth")[0].contains("score mate"), "{lines:?}");
}

#[test]
fn the_cooks_are_the_other_first_moves_that_win_in_time() {
    let answer = solve(SHORT, &["--cooks", "--plies", "5"]);
    let game: Game = SHORT.parse().unwrap();
    let others: Vec<_> = game
        .legal_moves()
        .iter()
        .map(ToString::to_string)
        .filter(|mv| *mv != answer["pv"][0])
        .collect();
    let after =
        others.iter().map(|mv| format!("{SHORT} moves {mv}\n")).collect::<Vec<_>>().concat();
    let replies = json_lines(&run(&["mate", "--plies", "4", "--format", "json"], after).ok());
    let lost = others.iter().zip(replies).filter(|(_, reply)| reply["result"] == "mated");
    let mut cooks: Vec<_> = lost
        .map(|(mv, reply)| json!({"move": mv, "plies": reply["plies"].as_u64().unwrap() + 1}))
        .collect();
    cooks.sort_by_key(|cook| cook["plies"].as_u64());
    assert!(cooks.len() > 5 && cooks.len() < others.len());
    assert_eq!((&answer["cooks"], &answer["cooks_searched_plies"]), (&json!(cooks), &json!(5)));
    assert_eq!(solve(SHORT, &["--cooks"])["cooks_searched_plies"], 7);
    assert!(solve(SHORT, &[]).get("cooks").is_none());
}

/// Checks that each line mates, and that at each defence every legal move is accounted for. It counts the lines.
fn check_solution(mut game: Game, line: &[Ply], is_attack: bool) -> usize {
    let mut lines = 1;
    for (index, ply) in line.iter().enumerate() {
        let is_defence = (index % 2 == 1) == is_attack;
        if is_defence && index > 0 && !ply.comment.contains("left out") {
            let firsts = || ply.variations.iter().map(|line| &line[0]).chain([ply]);
            let is_named = |mv| {
                firsts().any(|first| {
                    first.mv == mv
                        || first.comment.split([' ', '.']).any(|word| word == mv.to_string())
                })
            };
            assert!(game.legal_moves().into_iter().all(is_named), "{game}");
        }
        lines += ply
            .variations
            .iter()
            .map(|other| check_solution(game.clone(), other, false))
            .sum::<usize>();
        game.play(ply.mv).unwrap();
    }
    assert_eq!(game.outcome().unwrap().winner, Some(game.start().side_to_move()), "{game}");
    lines
}

#[test]
fn a_solution_is_written_with_every_defence_in_each_format() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["x.kifu", "x.kif", "x.pgn", "x.pgn"] {
        run_in(
            folder.path(),
            &["mate", MIDDLING, "--nodes", "2000000", "--network", FROZEN_NETWORK, "--out", name],
            "",
        )
        .ok();
        let file = std::fs::File::open(folder.path().join(name)).unwrap();
        let record = Reader::new(file).records().next().unwrap().unwrap();
        let lines = check_solution(Game::new(record.start, Rules::Standard), &record.plies, true);
        assert!((5..100).contains(&lines) && record.ending.is_some(), "{lines}");
    }
}

#[test]
fn a_fourth_repetition_of_the_defenders_checks_is_a_win_in_one() {
    let answer =
        &json_lines(&run(&["mate", "faults/perpetual.txt", "--format", "json"], "").ok())[0];
    assert_eq!((&answer["result"], &answer["pv"]), (&json!("mate"), &json!(["9h9i"])));
}

#[test]
fn a_side_with_no_royal_does_not_win_by_baring() {
    let arguments = ["--rules", "bare-king", "--plies", "7", "--format", "json"];
    let printed = run(&[&["mate", "faults/no-pieces-wins.txt"], &arguments[..]].concat(), "").ok();
    let results: Vec<_> = json_lines(&printed).iter().map(|it| it["result"].clone()).collect();
    assert_eq!(results, ["nomate", "nomate"]);
}

#[test]
fn a_win_by_stalemate_in_one_ply_is_announced_at_every_depth() {
    for depth in ["1", "2", "3", "8"] {
        let arguments = ["analyse", "faults/mate-in-1.txt", "--depth", depth, "--format", "json"];
        let answer = &json_lines(&run(&arguments, "").ok())[0];
        assert_eq!((&answer["bestmove"], &answer["score"]), (&json!("4d8d"), &json!({"mate": 1})));
    }
}

#[test]
fn the_ending_of_the_output_chooses_the_format_unless_a_flag_does() {
    let folder = tempfile::tempdir().unwrap();
    let written = |arguments: &[&str], name| {
        run_in(folder.path(), &[arguments, &["--depth", "3", "--out", name]].concat(), SHORT).ok();
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    };
    for command in ["analyse", "mate"] {
        assert_eq!(json_lines(&written(&[command], "a.jsonl"))[0]["line"], 1);
        assert!(written(&[command], "a.CSV").starts_with("line,sfen,"));
        assert_eq!(written(&[command, "--format", "table"], "b.csv"), written(&[command], "b.txt"));
    }
    let rows =
        run(&["mate", "--checks-only", "--cooks", "--format", "csv"], format!("{SHORT}\nbad"));
    let rows: Vec<_> =
        csv::Reader::from_reader(rows.stdout.as_bytes()).into_records().flatten().collect();
    assert_eq!([&rows[0][2], &rows[0][3], &rows[0][5], &rows[1][0]], ["mate", "3", "4d5c", "2"]);
    assert!(rows[0][8].starts_with("4d5c:3") && !rows[1][10].is_empty());
}

#[test]
fn the_record_of_a_win_by_perpetual_check_reads_back_as_that_win() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["solution.kifu", "solution.pgn"] {
        let path = folder.path().join(name);
        let path = path.to_str().unwrap();
        run(&["mate", "faults/perpetual.txt", "--out", path], "").ok();
        let end = &json_lines(&run(&["analyse", path, "--format", "json"], "").ok())[0]["result"];
        assert_eq!(*end, serde_json::json!({ "winner": "black", "reason": "perpetual check" }));
    }
}

#[test]
fn an_answer_says_whose_win_was_sought_where_that_is_not_the_movers() {
    let answer = run(&["mate", "e8/9/9/k8/9/9/9/9/9 w"], "").ok();
    assert!(answer.contains("no mate by Black, the side with no royal,"), "{answer}");
}
