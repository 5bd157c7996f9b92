//! The law: the prover, the search, the tables and the referee never contradict each other, under any preset,
//! history or limit. The referee is `Game::outcome`, and a plain search of every line on top of it is the truth.

use fastrand::Rng;
use taishi_core::{Color, Game, Kind, Move, Piece, Position, Reason, Role, Rules, Square};
use taishi_search::{Control, Limits, MateLimits, Proof, Score, Searcher, Step};
use taishi_tablebase::{Prober, Tables};

use crate::prove_mate;

const HORIZON: u32 = 4;

fn wins_within(game: &mut Game, side: Color, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner == Some(side);
    }
    if plies == 0 {
        return false;
    }
    let is_attacking = game.position().side_to_move() == side;
    let mut results = game.legal_moves().into_iter().map(|mv| move_wins(game, mv, side, plies));
    if is_attacking { results.any(|wins| wins) } else { results.all(|wins| wins) }
}

fn move_wins(game: &mut Game, mv: Move, side: Color, plies: u32) -> bool {
    let foreseen = game.outcome_after(mv);
    game.play(mv).unwrap();
    assert_eq!(game.outcome(), foreseen, "{game}");
    let wins = wins_within(game, side, plies - 1);
    game.undo();
    wins
}

fn shortest_win(game: &Game, side: Color) -> Option<u32> {
    (1..=HORIZON).find(|&plies| wins_within(&mut game.clone(), side, plies))
}

/// A few pieces crowded into a corner, where short wins are common. One side may have no king.
fn crowded_corner(rng: &mut Rng) -> Position {
    let kinds = [Kind::Gold, Kind::Rook, Kind::Silver, Kind::Horse, Kind::Elephant, Kind::Lance];
    loop {
        let royals = if rng.u8(..5) == 0 { 1 } else { 2 };
        let mut pieces =
            Color::ALL.map(|color| Piece { color, kind: Kind::King })[..royals].to_vec();
        for _ in 0..rng.usize(1..5) {
            let color = Color::ALL[usize::from(rng.u8(..4) > 0)];
            pieces.push(Piece { color, kind: kinds[rng.usize(..kinds.len())] });
        }
        let mut squares = Square::ALL.to_vec();
        squares.retain(|square| square.distance(Square::S9i) < 4);
        rng.shuffle(&mut squares);
        let mover = Color::ALL[rng.usize(..2)];
        if let Ok(position) = Position::compose(squares.into_iter().zip(pieces), mover, 0)
            && !position.is_checked(!mover)
        {
            return if rng.bool() { position } else { position.flipped() };
        }
    }
}

/// Four plies that come back to the position. Where the mover can give two checks in them, it does.
fn cycle(game: &Game, rng: &mut Rng) -> Option<[Move; 4]> {
    let back = |mv: Move| Move::new(mv.to(), mv.from(), false);
    let attempt = |_| {
        let mut trial = game.clone();
        let first = rng.choice(trial.legal_moves())?;
        trial.play(first).ok()?;
        let reply = rng.choice(trial.legal_moves())?;
        let moves = [first, reply, back(first), back(reply)];
        moves[1..].iter().try_for_each(|&mv| trial.play(mv)).ok()?;
        let checks = trial.checks_suffered(!game.position().side_to_move());
        (trial.position().hash() == game.position().hash()).then_some((checks, moves))
    };
    (0..200).filter_map(attempt).max_by_key(|&(checks, _)| checks).map(|(_, moves)| moves)
}

/// A game that is not over, but may be a few plies from a repetition or from its move limit.
fn random_game(rng: &mut Rng) -> Game {
    loop {
        let mut game = Game::new(crowded_corner(rng), Rules::ALL[rng.usize(..3)]);
        let past = cycle(&game, rng).into_iter().flatten().cycle().take(rng.usize(..24).min(11));
        let is_open = past.into_iter().all(|mv| game.outcome().is_none() && game.play(mv).is_ok());
        if rng.u8(..4) == 0 {
            game.set_max_plies(game.position().ply() + rng.u32(1..6));
        }
        if is_open && game.outcome().is_none() {
            return game;
        }
    }
}

fn ending_of(game: &Game, line: &[Move]) -> Option<(Option<Color>, Reason)> {
    let mut end = game.clone();
    for &mv in line {
        assert!(end.outcome().is_none() && end.play(mv).is_ok(), "{game}: {line:?}");
    }
    end.outcome().map(|outcome| (outcome.winner, outcome.reason))
}

#[test]
fn the_prover_the_search_and_the_tables_agree_with_the_referee() {
    let mut rng = Rng::with_seed(1);
    let mut searcher = Searcher::new(1).unwrap();
    let mut tables = Prober::new(&Tables::default());
    let mut reasons = Vec::new();
    for _ in 0..1_500 {
        let game = random_game(&mut rng);
        let case = format!("{game}, {}, limit {}", game.rules(), game.max_plies());
        let mover = game.position().side_to_move();
        let truth =
            [mover, !mover].into_iter().find_map(|side| Some((side, shortest_win(&game, side)?)));

        // In a problem, a side with no royal is the attacker, and only its win is sought.
        let sought =
            truth.filter(|&(side, _)| !game.position().pieces(!side, Role::Royal).is_empty());
        let limits =
            MateLimits { plies: Some(HORIZON), either_side: true, ..MateLimits::default() };
        let solution = prove_mate(&game, &limits);
        assert_eq!(solution.plies(), sought.map(|(_, plies)| plies), "{case}");
        if let Some((side, _)) = sought {
            let (winner, reason) = ending_of(&game, &solution.line).expect(&case);
            assert_eq!(winner, Some(side), "{case}");
            reasons.push(reason);
        }

        let depth = rng.u32(1..8);
        searcher.clear();
        let line =
            searcher.search(&game, &Limits::depth(depth), &Control::new(), |_| ()).lines.remove(0);
        if truth == Some((mover, 1)) {
            assert_eq!(line.score, Score::Mate(1), "{case}, depth {depth}");
            assert_eq!(ending_of(&game, &line.moves).expect(&case).0, Some(mover), "{case}");
        }
        if let Score::Mate(plies) = line.score
            && (plies.unsigned_abs() <= HORIZON || truth.is_some())
        {
            let (side, shortest) = truth.expect(&case);
            assert!((side == mover) == (plies > 0) && shortest <= plies.unsigned_abs(), "{case}");
        }

        if let (Some(value), Some((side, _))) = (tables.judge(&game), truth) {
            assert_eq!(value.winner(mover), Some(side), "{case}");
        }
    }
    for reason in [Reason::Checkmate, Reason::Stalemate, Reason::BareKing, Reason::PerpetualCheck] {
        let count = reasons.iter().filter(|&&found| found == reason).count();
        assert!(count >= 10, "only {count} wins were by {}", reason.name());
    }
}

#[test]
fn a_proof_starts_with_one_of_the_moves_that_are_allowed() {
    let mut rng = Rng::with_seed(2);
    let mut won = 0;
    for _ in 0..1_500 {
        let mut game = random_game(&mut rng);
        let mover = game.position().side_to_move();
        if game.position().pieces(!mover, Role::Royal).is_empty() {
            continue;
        }
        let allowed = rng.choose_multiple(game.legal_moves(), 3);
        let truth = (1..=HORIZON)
            .find(|&plies| allowed.iter().any(|&mv| move_wins(&mut game, mv, mover, plies)));
        let limits = MateLimits { plies: Some(HORIZON), moves: allowed, ..MateLimits::default() };
        let solution = prove_mate(&game, &limits);
        assert_eq!(solution.plies(), truth, "{game} by {:?}", limits.moves);
        assert!(solution.line.first().is_none_or(|mv| limits.moves.contains(mv)));
        won += usize::from(truth.is_some());
    }
    assert!(won > 50, "{won}");
}

/// How each line of a solution ends.
fn endings(game: &Game, steps: &[Step]) -> Vec<(Option<Color>, Reason)> {
    let mut game = game.clone();
    let mut found = Vec::new();
    for step in steps {
        found.extend(step.others.iter().flat_map(|line| endings(&game, line)));
        assert!(game.outcome().is_none() && game.play(step.mv).is_ok(), "{game}");
    }
    found.extend(ending_of(&game, &[]).or(Some((None, Reason::MoveLimit))));
    found
}

#[test]
fn a_defender_that_only_checks_can_save_loses_by_perpetual_check() {
    // An independent solver gives this as lost under the standard rules, and drawn under Fairy-Stockfish's.
    let mut game: Game = "k1G6/9/1K7/g8/9/9/9/9/9 w".parse().unwrap();
    let limits = MateLimits {
        plies: Some(21),
        either_side: true,
        variations: true,
        ..MateLimits::default()
    };
    let solution = prove_mate(&game, &limits);
    assert_eq!((solution.proof, solution.plies()), (Proof::Mated, Some(18)));
    let endings = endings(&game, &solution.variations);
    assert!(endings.iter().all(|&(winner, _)| winner == Some(Color::Black)), "{endings:?}");
    game.set_rules(Rules::FairyStockfish);
    assert_eq!(prove_mate(&game, &limits).proof, Proof::NoWin);
}
