//! What the tests share.

use taishi_core::{Color, Game, Move};
use taishi_search::{Control, Limits, MateLimits, Searcher, Skill, Solution};

pub fn prove_mate(game: &Game, limits: &MateLimits) -> Solution {
    Searcher::new(4).unwrap().prove_mate(game, limits, &Control::new(), |_| ())
}

/// The move that takes a piece back to where `mv` found it.
pub fn reversed(mv: Move) -> Move {
    Move::new(mv.to(), mv.from(), false)
}

/// The move that a level chooses.
pub fn move_of_level(
    level: i64,
    searcher: &mut Searcher,
    game: &Game,
    limits: &Limits,
    seed: u64,
) -> Move {
    let report = Skill::new(level).search(searcher, game, limits, &Control::new(), seed, |_| ());
    report.best_move().unwrap()
}

/// Plays a game out between two levels, Black's first, and returns the winner. It is a draw at ply 200.
pub fn play_out(mut game: Game, levels: [i64; 2], limits: &Limits, seed: u64) -> Option<Color> {
    let mut searcher = Searcher::new(4).unwrap();
    game.set_max_plies(200);
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome.winner;
        }
        let level = levels[game.position().side_to_move().index()];
        let seed = 1000 * seed + u64::from(game.position().ply());
        let mv = move_of_level(level, &mut searcher, &game, limits, seed);
        game.play(mv).unwrap();
    }
}
