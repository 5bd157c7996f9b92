//! What front-ends and scripts written for other engines send.

use crate::support::{Process, data, field, script, starting_with};

fn sample(name: &str) -> String {
    std::fs::read_to_string(data("faults").join(name)).unwrap()
}

#[test]
fn a_crowded_board_gets_a_move_within_the_limit() {
    let lines = script(sample("crowded-board.usi"));
    assert!(field(&lines[lines.len() - 2], "nodes").parse::<u32>().unwrap() <= 256);
    assert_ne!(starting_with(&lines, "bestmove "), ["resign"]);
}

#[test]
fn the_last_score_is_a_finished_depths_or_a_bound() {
    let lines = script(sample("half-searched-mate.usi"));
    let [.., before, last, _best_move] = &lines[..] else { panic!("{lines:?}") };
    let depth_and_score = |line: &str| line.split(" nodes ").next().unwrap().to_owned();
    assert!(
        last.contains("lowerbound") || depth_and_score(last) == depth_and_score(before),
        "{before}\n{last}"
    );
}

#[test]
fn clocks_that_come_with_ponderhit_end_the_search() {
    let mut engine = Process::engine(&sample("ponderhit-clocks.usi"));
    assert!(engine.until("bestmove").iter().all(|line| !line.contains("error")));
}

#[test]
fn go_mate_solves_a_problem_with_no_attacking_king() {
    let lines =
        script(format!("position sfen {}go mate 9000", sample("mate-no-attacking-king.sfen")));
    let [_checkmate, mv] = lines[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{lines:?}") };
    let destination = &mv[2..4];
    assert_eq!(destination, "5b");
}

#[test]
fn eval_uses_the_network_that_was_loaded_though_its_file_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(data("v1/network.nnue"), folder.path().join("a.nnue")).unwrap();
    let mut engine = Process::start(folder.path(), &[]);
    let before = engine.ask("setoption name EvalFile value a.nnue\neval", "info");
    std::fs::remove_file(folder.path().join("a.nnue")).unwrap();
    assert_eq!(engine.ask("eval", "info"), before);
}

#[test]
fn both_dialects_list_what_fairy_stockfishs_tools_set() {
    assert!(
        script("usi")
            .contains(&"option name USI_Variant type combo default shoshogi var shoshogi".into())
    );
    let greeting = script("uci").join("\n");
    for option in
        ["Skill Level type spin default 20 min -20", "UCI_LimitStrength", "UCI_Elo", "Use NNUE"]
    {
        assert!(greeting.contains(&format!("option name {option}")), "{option}");
    }
}

#[test]
fn zeros_fractions_and_unknown_words_in_go_are_read_as_fairy_stockfish_reads_them() {
    let lines = script(
        "uci\ngo depth 0 nodes 3000\ngo nodes 0 frob depth 3\ngo wtime 9000.5 btime 9e3 movetime 1.5",
    );
    assert!(starting_with(&lines, "info string error").is_empty());
    assert_eq!(starting_with(&lines, "info string note: "), ["go: skipped 'frob'"]);
    let final_infos: Vec<_> = lines
        .windows(2)
        .filter(|pair| pair[1].starts_with("bestmove"))
        .map(|pair| &pair[0])
        .collect();
    assert_eq!(final_infos.len(), 3);
    assert_eq!(field(final_infos[0], "nodes"), "3000");
    assert_eq!(field(final_infos[1], "depth"), "3");
}

#[test]
fn usi_says_nothing_that_is_not_ascii() {
    let lines = script(format!(
        "usi\nhelp\nd\nposition startpos moves P*5e\n{}\nsetoption name 象",
        "é".repeat(99)
    ));
    assert!(lines.concat().is_ascii() && starting_with(&lines, "info string error").len() == 3);
}

#[test]
fn xboard_takes_the_variant_sho_and_new_ends_a_limit_on_nodes() {
    let lines = script("xboard\nnew\nvariant sho\nlevel 40 25+5 0");
    assert!(lines[0].starts_with("setup") && starting_with(&lines, "Error").is_empty());
    let lines = script(sample("xboard-nps-after-new.txt").replace("st 1", "st 9999\nsd 11"));
    assert!(lines[lines.len() - 2].starts_with("11 "), "{lines:?}");
}

#[test]
fn a_tables_mate_does_not_run_into_a_repetition() {
    let lines = script(std::fs::read(data("faults/table-near-repetition.usi")).unwrap());
    assert!(
        lines[0].contains("score mate 21") && lines[1].starts_with("bestmove 4b5b"),
        "{lines:?}"
    );
}

#[test]
fn go_mate_keeps_to_the_clock_and_to_searchmoves() {
    // Without its clock, this search would go on to depth 44.
    let lines = script(sample("go-mate-clock.uci"));
    assert!(field(&lines[lines.len() - 2], "depth").parse::<u32>().unwrap() < 30);
    assert!(script(sample("go-mate-searchmoves.usi"))[0].starts_with("checkmate 4d5c "));
    let no_check = sample("go-mate-searchmoves.usi").replace("4d5c", "8g8f");
    assert_eq!(script(no_check), ["checkmate nomate"]);
}
