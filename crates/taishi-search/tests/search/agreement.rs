//! The law: the prover, the search, the tables and the referee never contradict each other, under any preset,
//! history or limit. The referee is `Game::outcome`, and a plain search of every line on top of it is the truth.

use fastrand::Rng;
use taishi_core::{Color, Game, Kind, Move, Piece, Position, Reason, Role, Rules, Square};
use taishi_search::{Control, Limits, Line, MateLimits, Proof, Score, Searcher, Step};
use taishi_tablebase::{Prober, Tables};

use crate::support::{prove_mate, reversed};

/// The plain search is slow, so it knows the truth only about wins of up to this many plies.
const HORIZON: u32 = 4;

/// The plain search: whether a side can force a win within `plies`.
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

/// Whether a side can force a win within `plies`, starting with this move by either side.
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

/// Four plies that come back to the position. Of many random tries, the one with the most checks by the mover is taken.
fn shuffling_moves(game: &Game, rng: &mut Rng) -> Option<[Move; 4]> {
    let attempt = |_| {
        let mut trial = game.clone();
        let first = rng.choice(trial.legal_moves())?;
        trial.play(first).ok()?;
        let reply = rng.choice(trial.legal_moves())?;
        let moves = [first, reply, reversed(first), reversed(reply)];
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
        let endless_shuffle = shuffling_moves(&game, rng).into_iter().flatten().cycle();
        // Twelve plies would end the game by repetition, and about half of the games stop just short of that.
        let mut past = endless_shuffle.take(rng.usize(..24).min(11));
        let is_open = past.all(|mv| game.outcome().is_none() && game.play(mv).is_ok());
        if rng.u8(..4) == 0 {
            game.set_max_plies(game.position().ply() + rng.u32(1..6));
        }
        if is_open && game.outcome().is_none() {
            return game;
        }
    }
}

/// The winner and the reason, if the line ends the game. It must be legal, and not run past the end.
fn ending_of(game: &Game, line: &[Move]) -> Option<(Option<Color>, Reason)> {
    let mut end = game.clone();
    for &mv in line {
        assert!(end.outcome().is_none() && end.play(mv).is_ok(), "{game}: {line:?}");
    }
    end.outcome().map(|outcome| (outcome.winner, outcome.reason))
}

/// A forced win within the horizon, by the plain search.
#[derive(Clone, Copy, PartialEq)]
struct TrueWin {
    winner: Color,
    plies: u32,
}

fn true_win(game: &Game) -> Option<TrueWin> {
    let mover = game.position().side_to_move();
    [mover, !mover].into_iter().find_map(|winner| {
        let plies = shortest_win(game, winner)?;
        Some(TrueWin { winner, plies })
    })
}

/// Checks that the prover finds exactly the true win, and returns how its line ends.
fn check_prover(game: &Game, truth: Option<TrueWin>, case: &str) -> Option<Reason> {
    // In a problem, a side with no royal is the attacker, and only its win is sought.
    let sought = truth.filter(|win| !game.position().pieces(!win.winner, Role::Royal).is_empty());
    let limits = MateLimits { plies: Some(HORIZON), either_side: true, ..MateLimits::default() };
    let solution = prove_mate(game, &limits);
    assert_eq!(solution.plies(), sought.map(|win| win.plies), "{case}");

    let sought = sought?;
    let (winner, reason) = ending_of(game, &solution.line).expect(case);
    assert_eq!(winner, Some(sought.winner), "{case}");
    Some(reason)
}

/// Checks that the search never misses a win in one, and claims no mate that is false or too short.
fn check_search(game: &Game, line: &Line, truth: Option<TrueWin>, case: &str) {
    let mover = game.position().side_to_move();
    if truth == Some(TrueWin { winner: mover, plies: 1 }) {
        assert_eq!(line.score, Score::Mate(1), "{case}");
        let (winner, _) = ending_of(game, &line.moves).expect(case);
        assert_eq!(winner, Some(mover), "{case}");
    }
    if let Score::Mate(plies) = line.score
        && (plies.unsigned_abs() <= HORIZON || truth.is_some())
    {
        let truth = truth.expect(case);
        assert_eq!(truth.winner == mover, plies > 0, "{case}");
        assert!(truth.plies <= plies.unsigned_abs(), "{case}");
    }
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
        let truth = true_win(&game);

        reasons.extend(check_prover(&game, truth, &case));

        let depth = rng.u32(1..8);
        searcher.clear();
        let report = searcher.search(&game, &Limits::depth(depth), &Control::new(), |_| ());
        check_search(&game, &report.lines[0], truth, &format!("{case}, depth {depth}"));

        if let Some(value) = tables.probe_game(&game)
            && let Some(truth) = truth
        {
            assert_eq!(value.winner(game.position().side_to_move()), Some(truth.winner), "{case}");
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
    // A line that does not end the game counts as a draw.
    found.push(ending_of(&game, &[]).unwrap_or((None, Reason::MoveLimit)));
    found
}

#[test]
fn a_defender_whose_only_resource_is_checking_loses_by_perpetual_check() {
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
