//! How the weaker levels play.

use std::collections::HashSet;

use taishi_core::{Color, Game, Kind};
use taishi_search::{Control, Limits, Searcher};

use crate::support::{move_of_level, play_out};

#[test]
fn level_one_varies_its_opening_and_loses_to_level_ten() {
    let mut searcher = Searcher::new(1).unwrap();
    let first_moves: HashSet<_> = (0..30)
        .map(|seed| move_of_level(1, &mut searcher, &Game::default(), &Limits::default(), seed))
        .collect();
    assert!(first_moves.len() > 8);
    assert_eq!(play_out(Game::default(), [1, 10], &Limits::nodes(100_000), 1), Some(Color::White));
}

/// Plays random moves until a rook or a bishop captures, and returns the game if that piece is best taken back.
fn try_rash_capture(rng: &mut fastrand::Rng, searcher: &mut Searcher) -> Option<Game> {
    let mut game = Game::default();
    while game.moves().len() < 60 && game.outcome().is_none() {
        let mv = rng.choice(game.legal_moves())?;
        let mover = game.position().kind_at(mv.from());
        game.play(mv).unwrap();
        if game.last_capture().is_some() && matches!(mover, Some(Kind::Rook | Kind::Bishop)) {
            let report = searcher.search(&game, &Limits::depth(6), &Control::new(), |_| ());
            return (report.best_move()?.to() == mv.to()).then_some(game);
        }
    }
    None
}

fn rash_captures(count: usize) -> Vec<Game> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut searcher = Searcher::new(1).unwrap();
    let mut games = Vec::new();
    while games.len() < count {
        games.extend(try_rash_capture(&mut rng, &mut searcher));
    }
    games
}

#[test]
fn every_level_takes_back_a_piece_nine_times_in_ten() {
    let games = rash_captures(60);
    let mut searcher = Searcher::new(1).unwrap();
    for level in 1..20 {
        let mut taken = 0;
        for (game, seed) in games.iter().zip(0..) {
            let mv = move_of_level(level, &mut searcher, game, &Limits::nodes(3000), seed);
            taken += usize::from(mv.to() == game.last_capture().unwrap().to());
        }
        assert!(taken >= 54, "level {level} takes back {taken} of 60");
    }
}

#[test]
fn every_level_mates_a_bare_king_with_a_rook() {
    for level in 1..20 {
        for start in [
            "9/9/9/4k4/9/9/9/9/R3K4 b",
            "9/9/4k4/9/9/9/P7P/1+R7/4KS3 b",
            "9/9/9/9/3k5/9/2P6/7R1/4K4 w",
        ] {
            let winner =
                play_out(start.parse().unwrap(), [level, 20], &Limits::nodes(20_000), level as u64);
            assert_eq!(winner, Some(Color::Black), "level {level} from {start}");
        }
    }
}
