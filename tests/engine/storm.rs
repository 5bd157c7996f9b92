//! Seeded storms of commands, good and bad, on ordinary and on crowded boards.

use fastrand::Rng;
use taishi_core::{Color, Game, Move, Position, Rules, Square};

use crate::support::{Process, field, starting_with};

const ROUNDS: usize = 150;

/// A few random moves, mostly from a position with all the pieces thrown on the board.
fn random_game(rng: &mut Rng) -> Game {
    let start = loop {
        let mut squares = Square::ALL;
        rng.shuffle(&mut squares);
        let start = Position::start();
        let pieces = start.placement().map(|(_, mut piece)| {
            if let Some(promoted) = piece.kind.promoted()
                && rng.u8(..4) > 0
            {
                piece.kind = promoted;
            }
            piece
        });
        if let Ok(crowded) = Position::compose(squares.into_iter().zip(pieces), Color::Black, 0) {
            break if rng.u8(..3) == 0 { start } else { crowded };
        }
    };
    let mut game = Game::new(start, Rules::FairyStockfish);
    for _ in 0..rng.usize(..6) {
        if let Some(mv) = rng.choice(game.legal_moves()) {
            game.play(mv).unwrap();
        }
    }
    // Some protocols get only the last position, which cannot say that a royal was taken.
    if game.position().is_last_royal_taken() {
        game.undo();
    }
    game
}

/// Up to three of the commands, at random.
fn a_few_of(rng: &mut Rng, commands: &[&str]) -> String {
    (0..rng.usize(..4))
        .map(|_| commands[rng.usize(..commands.len())])
        .collect::<Vec<_>>()
        .join("\n")
}

/// Checks that each `go` gets one legal answer, whatever came before it. `hello` is `usi` or `uci`.
fn storm(hello: &str, seed: u64) {
    let noise = [
        "stop",
        "ponderhit",
        "ponderhit btime 5 wtime 5",
        "d",
        "eval",
        "usinewgame",
        "gameover win",
        "frob",
        "",
        "setoption name MultiPV value 4",
        "setoption name MultiPV value 1",
        "setoption name Threads value 2",
        "setoption name Threads value 1",
        "setoption name Skill value 3",
        "setoption name Skill value 20",
        "setoption name Hash value 0",
        "setoption name",
        "position",
        "position startpos moves 1a1a",
        "\u{1b}[2J",
    ];
    let limits = [
        "nodes 1",
        "nodes 700",
        "depth 1",
        "movetime 1",
        "btime 0 wtime -1",
        "byoyomi 3",
        "infinite\nstop",
        "ponder\nponderhit btime 9 wtime 9",
        "ponder depth 2\nponderhit",
        "depth 99\nstop",
    ];
    let mut rng = Rng::with_seed(seed);
    let is_uci = hello == "uci";
    let mut engine = Process::engine(&format!(
        "{hello}\nsetoption name Hash value 1\nsetoption name Rules value fairy-stockfish"
    ));
    for _ in 0..ROUNDS {
        let game = random_game(&mut rng);
        let position =
            if is_uci { format!("fen {}", game.position().to_fen()) } else { game.to_string() };
        let limit = limits[rng.usize(..limits.len())];
        engine.send(&format!("{}\nposition {position}\ngo {limit}", a_few_of(&mut rng, &noise)));
        let answer = engine.until("bestmove").pop().unwrap();
        let text = field(&answer, "bestmove");
        let mv = if is_uci { Move::from_uci(text) } else { text.parse() };
        match mv {
            Ok(mv) => assert!(game.legal_moves().contains(&mv), "{game}: {answer}"),
            Err(_) => assert!(game.legal_moves().is_empty(), "{game}: {answer}"),
        }
        engine.send("isready");
        assert!(starting_with(&engine.until("readyok"), "bestmove").is_empty());
    }
}

#[test]
fn usi() {
    storm("usi", 1);
}

#[test]
fn uci() {
    storm("uci", 2);
}

#[test]
fn xboard() {
    let noise = [
        "undo",
        "remove",
        "hint",
        "analyze\n.\nexit",
        "?",
        "hard",
        "easy",
        "post",
        "nopost",
        "cores 2",
        "cores 1",
        "lift e1",
        "usermove a1a9",
        "setboard 9",
        "level 0",
        "exclude all",
        "option Skill=2",
        "option Skill=20",
        "result * {}",
        "new",
        "frob",
    ];
    let limits = [
        "st 0.001",
        "nps 50\nst 1",
        "sd 1\nst 99",
        "level 0 0:01 0\ntime 0",
        "level 2 1 0\ntime -3",
    ];
    let mut rng = Rng::with_seed(3);
    let mut engine = Process::engine("xboard\nprotover 2\nmemory 1");
    for round in 0..ROUNDS {
        let game = random_game(&mut rng);
        engine.ask(
            &format!(
                "force\nst 0.001\n{}\nexit\nnew\nforce\nping -{round}",
                a_few_of(&mut rng, &noise)
            ),
            &format!("pong -{round}"),
        );
        let limit = limits[rng.usize(..limits.len())];
        engine.send(&format!("setboard {}\n{limit}\ngo\nping {round}", game.position().to_fen()));
        let lines = engine.until(&format!("pong {round}"));
        match starting_with(&lines, "move ")[..] {
            [mv] => assert!(game.legal_moves().contains(&Move::from_uci(mv).unwrap()), "{game}"),
            _ => assert!(game.outcome().is_some(), "{game}: {lines:?}"),
        }
    }
}
