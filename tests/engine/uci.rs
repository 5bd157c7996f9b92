//! Fairy-Stockfish's dialect of UCI, and its agreement with the other protocols.

use taishi_core::{Move, Position};

use crate::support::{PERFT, cases, field, script, starting_with};

#[test]
fn a_script_for_fairy_stockfish_works() {
    let lines = script(
        "uci\nsetoption name UCI_Variant value shoshogi\nsetoption name Hash value 8\nsetoption name Move Overhead value 5
        setoption name Skill Level value 20\nsetoption name UCI_ShowWDL value true\nsetoption name Ponder value false\nucinewgame
        position startpos moves c3c4\nd\nposition fen k3r4/9/9/E8/9/9/9/9/4K4 w 0 1\ngo perft 1
        position fen 4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 w - - 0 1\ngo mate 2",
    );
    assert!(starting_with(&lines, "info string error").is_empty());
    for expected in [
        "uciok",
        "info string variant shoshogi files 9 ranks 9 pocket 0 template shogi startpos lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w 0 1",
        "Fen: lnsgkgsnl/1r2e2b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B2E2R1/LNSGKGSNL b - - 0 1",
        "e1d1: 1",
        "Nodes searched: 4",
    ] {
        assert!(lines.contains(&expected.to_owned()), "{expected}");
    }
    assert!(lines[lines.len() - 2].contains("score mate 2 wdl 1000 0 0"));
    assert_eq!(
        script(
            "setoption name USI_MultiPV value 2\nsetoption name Move_Overhead value 9\ngo depth 1"
        )
        .len(),
        3
    );
}

#[test]
fn wtime_is_the_first_movers_clock_and_no_move_is_none() {
    // On the other clock this would take a day.
    assert!(script("uci\ngo wtime 1 btime 9000000000").pop().unwrap().starts_with("bestmove"));
    assert_eq!(
        script("uci\nposition fen 4k4/4G4/4P4/9/9/9/9/9/4K4 b - - 0 1\ngo depth 1").pop().unwrap(),
        "bestmove (none)"
    );
    assert!(
        script("uci\nsetoption name UCI_Variant value chess")
            .pop()
            .unwrap()
            .starts_with("info string error")
    );
}

#[test]
fn all_three_protocols_give_the_same_moves_and_scores() {
    for (case, rules) in cases(PERFT)
        .iter()
        .step_by(9)
        .zip(["standard", "bare-king", "fairy-stockfish"].iter().cycle())
    {
        let position: Position = case[0].parse().unwrap();
        let option = format!("setoption name Rules value {rules}");
        let fen = position.to_fen();
        let usi = script(format!("usi\n{option}\nposition sfen {position}\ngo depth 7"));
        let uci = script(format!("uci\n{option}\nposition fen {fen}\ngo depth 7"));
        let xboard = script(format!(
            "xboard\nnew\noption Rules={rules}\nforce\nsetboard {fen}\npost\nst 9999\nsd 7\ngo"
        ));

        let mv: Move = field(&usi[usi.len() - 1], "bestmove").parse().unwrap();
        assert_eq!(field(&uci[uci.len() - 1], "bestmove"), mv.to_uci());
        assert_eq!(starting_with(&xboard, "move "), [mv.to_uci()]);

        let usi_info = &usi[usi.len() - 2];
        let score_in_usi = score_number(usi_info);
        let uci_score = score_number(&uci[uci.len() - 2]);
        let thought = xboard.iter().take_while(|line| !line.starts_with("move")).last().unwrap();
        let xboard_score: i32 = thought.split(' ').nth(1).unwrap().parse().unwrap();
        if usi_info.contains("mate") {
            // USI counts a mate in plies, UCI in moves, and XBoard in moves beyond ±100,000.
            let sign = score_in_usi.signum();
            assert_eq!(uci_score, i32::midpoint(score_in_usi, sign));
            assert_eq!(xboard_score, uci_score + 100_000 * sign);
        } else {
            assert_eq!(uci_score, score_in_usi);
            assert_eq!(xboard_score, score_in_usi);
        }
    }
}

/// The number after `score cp` or `score mate`.
fn score_number(info: &str) -> i32 {
    let unit = field(info, "score");
    field(info, unit).parse().unwrap()
}
