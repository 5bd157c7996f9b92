//! The search and the prover find the mates of the suites, and follow the rules of each preset.

use taishi_core::{Color, Game, Position, Role, Rules};
use taishi_nnue::{BUILT_IN, Weights};
use taishi_search::{
    Control, Evaluator, Limits, Line, MAX_MATE_PLIES, MateLimits, Proof, Score, Searcher,
};

use crate::support::prove_mate;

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

/// The best move and its score, at depth 10.
fn best(position: &str, rules: Rules) -> (String, Score) {
    let line = best_line(&Game::from_usi(position, rules).unwrap(), &Limits::depth(10));
    (line.moves[0].to_string(), line.score)
}

#[test]
fn the_search_finds_a_mate_in_each_position_of_the_suite() {
    for case in cases(MATES) {
        let [sfen, plies, winning_moves, ..] = case[..] else { panic!("{case:?} lacks a field") };
        let game = Game::from_usi(sfen, Rules::Standard).unwrap();
        let plies: u32 = plies.parse().unwrap();
        let line = best_line(&game, &Limits { mate: Some(plies), ..Limits::nodes(200_000) });
        assert_eq!(line.score, Score::Mate(plies as i32), "{sfen}");
        assert!(winning_moves.split(' ').any(|mv| mv == line.moves[0].to_string()), "{sfen}");
    }
}

#[test]
fn the_search_sees_nearly_nine_long_mates_in_ten() {
    let limits = Limits { mate: Some(MAX_MATE_PLIES), ..Limits::nodes(1_000_000) };
    let mut missed = cases(LONG_MATES);
    missed.retain(|case| {
        !matches!(best_line(&case[0].parse().unwrap(), &limits).score, Score::Mate(1..))
    });
    assert!(missed.len() <= 6, "it misses {} of 47: {missed:#?}", missed.len());
}

#[test]
fn the_prover_proves_nine_long_mates_in_ten() {
    let limits = MateLimits { nodes: Some(10_000_000), any_win: true, ..MateLimits::default() };
    let mut missed = cases(LONG_MATES);
    missed.retain(|case| prove_mate(&case[0].parse().unwrap(), &limits).plies().is_none());
    assert!(missed.len() <= 5, "it misses {} of 47: {missed:#?}", missed.len());
}

#[test]
fn changing_the_evaluator_leaves_no_trace_of_the_old_one() {
    let mut other = Weights::from_bytes(BUILT_IN).unwrap();
    other.hidden.iter_mut().chain(&mut other.policy).for_each(|weight| *weight /= 2);
    let game = Game::new(Position::start(), Rules::Standard);
    let mut searcher = Searcher::new(4).unwrap();
    let limits = Limits::nodes(10_000);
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
    let (mv, _) = best(mated_but_for_the_elephant, Rules::Standard);
    assert!(mv.starts_with("9d"));
    let game = Game::from_usi(mated_but_for_the_elephant, Rules::FairyStockfish).unwrap();
    let report =
        Searcher::new(1).unwrap().search(&game, &Limits::depth(3), &Control::new(), |_| ());
    assert_eq!(report.lines, []);
}

#[test]
fn a_spare_royal_is_traded_for_a_dragon_and_a_hanging_last_one_is_taken() {
    let (mv, _) = best("k8/pp7/4g4/4+r4/4+E4/9/9/7PP/7GK b", Rules::Standard);
    assert_eq!(mv, "5e5d");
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
    let (_, score) = best(&shuffle(0), Rules::Standard);
    assert!(score.value() < -200);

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

/// Whether the `attacker` can force a win within `plies`, found by trying every line with only the rules.
fn can_win(game: &Game, attacker: Color, plies: u32) -> bool {
    let wins_after = |&mv| {
        let mut next = game.clone();
        next.play(mv).unwrap();
        can_win(&next, attacker, plies - 1)
    };
    match game.outcome() {
        Some(outcome) => outcome.winner == Some(attacker),
        None if plies == 0 => false,
        None if game.position().side_to_move() == attacker => {
            game.legal_moves().iter().any(wins_after)
        }
        None => game.legal_moves().iter().all(wins_after),
    }
}

/// The length of the shortest mate within `plies`, by the prover.
fn proved_mate(game: &Game, plies: u32) -> Option<u32> {
    let solution = prove_mate(game, &MateLimits { plies: Some(plies), ..MateLimits::default() });
    (solution.proof == Proof::Mate).then_some(solution.line.len() as u32)
}

#[test]
fn the_prover_agrees_with_trying_everything_under_each_preset() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut wins = 0;
    for case in cases(MATES) {
        let full: Position = case[0].parse().unwrap();
        let attacker = full.side_to_move();
        for &rules in Rules::ALL {
            // A quarter of the pieces are removed, so that some mates vanish and others appear.
            let thinned = full
                .placement()
                .filter(|(_, piece)| piece.kind.role() == Role::Royal || rng.u8(..4) > 0);
            let game = Game::new(Position::compose(thinned, attacker, 0).unwrap(), rules);
            let proved = proved_mate(&game, 3);
            let truth = (1..=3).find(|&plies| can_win(&game, attacker, plies));
            assert_eq!(proved, truth, "{game} {rules}");
            wins += usize::from(proved.is_some());
        }
    }
    assert!(wins > 30);
}

#[test]
fn a_problem_needs_no_king_for_its_attacker() {
    let solve = |sfen: &str| proved_mate(&sfen.parse().unwrap(), 5);
    assert_eq!(solve("4k4/9/4PG3/9/9/9/9/9/9 b"), Some(1));
    assert_eq!(solve("4k4/9/2+N3+P2/5+R3/3p5/9/1P1P5/9/9 b"), Some(3));
    assert_eq!(solve("4k4/9/9/9/4P4/9/9/9/9 b"), None);
    assert_eq!(solve("4K4/9/4pg3/9/9/9/9/9/9 b"), None);
}
