//! XBoard's protocol: teaching the board, playing, analysing and refusing bad input.

use taishi_core::{Game, Move};

use crate::support::{Process, field, script, starting_with};

fn session(commands: &str) -> Vec<String> {
    script(format!("xboard\nnew\n{commands}"))
}

#[test]
fn the_board_is_taught_with_the_prince_as_second_royal() {
    let lines = session("protover 2\nvariant shoshogi\nlift b2\nforce\nc3c4\ng7g6\nlift b2");
    assert!(lines.contains(
        &"feature option=\"Rules -combo standard /// bare-king /// *fairy-stockfish\"".to_owned()
    ));
    // With one character for each piece and `@` for the prince, the prince must be in XBoard's slot 39.
    let table = starting_with(&lines, "setup (")[0].replace("^E", "@").replace('^', "");
    assert_eq!(table.find('@'), Some(39));
    assert_eq!(starting_with(&lines, "piece ").len(), 16);
    assert_eq!(
        starting_with(&lines, "highlight "),
        ["9/9/9/9/9/9/9/9/9", "9/7M1/6M2/5Y3/4Y4/3Y5/2Y6/9/9"]
    );
}

#[test]
fn a_whole_game_is_played_while_pondering_and_its_result_is_claimed() {
    let mut engine = Process::engine(
        "xboard\nprotover 2\nnew\nvariant shoshogi\nlevel 40 0:01 0\nhard\nmemory 8\ncores 2",
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let mut game = Game::default();
    game.set_rules(taishi_core::Rules::FairyStockfish);
    while game.outcome().is_none() {
        let mv = rng.choice(game.legal_moves()).unwrap();
        game.play(mv).unwrap();
        let answer = engine.ask(&format!("time 100\notim 100\nusermove {}", mv.to_uci()), "move");
        game.play(Move::from_uci(field(&answer, "move")).unwrap()).unwrap();
    }
    engine.until("0-1 {Black wins: ");
}

#[test]
fn force_undo_and_remove_keep_the_game_in_step() {
    let lines = session("force\nusermove h3h4\nusermove a7a6\nundo\nundo\nd");
    let start = taishi_core::Position::start().to_fen();
    assert_eq!(starting_with(&lines, "Fen: "), [&start]);
    let mut engine = Process::engine("xboard\nnew\nsd 2\nusermove c3c4\nping 1");
    assert!(engine.until("pong 1")[0].starts_with("move "));
    assert_eq!(engine.ask("remove\nd", "Fen: "), format!("Fen: {start}"));
}

#[test]
fn play_goes_on_after_the_king_is_taken() {
    let lines = session(
        "force\nsetboard k3r4/9/9/E8/9/9/9/9/4K4 w 0 1\nusermove a6b7+\nusermove e9e1=\nsd 3\ngo",
    );
    assert!(lines.len() == 1 && lines[0].starts_with("move b7"), "{lines:?}");
}

#[test]
fn move_now_hints_and_resignation_work() {
    let mut engine = Process::engine("xboard\nnew\nst 99999");
    engine.ask("hint", "Hint: ");
    engine.ask("go\n?", "move ");
    engine.ask(
        "force\nsetboard 4k4/9/p8/9/9/9/P8/9/RB2K2GG b 0 1\noption ResignScore=500\nsd 3\ngo",
        "resign",
    );
}

#[test]
fn analysis_shows_several_lines_and_leaves_out_excluded_moves() {
    let mut engine = Process::engine(
        "xboard\nnew\noption MultiPV=3\nanalyze\nexclude all\ninclude a3a4\ninclude i3i4\nping 1",
    );
    engine.until("pong 1");
    let lines = engine.until("6 ");
    let mut moves: Vec<_> =
        starting_with(&lines, "5 ").iter().map(|line| line.split(' ').nth(3).unwrap()).collect();
    moves.sort_unstable();
    assert_eq!(moves, ["a3a4", "i3i4"]);
    engine.ask(".", "stat01: ");
    engine.ask("usermove c3c4\nping 2", "pong 2");
    // The analysis now starts with a move from the second mover's camp.
    let thought = engine.until("1 ").remove(0);
    let first_move = thought.split(' ').nth(4).unwrap();
    assert!(first_move.contains(['7', '8', '9']));
    engine.ask("exit\nping 3", "pong 3");
}

#[test]
fn bad_input_is_answered_in_the_protocols_own_way() {
    for (commands, answer) in [
        ("usermove c3c5", "Illegal move (the pawn does not move that way): c3c5"),
        ("frobnicate 1", "Error (unknown command): frobnicate 1"),
        ("level 1 x 0", "Error (expected a number): level 1 x 0"),
        ("undo", "Error (no move to take back): undo"),
        (
            "variant normal",
            "Error (unsupported variant: Taishi plays only shoshogi): variant normal",
        ),
        ("setboard 8/8 w", "tellusererror Illegal position: the board has 2 ranks, not 9"),
    ] {
        assert_eq!(session(&format!("{commands}\nping 1")), [answer, "pong 1"]);
    }
    assert!(session("setboard 8/8 w\nusermove c3c4")[1].starts_with("Illegal move"));
}
