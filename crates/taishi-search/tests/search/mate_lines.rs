//! Every line that is called a mate does mate, given the game's history and its move limit.

use fastrand::Rng;
use taishi_core::{Color, Game, Kind, Move, Piece, Position, Rules, Square};
use taishi_search::{
    Bound, Control, Limits, MateLimits, Progress, Proof, Report, Score, Searcher, Solution,
};

use crate::support::{prove_mate, reversed};

/// Asserts that the moves end the game in exactly so many plies, which are negative if the side to move loses.
#[track_caller]
fn assert_mates(game: &Game, moves: &[Move], plies: i32) {
    let mut end = game.clone();
    let side = game.position().side_to_move();
    let case =
        format!("{game}, {}, limit {}: {plies} by {moves:?}", game.rules(), game.max_plies());
    for &mv in moves {
        assert!(end.outcome().is_none() && end.play(mv).is_ok(), "{case}");
    }
    let winner = if plies > 0 { side } else { !side };
    assert_eq!(end.outcome().and_then(|outcome| outcome.winner), Some(winner), "{case}");
    assert_eq!(moves.len(), plies.unsigned_abs() as usize, "{case}");
}

/// Checks that a report's lines are sorted, and that each exact mate among them does mate. Returns their number.
fn check_mates(game: &Game, report: &Report) -> usize {
    assert!(report.lines.is_sorted_by(|one, next| one.score >= next.score), "{game}");
    let mut mates = 0;
    for line in &report.lines {
        if line.bound == Bound::Exact
            && let Score::Mate(plies) = line.score
        {
            assert_mates(game, &line.moves, plies);
            mates += 1;
        }
    }
    mates
}

/// Gives the prover a short try for either side, and checks any shortest mate that it finds. Returns whether it found one.
fn check_proof(game: &Game) -> bool {
    let limits = MateLimits {
        plies: Some(15),
        nodes: Some(5_000),
        either_side: true,
        ..MateLimits::default()
    };
    let Solution { proof, line, .. } = prove_mate(game, &limits);
    let plies = match proof {
        Proof::Mate => line.len() as i32,
        Proof::Mated => -(line.len() as i32),
        _ => return false,
    };
    assert_mates(game, &line, plies);
    true
}

/// Two kings and so many other pieces, of which only the third is White's.
fn random_ending(rng: &mut Rng, spares: usize) -> Game {
    let kinds = [Kind::Gold, Kind::Rook, Kind::Silver, Kind::Horse, Kind::Elephant, Kind::Pawn];
    loop {
        let mut pieces = Color::ALL.map(|color| Piece { color, kind: Kind::King }).to_vec();
        for index in 0..spares {
            let color = if index == 2 { Color::White } else { Color::Black };
            pieces.push(Piece { color, kind: kinds[rng.usize(..kinds.len())] });
        }
        let mut squares = Square::ALL;
        rng.shuffle(&mut squares);
        let mover = Color::ALL[rng.usize(..2)];
        if let Ok(position) = Position::compose(squares.into_iter().zip(pieces), mover, 0)
            && !position.is_checked(!mover)
        {
            return Game::new(position, Rules::ALL[rng.usize(..3)]);
        }
    }
}

/// Plays the first two moves of a line and takes them back, until some positions may not come again.
fn shuffle(game: &mut Game, line: &[Move], rng: &mut Rng) {
    let [first, reply, ..] = *line else { return };
    let cycle = [first, reply, reversed(first), reversed(reply)];
    for mv in cycle.into_iter().cycle().take(rng.usize(8..12)) {
        if game.play(mv).is_err() {
            break;
        }
        if game.outcome().is_some() {
            game.undo();
            break;
        }
    }
}

#[test]
fn every_mate_holds_through_whole_endings_with_shuffles_and_move_limits() {
    let mut rng = Rng::with_seed(1);
    let mut searcher = Searcher::new(1).unwrap();
    let mut mates = 0;
    let mut mates_near_repetition = 0;
    let mut proofs = 0;
    for round in 0..60 {
        let mut game = random_ending(&mut rng, 1 + round % 4);
        game.set_max_plies(if rng.bool() { rng.u32(20..60) } else { 0 });
        let limits = Limits { lines: rng.usize(1..4), ..Limits::nodes(3_000) };
        // The searcher keeps its hash table, as it does in a game.
        while game.outcome().is_none() && game.moves().len() < 90 {
            let report = searcher.search(&game, &limits, &Control::new(), |progress| {
                if let Progress::Depth(report) = progress {
                    check_mates(&game, report);
                }
            });
            let found = check_mates(&game, &report);
            mates += found;
            mates_near_repetition += usize::from(found > 0 && game.is_near_repetition());
            proofs += usize::from(check_proof(&game));

            let best_line = &report.lines[0].moves;
            let moves_before = game.moves().len();
            if found > 0 && rng.u8(..4) == 0 {
                shuffle(&mut game, best_line, &mut rng);
            }
            if game.moves().len() == moves_before {
                // One move in five is careless, which makes the win longer than it has been before.
                let careless = rng.choice(game.legal_moves()).unwrap();
                game.play(if rng.u8(..5) == 0 { careless } else { best_line[0] }).unwrap();
            }
        }
    }
    assert!(mates > 500, "{mates}");
    assert!(mates_near_repetition > 100, "{mates_near_repetition}");
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn a_tables_win_goes_round_the_positions_that_may_not_come_again() {
    let cycle = "7c7d 6a7a 7d7c 7a6a ".repeat(2);
    let mut game: Game =
        format!("3k5/5K3/2G6/9/9/9/9/9/9 b - 1 moves {cycle}7c7d 6a7a").parse().unwrap();
    game.set_max_plies(40);
    let limits = Limits { lines: 20, ..Limits::depth(8) };
    let report = Searcher::new(1).unwrap().search(&game, &limits, &Control::new(), |_| ());
    check_mates(&game, &report);
    assert_eq!(report.lines[0].moves[0].to_string(), "4b5b");
    assert_eq!(report.lines[0].score, Score::Mate(21));
    let proof = prove_mate(&game, &MateLimits::default());
    assert!(matches!(proof, Solution { proof: Proof::Mate, line, .. } if line.len() == 21));
}
