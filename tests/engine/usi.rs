//! USI: its options, clocks and pondering, and the order of its answers.

use taishi_core::{Game, Rules};

use crate::support::{Process, command, data, field, run, script, starting_with, wait_until};

const MATE_IN_ONE: &str = "position sfen 4k4/9/4PG3/9/9/9/9/9/4K4 b - 1";

#[test]
fn the_greeting_lists_the_options_and_each_takes_its_default_in_any_case() {
    let greeting = script("usi");
    let options = starting_with(&greeting, "option name ");
    for name in
        ["USI_Hash", "USI_Ponder", "Threads", "MultiPV", "Rules", "MaxPlies", "MoveOverhead"]
    {
        let option = options.iter().find(|option| option.starts_with(name)).unwrap();
        let command = format!(
            "setoption name {} value {}\nisready",
            name.to_lowercase(),
            field(option, "default")
        );
        assert_eq!(script(command), ["readyok"]);
    }
    assert_eq!(greeting.last().unwrap(), "usiok");
}

#[test]
#[cfg(target_os = "linux")]
fn a_new_game_claims_the_hash_memory_so_that_its_first_move_does_not_stall() {
    for (commands, answer) in [("usinewgame\nisready", "readyok"), ("xboard\nnew\nping 1", "pong")]
    {
        let mut engine = Process::engine(commands);
        engine.until(answer);
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", engine.child.id())).unwrap();
        let resident = status.split_whitespace().skip_while(|&word| word != "VmRSS:").nth(1);
        let kilobytes: u32 = resident.unwrap().parse().unwrap();
        assert!(kilobytes >= 64 * 1024, "{commands}");
    }
}

#[test]
fn whole_games_are_played_under_each_kind_of_clock() {
    for (clock, rules, threads) in [
        ("btime 150 wtime 150", Rules::Standard, 1),
        ("btime 0 wtime -5 binc 30 winc 30", Rules::BareKing, 2),
        ("btime 0 wtime 0 byoyomi 28", Rules::FairyStockfish, 1),
        ("btime 60 wtime 60 movestogo 20", Rules::Standard, 2),
    ] {
        let mut engine = Process::engine(&format!(
            "setoption name Rules value {rules}\nsetoption name Threads value {threads}"
        ));
        let mut game = Game::default();
        game.set_rules(rules);
        game.set_max_plies(300);
        while game.outcome().is_none() {
            let answer = engine.ask(&format!("position {game}\ngo {clock}"), "bestmove");
            game.play(field(&answer, "bestmove").parse().unwrap()).unwrap();
        }
    }
}

#[test]
fn a_piped_script_runs_in_order_and_repeatably() {
    let commands = format!(
        "position startpos\ngo depth 9\n{MATE_IN_ONE}\ngo depth 3\nposition startpos moves 7g7f\ngo nodes 5000"
    );
    let run_without_times = || -> Vec<String> {
        let without_times = |line: &String| line.split(" nps ").next().unwrap().to_owned();
        script(&commands).iter().map(without_times).collect()
    };
    let lines = run_without_times();
    assert_eq!(starting_with(&lines, "bestmove ").len(), 3);
    assert!(starting_with(&lines, "info depth 3").iter().any(|line| line.contains("score mate 1")));
    assert_eq!(
        starting_with(&lines, "info depth 9 ").first().map(|line| field(line, "multipv")),
        Some("1")
    );
    assert_eq!(field(&lines[lines.len() - 2], "nodes"), "5000");
    assert_eq!(lines, run_without_times());
}

#[test]
fn searches_without_a_limit_end_with_the_input_and_all_end_with_quit() {
    for commands in [
        "go infinite",
        "go",
        "go ponder btime 9000000 wtime 9000000",
        "go depth 99\nquit",
        "go movetime 9000000\nstop",
    ] {
        assert_eq!(starting_with(&script(commands), "bestmove").len(), 1, "{commands}");
    }
    assert_eq!(script("go perft 15\nquit"), ["info string perft was stopped"]);
    assert_eq!(script("go perft 3\nquit").last().unwrap(), "Nodes searched: 17368");
}

#[test]
fn pondering_and_infinite_hold_the_answer_even_after_the_search_has_ended() {
    for (go, release) in
        [("ponder depth 2", "ponderhit"), ("ponder depth 2", "stop"), ("infinite", "stop")]
    {
        let mut engine = Process::engine(&format!("{MATE_IN_ONE}\ngo {go}"));
        engine.until(if go == "infinite" { "info depth 100" } else { "info depth 2" });
        for _ in 0..20 {
            engine.send("isready");
            assert_eq!(engine.until("readyok"), ["readyok"]);
        }
        engine.ask(release, "bestmove");
    }
}

#[test]
fn the_clock_starts_only_at_ponderhit() {
    let mut engine = Process::engine("go ponder btime 1 wtime 1");
    assert!(starting_with(&engine.until("info depth 12"), "bestmove").is_empty());
    assert!(engine.ask("ponderhit", "bestmove").contains(" ponder "));
}

#[test]
fn every_go_gets_one_answer_however_stop_races_with_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut engine = Process::engine("setoption name Threads value 3\nstop");
    for _ in 0..400 {
        engine.send(
            ["go infinite", "go depth 1", "go ponder byoyomi 1", "go movetime 1"][rng.usize(..4)],
        );
        std::thread::sleep(std::time::Duration::from_micros(rng.u64(..1500)));
        engine.send("stop\nstop\nisready");
        let lines = engine.until("readyok");
        let [answer] = starting_with(&lines, "bestmove ")[..] else { panic!("{lines:?}") };
        Game::default().play(answer[..4].parse().unwrap()).unwrap();
    }
}

#[test]
fn multipv_gives_distinct_lines_best_first_among_the_searchmoves() {
    let lines = script("setoption name MultiPV value 5\ngo searchmoves 7g7f 2g2f 9i9h depth 6");
    let last = starting_with(&lines, "info depth 6 ");
    let mut moves: Vec<_> = last.iter().map(|line| field(line, "pv")).collect();
    moves.sort_unstable();
    assert_eq!(moves, ["2g2f", "7g7f", "9i9h"]);
    let scores = last.iter().map(|line| field(line, "cp").parse::<i32>().unwrap());
    assert!(scores.rev().is_sorted());
}

#[test]
fn go_mate_proves_refutes_or_times_out() {
    let answer =
        |sfen: &str, limit: &str| script(format!("position sfen {sfen}\ngo mate {limit}")).concat();
    assert_eq!(
        answer("6k2/9/3G+P1+E2/1+L6+l/2+P+PS4/4K4/1P7/9/9 b", "60000").split(' ').count(),
        1 + 5
    );
    // The rook can check for ever, so only exhaustion can show this.
    assert_eq!(answer("4k4/9/9/9/9/9/9/9/R7K b", "60000"), "checkmate nomate");
    assert_eq!(
        script("position sfen 9/9/1gs3sg1/4k4/9/9/9/9/+R+B2K3+E b\ngo mate infinite\nstop").len(),
        1
    );
}

#[test]
fn a_person_can_draw_the_board_and_get_help() {
    let lines = script("position startpos moves 7g7f\nd\nhelp");
    assert!(lines.contains(&" |   |   | P |   |   |   |   |   |   |f".to_owned()));
    assert!(lines.iter().any(|line| line.starts_with("ponderhit")));
    assert!(run(&["perft", "3", "--threads", "2"], "").ok().ends_with("Nodes searched: 17368\n"));
    assert_eq!(run(&["perft", "3", "--plain"], "").ok(), run(&["perft", "3"], "").ok());
}

/// A change to this number is a change in play, and needs a match.
#[test]
fn bench_searches_a_known_number_of_nodes() {
    let output = run(&["bench"], "").ok();
    assert_eq!(output.lines().last().unwrap().split(' ').next(), Some("840581"));
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    use std::io::Write;
    let mut child = command(&data(""), &[]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(b"go infinite\n").unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn contempt_resignation_and_chances_follow_their_options() {
    let drawn = "setoption name MaxPlies value 1\nsetoption name Contempt value 40\nsetoption name ShowWDL value true\ngo depth 1";
    let info = &script(drawn)[0];
    assert_eq!(field(info, "cp"), "-40");
    let chances: Vec<u32> = info
        .split(" wdl ")
        .nth(1)
        .unwrap()
        .split(' ')
        .take(3)
        .map(|word| word.parse().unwrap())
        .collect();
    let [win, draw, loss] = chances[..] else { panic!("{info}") };
    assert_eq!(win + draw + loss, 1000);
    assert!(win < loss);
    let hopeless = "position sfen 4k4/9/p8/9/9/9/P8/9/RB2K2GG w\ngo depth 4";
    assert_ne!(script(hopeless).pop().unwrap(), "bestmove resign");
    assert_eq!(
        script(format!("setoption name ResignScore value 500\n{hopeless}")).pop().unwrap(),
        "bestmove resign"
    );
}

#[test]
fn go_mate_takes_a_clock_in_place_of_its_time() {
    let lines = script("position sfen 4k4/9/4PG3/9/9/9/9/9/4K4 b\ngo mate btime 90000 wtime 90000");
    assert_eq!(lines, ["checkmate 5c5b+"]);
}
