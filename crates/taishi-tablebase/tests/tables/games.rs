//! Playing from the tables.

use std::cmp::Reverse;

use taishi_core::{Color, Game, Move, Position, Reason, Rules, Square};
use taishi_tablebase::{Prober, Tables, Value};

/// The longest win of a gold against a bare king, in 93 plies.
const LONGEST: &str = "8K/9/9/9/9/9/G8/1k7/9 b";

fn game(text: &str, rules: Rules) -> Game {
    Game::from_usi(text, rules).unwrap()
}

fn prober() -> Prober {
    Prober::new(&Tables::default())
}

#[test]
fn a_win_takes_the_plies_that_it_says_and_needs_them_all() {
    let no_limit = 0;
    for (limit, value, plies) in
        [(no_limit, Value::win(93), 93), (93, Value::win(93), 93), (92, Value::DRAW, 92)]
    {
        let mut game = game(LONGEST, Rules::Standard);
        game.set_max_plies(limit);
        assert_eq!(prober().probe_game(&game), Some(value));
        let (_, best_value) = prober().rank_moves(&game).unwrap()[0];
        assert_eq!(best_value, value);
        prober().play_out(&mut game, || true);
        assert_eq!(game.outcome().unwrap().winner, value.winner(Color::Black));
        assert_eq!(game.moves().len(), plies);
    }
}

#[test]
fn a_bare_king_has_one_move_to_bare_the_other() {
    for (sfen, value) in [
        ("9/9/9/4k4/4G4/9/9/9/K8 w", Value::DRAW),
        ("9/9/4k4/9/4G4/9/9/9/K8 w", Value::loss(1)),
        ("9/9/4k4/9/4G4/9/9/9/K8 b", Value::win(2)),
        ("9/9/9/4k4/4G4/9/9/9/K8 w moves 5d5c", Value::win(0)),
    ] {
        assert_eq!(prober().probe_game(&game(sfen, Rules::BareKing)), Some(value), "{sfen}");
    }
}

/// The game after each side has made a move and moved back, so many times.
fn shuffled(start: &str, there: [&str; 2], times: usize) -> Game {
    let back = there.map(|mv| format!("{}{}", &mv[2..], &mv[..2]));
    let cycle = format!("{} {} ", there.join(" "), back.join(" "));
    game(&format!("{start} moves {}", cycle.repeat(times)), Rules::Standard)
}

#[test]
fn the_winner_goes_round_a_position_that_would_be_the_fourth() {
    // The fastest move is played and taken back, until one more time would draw.
    let start = "9/9/4k4/5R3/9/9/9/9/8K b";
    let mut line = game(start, Rules::Standard);
    prober().play_out(&mut line, || true);
    let mut shuffles = 0;
    for (position, next_moves) in line.positions().zip(line.moves().windows(3)).step_by(2) {
        let fastest = next_moves[0];
        let reply = next_moves[1];
        let back = |mv: Move| Move::new(mv.to(), mv.from(), false);
        // The cycle starts after the winner's move, so that this position is the first to recur.
        let recurring = position.after_unchecked(fastest);
        let mut game = Game::new(recurring, Rules::Standard);
        let mut cycles = [reply, back(fastest), back(reply), fastest].repeat(3);
        cycles.pop();
        if fastest.is_promotion() || cycles.iter().any(|&mv| game.play(mv).is_err()) {
            continue;
        }
        let ranked = prober().rank_moves(&game).unwrap();
        assert!(ranked.contains(&(fastest, Value::DRAW)) || recurring.in_check());
        prober().play_out(&mut game, || true);
        assert_eq!(game.outcome().unwrap().winner, Some(Color::Black), "{game}");
        shuffles += 1;
    }
    assert!(shuffles >= 3, "{shuffles}");
}

#[test]
fn the_loser_takes_a_repetition_and_the_winner_foresees_it() {
    let mut game = shuffled("9/9/4k4/9/9/9/9/9/R7K b", ["1i1h", "5c5b"], 3);
    let last = game.undo().unwrap();
    assert_eq!(prober().rank_moves(&game).unwrap()[0], (last, Value::DRAW));
    let careless = game.undo().unwrap();
    let ranked = prober().rank_moves(&game).unwrap();
    let (_, best_value) = ranked[0];
    assert!(best_value.is_win());
    assert!(ranked.contains(&(careless, Value::DRAW)));
}

#[test]
fn in_a_draw_the_chosen_moves_leave_room_to_go_wrong_and_keep_the_gold() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut prober = prober();
    let mut narrowed = 0;
    for _ in 0..300 {
        let game = Game::new(random_gold_ending(&mut rng), Rules::Standard);
        let ranked = prober.rank_moves(&game).unwrap_or_default();
        if !matches!(ranked.first(), Some((_, Value::DRAW))) {
            continue;
        }
        let drawing: Vec<_> =
            ranked.iter().filter(|(_, value)| *value == Value::DRAW).map(|&(mv, _)| mv).collect();
        let testing = prober.trickiest_draws(&game, &drawing, || true);
        assert!(!testing.is_empty() && testing.iter().all(|mv| drawing.contains(mv)));
        if testing.len() < drawing.len() {
            narrowed += 1;
            for after in testing.iter().map(|&mv| game.position().after_unchecked(mv)) {
                let replies = prober.rank_moves(&Game::new(after, Rules::Standard)).unwrap();
                assert!(replies.iter().any(|(_, value)| value.is_loss()), "{after}");
                assert!(replies.iter().all(|(mv, _)| after.kind_at(mv.to()).is_none()), "{after}");
            }
        }
    }
    assert!(narrowed > 5, "{narrowed}");
}

fn random_gold_ending(rng: &mut fastrand::Rng) -> Position {
    let model: Position = "4k4/9/9/9/9/9/9/4G4/4K4 b".parse().unwrap();
    let pieces = model.placement().map(|(_, piece)| piece);
    let mut squares = Square::ALL;
    rng.shuffle(&mut squares);
    Position::compose(squares.into_iter().zip(pieces), Color::Black, 0).unwrap()
}

/// Plays out a position that Black holds only by perpetual check. It is called by the test that has
/// built the tables of gold against gold.
pub fn check_perpetual_check(tables: &Tables, position: Position) {
    let mut prober = Prober::new(tables);
    assert_eq!(prober.probe(&position, Rules::FairyStockfish), Some(Value::DRAW));
    // The loser keeps checking, and the winner does as the tables say.
    let mut game = Game::new(position, Rules::Standard);
    while game.outcome().is_none() {
        let mut ranked = prober.rank_moves(&game).unwrap();
        if game.position().side_to_move() == Color::Black {
            ranked.sort_by_key(|&(mv, _)| {
                Reverse(prober.probe_move(game.position(), mv, Rules::Standard))
            });
        }
        let (mv, _) = ranked[0];
        game.play(mv).unwrap();
    }
    let outcome = game.outcome().unwrap();
    assert_eq!((outcome.winner, outcome.reason), (Some(Color::White), Reason::PerpetualCheck));

    let mut game = Game::new(position, Rules::Standard);
    prober.play_out(&mut game, || true);
    assert_eq!(game.outcome().unwrap().winner, Some(Color::White));
}
