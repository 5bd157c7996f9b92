//! How the weaker levels play.

use taishi_core::{Color, Game, Kind};
use taishi_search::{Control, Limits, Searcher, Skill};

/// Plays a game out between two levels, and gives the winner.
pub fn play_out(mut game: Game, levels: [i64; 2], nodes: u64, seed: u64) -> Option<Color> {
    let mut searcher = Searcher::new(4).unwrap();
    game.set_max_plies(200);
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome.winner;
        }
        let skill = Skill::new(levels[game.position().side_to_move().index()]);
        let seed = 1000 * seed + u64::from(game.position().ply());
        let report = skill.search(
            &mut searcher,
            &game,
            &Limits::nodes(nodes),
            &Control::new(),
            seed,
            |_| (),
        );
        game.play(report.best_move().unwrap()).unwrap();
    }
}

#[test]
fn level_one_varies_its_opening_and_loses_to_level_ten() {
    let mut searcher = Searcher::new(1).unwrap();
    let mut first = |seed| {
        Skill::new(1).search(
            &mut searcher,
            &Game::default(),
            &Limits::default(),
            &Control::new(),
            seed,
            |_| (),
        )
    };
    assert!(
        (0..30).map(|seed| first(seed).best_move()).collect::<std::collections::HashSet<_>>().len()
            > 8
    );
    assert_eq!(play_out(Game::default(), [1, 10], 100_000, 1), Some(Color::White));
}

/// Random games that end where a rook or a bishop has captured, and is best taken back.
fn rash_captures(count: usize) -> Vec<Game> {
    let (mut rng, mut searcher) = (fastrand::Rng::with_seed(1), Searcher::new(1).unwrap());
    let rash_capture = |_| {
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
    };
    (0..).filter_map(rash_capture).take(count).collect()
}

#[test]
fn every_level_takes_back_a_piece_nine_times_in_ten() {
    let (games, mut searcher) = (rash_captures(60), Searcher::new(1).unwrap());
    for level in 1..20 {
        let takes_back = |&(game, seed): &(&Game, u64)| {
            let report = Skill::new(level).search(
                &mut searcher,
                game,
                &Limits::nodes(3000),
                &Control::new(),
                seed,
                |_| (),
            );
            report.best_move().unwrap().to() == game.last_capture().unwrap().to()
        };
        let taken = games.iter().zip(0..).filter(takes_back).count();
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
            let winner = play_out(start.parse().unwrap(), [level, 20], 20_000, level as u64);
            assert_eq!(winner, Some(Color::Black), "level {level} from {start}");
        }
    }
}
