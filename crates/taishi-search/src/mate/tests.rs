//! The finder's proofs, checked by a verifier that knows only the rules.

use std::collections::HashMap;

use taishi_core::{Color, Game, Move, Position, Rules};

use super::case::Case;
use super::prover::Prover;
use super::situation::Situation;
use super::{Guide, MateLimits};
use crate::search_guide::SearchGuide;
use crate::{Control, Limits, Line, Report, Score, Searcher};

/// Plays the attacker's strategy against every defence, and asserts that each game is won in time.
struct Verifier<'a> {
    attacker: Color,
    /// The attacker's move, given the plies that are left.
    strategy: &'a mut dyn FnMut(&Position, u32) -> Move,
    /// The positions that have been verified, each with the fewest plies that it was given.
    won: HashMap<u64, u32>,
}

impl Verifier<'_> {
    fn check(&mut self, game: &mut Game, plies: u32) {
        let position = *game.position();
        let occurrences = game.positions().filter(|seen| seen.hash() == position.hash()).count();
        assert_eq!(occurrences, 1, "{game} repeats");
        if let Some(outcome) = game.outcome() {
            assert_eq!(outcome.winner, Some(self.attacker), "{game}");
            return;
        }
        assert!(plies > 0, "{game} is not over");
        if self.won.get(&position.hash()).is_some_and(|&fewest| fewest <= plies) {
            return;
        }
        let is_attacking = position.side_to_move() == self.attacker;
        let moves = if is_attacking {
            vec![(self.strategy)(&position, plies)]
        } else {
            game.legal_moves().to_vec()
        };
        for mv in moves {
            game.play(mv).unwrap();
            self.check(game, plies - 1);
            game.undo();
        }
        self.won.insert(position.hash(), plies);
    }
}

/// Gives the finder a few turns, and verifies what it proves. Returns whether it proved a win.
fn proves(sfen: &str, rules: Rules, guide: &mut dyn Guide, effort: u64) -> bool {
    let start = Game::new(sfen.parse().unwrap(), rules);
    let mut game = start.clone();
    let limits = MateLimits::default();
    let control = Control::new();
    let mut watcher = |_: crate::Progress<'_>| ();
    let mut prover =
        Prover::new(&start, &limits, &taishi_tablebase::Tables::default(), &control, &mut watcher);
    let attacker = game.position().side_to_move();
    let mut case = Case::new(prover.root(attacker), attacker, 25, false);
    for turn in 0..TURNS {
        if case.line.is_some() {
            break;
        }
        prover.start_turn(300_000 << turn);
        // A turn that is interrupted still keeps what it has proved.
        let _ = case.run_finder(&mut prover, guide, effort << turn);
    }
    let Some(line) = case.line else { return false };
    prover.start_turn(u64::MAX);
    let strategy = &mut |position: &Position, plies| {
        let win = prover.find_win(&Situation::new(*position), plies);
        win.ok().flatten().expect("the proof covers every defence").mv
    };
    Verifier { attacker, strategy, won: HashMap::new() }.check(&mut game, line.len() as u32);
    assert!(line.iter().all(|&mv| game.play(mv).is_ok()));
    assert_eq!(game.outcome().unwrap().winner, Some(attacker));
    true
}

/// The finder gets so many turns, each with twice the effort of the last.
const TURNS: u32 = 4;

fn long_mates() -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../tests/data/long-mates.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split('|').next())
}

#[test]
fn every_defence_of_a_long_win_is_answered_under_each_preset() {
    let cases = long_mates().step_by(4).zip(Rules::ALL.iter().cycle());
    let is_proved = |&(sfen, &rules): &(&str, &Rules)| {
        let searcher = &mut Searcher::new(8).unwrap();
        proves(sfen, rules, &mut SearchGuide { searcher, nodes: None }, 2_000)
    };
    let proved = cases.filter(is_proved).count();
    assert!(proved >= 10, "it proves {proved} of 12");
}

/// A guide that calls every position a mate, by a random move.
struct Liar {
    rng: fastrand::Rng,
}

impl Guide for Liar {
    fn stored_move(&mut self, position: &Position) -> Option<(Move, Score)> {
        Some((self.rng.choice(position.legal_moves(Rules::Standard))?, Score::Mate(5)))
    }

    fn suggest(&mut self, game: &Game, _: &Limits, _: &Control, _: &mut dyn FnMut()) -> Report {
        let line = |(mv, score)| Line::exact(game.position(), vec![mv], score, 9);
        Report {
            lines: Vec::from_iter(self.stored_move(game.position()).map(line)),
            ..Report::default()
        }
    }

    fn store_win(&mut self, _: &Position, _: Move, _: u32) {}
}

#[test]
fn a_short_win_is_taken_whatever_longer_one_the_guide_promises() {
    let liar = &mut Liar { rng: fastrand::Rng::with_seed(1) };
    for _ in 0..20 {
        assert!(proves("4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b", Rules::Standard, liar, 1));
    }
}

#[test]
fn a_guide_that_lies_gets_nothing_false_proved() {
    let liar = &mut Liar { rng: fastrand::Rng::with_seed(1) };
    let crushing =
        (0..200).filter(|_| proves("8k/9/6+R1p/5+B3/9/9/9/9/K8 b", Rules::Standard, liar, 1));
    assert!(crushing.count() > 0);
    for _ in 0..200 {
        assert!(!proves("4k4/4g4/9/9/9/9/9/4G4/4K4 b", Rules::Standard, liar, 1));
    }
}
