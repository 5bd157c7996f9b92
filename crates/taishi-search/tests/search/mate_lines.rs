//! Every line that is called a mate does mate, given the game's history and its move limit.

use fastrand::Rng;
use taishi_core::{Color, Game, Kind, Move, Piece, Position, Rules, Square};
use taishi_search::{Bound, Control, Limits, MateLimits, Proof, Report, Score, Searcher, Solution};

use crate::prove_mate;

#[track_caller]
fn assert_mates(game: &Game, moves: &[Move], plies: i32) {
    let (mut end, side) = (game.clone(), game.position().side_to_move());
    let case =
        format!("{game}, {}, limit {}: {plies} by {moves:?}", game.rules(), game.max_plies());
    for &mv in moves {
        assert!(end.outcome().is_none() && end.play(mv).is_ok(), "{case}");
    }
    let winner = if plies > 0 { side } else { !side };
    assert_eq!(end.outcome().and_then(|outcome| outcome.winner), Some(winner), "{case}");
    assert_eq!(moves.len(), plies.unsigned_abs() as usize, "{case}");
}

/// Gives the number of mates.
fn check(game: &Game, report: &Report) -> usize {
    assert!(report.lines.is_sorted_by(|one, next| one.score >= next.score), "{game}");
    let exact = report.lines.iter().filter(|line| line.bound == Bound::Exact);
    let mates = exact.filter_map(|line| match line.score {
        Score::Mate(plies) => Some((line, plies)),
        _ => None,
    });
    mates.inspect(|(line, plies)| assert_mates(game, &line.moves, *plies)).count()
}

/// A few pieces against a king that may have one.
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
    let [one, other, ..] = *line else { return };
    let back = |mv: Move| Move::new(mv.to(), mv.from(), false);
    for mv in [one, other, back(one), back(other)].into_iter().cycle().take(rng.usize(8..12)) {
        if game.play(mv).is_err() {
            break;
        } else if game.outcome().is_some() {
            game.undo();
            break;
        }
    }
}

#[test]
fn whole_endings_with_shuffles_and_move_limits() {
    let (mut rng, mut searcher) = (Rng::with_seed(1), Searcher::new(1).unwrap());
    let (mut mates, mut near_repetition, mut proofs) = (0, 0, 0);
    let either_side = MateLimits {
        plies: Some(15),
        nodes: Some(5_000),
        either_side: true,
        ..MateLimits::default()
    };
    for round in 0..60 {
        let mut game = random_ending(&mut rng, 1 + round % 4);
        game.set_max_plies(if rng.bool() { rng.u32(20..60) } else { 0 });
        let limits = Limits { lines: rng.usize(1..4), ..Limits::nodes(3_000) };
        // The searcher keeps its hash table, as it does in a game.
        while game.outcome().is_none() && game.moves().len() < 90 {
            let report = searcher.search(&game, &limits, &Control::new(), |progress| {
                if let taishi_search::Progress::Depth(report) = progress {
                    check(&game, report);
                }
            });
            let found = check(&game, &report);
            mates += found;
            near_repetition += usize::from(found > 0 && game.is_near_repetition());
            let (line, sign) = match prove_mate(&game, &either_side) {
                Solution { proof: Proof::Mate, line, .. } => (line, 1),
                Solution { proof: Proof::Mated, line, .. } => (line, -1),
                _ => (Vec::new(), 0),
            };
            if sign != 0 {
                assert_mates(&game, &line, sign * line.len() as i32);
                proofs += 1;
            }
            let (line, before) = (&report.lines[0].moves, game.moves().len());
            if found > 0 && rng.u8(..4) == 0 {
                shuffle(&mut game, line, &mut rng);
            }
            if game.moves().len() == before {
                // A careless move makes the win longer than it has been before.
                let careless = rng.choice(game.legal_moves()).filter(|_| rng.u8(..5) == 0);
                game.play(careless.unwrap_or(line[0])).unwrap();
            }
        }
    }
    assert!(
        mates > 500 && near_repetition > 100 && proofs > 50,
        "{mates} {near_repetition} {proofs}"
    );
}

#[test]
fn a_tables_win_goes_round_the_positions_that_may_not_come_again() {
    let cycle = "7c7d 6a7a 7d7c 7a6a ".repeat(2);
    let mut game: Game =
        format!("3k5/5K3/2G6/9/9/9/9/9/9 b - 1 moves {cycle}7c7d 6a7a").parse().unwrap();
    game.set_max_plies(40);
    let limits = Limits { lines: 20, ..Limits::depth(8) };
    let report = Searcher::new(1).unwrap().search(&game, &limits, &Control::new(), |_| ());
    check(&game, &report);
    assert_eq!(
        (report.lines[0].moves[0].to_string(), report.lines[0].score),
        ("4b5b".into(), Score::Mate(21))
    );
    let proof = prove_mate(&game, &MateLimits::default());
    assert!(matches!(proof, Solution { proof: Proof::Mate, line, .. } if line.len() == 21));
}
