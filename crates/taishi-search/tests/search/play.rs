//! What the search understands.

use taishi_core::{Color, Game, Position, Rules};
use taishi_nnue::{BUILT_IN, Weights};
use taishi_search::{
    Control, Evaluator, Limits, Line, MateLimits, Proof, Score, Searcher, Solution,
};

use crate::prove_mate;

const MATES: &str = include_str!("../data/mates.txt");
const LONG_MATES: &str = include_str!("../data/long-mates.txt");

/// The fields of each case in a suite.
fn cases(suite: &str) -> Vec<Vec<&str>> {
    let cases = suite.lines().filter(|line| !line.starts_with('#'));
    cases.map(|line| line.split('|').map(str::trim).collect()).collect()
}

fn best_line(game: &Game, limits: &Limits) -> Line {
    Searcher::new(4).unwrap().search(game, limits, &Control::new(), |_| ()).lines.remove(0)
}

fn best(position: &str, rules: Rules) -> (String, Score) {
    let line = best_line(&Game::from_usi(position, rules).unwrap(), &Limits::depth(10));
    (line.moves[0].to_string(), line.score)
}

#[test]
fn the_search_finds_a_mate_in_each_position_of_the_suite() {
    for case in cases(MATES) {
        let (game, plies) =
            (Game::from_usi(case[0], Rules::Standard).unwrap(), case[1].parse::<u32>().unwrap());
        let line = best_line(&game, &Limits { mate: Some(plies), ..Limits::nodes(200_000) });
        assert_eq!(line.score, Score::Mate(plies as i32), "{}", case[0]);
        assert!(case[2].split(' ').any(|mv| mv == line.moves[0].to_string()), "{}", case[0]);
    }
}

#[test]
fn the_search_sees_most_long_mates() {
    let sample = cases(LONG_MATES).into_iter().step_by(3);
    let (seen, missed): (Vec<_>, Vec<_>) = sample.partition(|case| {
        let game = case[0].parse().unwrap();
        matches!(best_line(&game, &Limits::nodes(500_000)).score, Score::Mate(1..))
    });
    assert!(seen.len() > missed.len(), "{missed:#?}");
}

#[test]
fn nothing_of_a_network_outlasts_it() {
    let mut other = Weights::from_bytes(BUILT_IN).unwrap();
    other.hidden.iter_mut().chain(&mut other.policy).for_each(|weight| *weight /= 2);
    let game = Game::new(Position::start(), Rules::Standard);
    let (mut searcher, limits) = (Searcher::new(4).unwrap(), Limits::nodes(10_000));
    let mut best_by = |evaluator| {
        searcher.set_evaluator(evaluator);
        searcher.search(&game, &limits, &Control::new(), |_| ()).lines.remove(0)
    };
    let expected = best_line(&game, &limits);
    assert_ne!(best_by(Evaluator::from_bytes(&other.to_bytes()).unwrap()), expected);
    assert_eq!(best_by(Evaluator::default()), expected);
}

#[test]
fn the_prince_answers_a_mate_only_where_the_preset_lets_it() {
    let mated_but_for_the_elephant = "4k4/9/9/E8/9/9/4p4/4g4/4K4 b";
    assert!(best(mated_but_for_the_elephant, Rules::Standard).0.starts_with("9d"));
    let game = Game::from_usi(mated_but_for_the_elephant, Rules::FairyStockfish).unwrap();
    assert_eq!(
        Searcher::new(1).unwrap().search(&game, &Limits::depth(3), &Control::new(), |_| ()).lines,
        []
    );
}

#[test]
fn a_spare_royal_is_traded_for_a_dragon_and_a_hanging_last_one_is_taken() {
    assert_eq!(best("k8/pp7/4g4/4+r4/4+E4/9/9/7PP/7GK b", Rules::Standard).0, "5e5d");
    let (mv, score) = best("4k4/9/p8/9/9/9/9/9/K4R3 w moves 5a4a", Rules::Standard);
    assert_eq!((&mv[..4], score), ("4i4a", Score::Mate(1)));
}

#[test]
fn the_history_decides_repetition_and_perpetual_check() {
    // White is a rook down, and can make the fourth occurrence.
    let shuffle = |count| {
        format!(
            "4k4/9/p8/9/9/9/P8/9/R3K4 b moves {}5i5h 5a5b 5h5i",
            "5i5h 5a5b 5h5i 5b5a ".repeat(count)
        )
    };
    assert_eq!(best(&shuffle(2), Rules::Standard), ("5b5a".into(), Score::Cp(0)));
    assert!(best(&shuffle(0), Rules::Standard).1.value() < -200);

    let checks = format!(
        "4k4/9/p8/9/5R3/9/P8/9/K8 b moves {}4e5e 5a4a 5e4e",
        "4e5e 5a4a 5e4e 4a5a ".repeat(2)
    );
    assert_eq!(best(&checks, Rules::Standard), ("4a5a".into(), Score::Mate(1)));
    assert_eq!(best(&checks, Rules::FairyStockfish), ("4a5a".into(), Score::Cp(0)));
}

#[test]
fn the_bare_king_rule_and_the_move_limit_are_followed() {
    assert_eq!(best("4k4/9/9/9/p8/9/9/9/R3K4 b", Rules::BareKing), ("9i9e".into(), Score::Mate(2)));
    let mut game =
        Game::from_usi("4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b - 101", Rules::Standard).unwrap();
    for (limit, score) in [(103, Score::Mate(3)), (102, Score::Cp(0))] {
        game.set_max_plies(limit);
        assert_eq!(best_line(&game, &Limits::depth(10)).score, score);
    }
}

/// Whether the mover can force a win within `plies`, by trying everything on the referee.
fn can_win(game: &Game, attacker: Color, plies: u32) -> bool {
    let after = |&mv| {
        let mut next = game.clone();
        next.play(mv).unwrap();
        can_win(&next, attacker, plies - 1)
    };
    match game.outcome() {
        Some(outcome) => outcome.winner == Some(attacker),
        None if plies == 0 => false,
        None if game.position().side_to_move() == attacker => game.legal_moves().iter().any(after),
        None => game.legal_moves().iter().all(after),
    }
}

#[test]
fn the_prover_agrees_with_trying_everything_under_each_preset() {
    let (mut rng, mut wins) = (fastrand::Rng::with_seed(3), 0);
    for case in cases(MATES) {
        for &rules in Rules::ALL {
            let full: Position = case[0].parse().unwrap();
            let thinned = full.placement().filter(|(_, piece)| {
                piece.kind.role() == taishi_core::Role::Royal || rng.u8(..4) > 0
            });
            let game =
                Game::new(Position::compose(thinned, full.side_to_move(), 0).unwrap(), rules);
            let limits = MateLimits { plies: Some(3), ..MateLimits::default() };
            let proved = match prove_mate(&game, &limits) {
                Solution { proof: Proof::Mate, line, .. } => Some(line.len() as u32),
                _ => None,
            };
            assert_eq!(
                proved,
                (1..=3).find(|&plies| can_win(&game, full.side_to_move(), plies)),
                "{game} {rules}"
            );
            wins += usize::from(proved.is_some());
        }
    }
    assert!(wins > 30);
}

#[test]
fn a_problem_needs_no_king_for_its_attacker() {
    let solve = |sfen: &str| match prove_mate(
        &sfen.parse().unwrap(),
        &MateLimits { plies: Some(5), ..MateLimits::default() },
    ) {
        Solution { proof: Proof::Mate, line, .. } => Some(line.len()),
        _ => None,
    };
    assert_eq!(solve("4k4/9/4PG3/9/9/9/9/9/9 b"), Some(1));
    assert_eq!(solve("4k4/9/2+N3+P2/5+R3/3p5/9/1P1P5/9/9 b"), Some(3));
    assert_eq!(solve("4k4/9/9/9/4P4/9/9/9/9 b"), None);
    assert_eq!(solve("4K4/9/4pg3/9/9/9/9/9/9 b"), None);
}
