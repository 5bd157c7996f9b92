//! The prover and the tables confirm each exercise of the Learn tab.

use std::collections::BTreeSet;

use serde::Deserialize;
use taishi_core::{Color, Game, Kind, Move, Reason};
use taishi_engine::{Engine, Knowledge, MateLimits, Options, Proof, Solution, Watch};

/// The longest win that an ending may need, so that it stays short for a newcomer.
const MAX_ENDING_PLIES: u32 = 15;
/// How far the prover looks for White's win after a move that is to survive.
const SURVIVAL_PLIES: u32 = 7;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exercise {
    id: String,
    chapter: Chapter,
    piece: Option<String>,
    sfen: String,
    goal: Goal,
    solution: Vec<String>,
    title: [String; 2],
    task: [String; 2],
    lesson: [String; 2],
}

/// The chapters, in teaching order.
#[derive(Clone, Copy, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
enum Chapter {
    Pieces,
    Promotion,
    Prince,
    Mates,
    Endings,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Goal {
    Mate,
    Survive,
    Ending,
}

impl Exercise {
    fn game(&self) -> Game {
        self.sfen.parse().unwrap()
    }

    fn moves(&self) -> Vec<Move> {
        self.solution.iter().map(|mv| mv.parse().unwrap()).collect()
    }
}

fn exercises() -> Vec<Exercise> {
    serde_json::from_str(include_str!("../../taishi/web/learn/exercises.json")).unwrap()
}

fn exercises_with(goal: Goal) -> Vec<Exercise> {
    let chosen: Vec<_> = exercises().into_iter().filter(|exercise| exercise.goal == goal).collect();
    assert!(!chosen.is_empty());
    chosen
}

/// Searches every line of this many plies for a win by the side to move.
fn prove(game: &Game, plies: u32) -> Solution {
    let options = Options { hash_megabytes: 1, ..Options::default() };
    let mut engine = Engine::new(options, Knowledge::default()).unwrap();
    let limits = MateLimits { plies: Some(plies), alternatives: true, ..MateLimits::default() };
    engine.prove(game, &limits, Watch::default()).unwrap().solution
}

#[test]
fn each_exercise_has_its_own_id_both_languages_and_a_position_for_black() {
    let exercises = exercises();
    assert!(exercises.is_sorted_by_key(|exercise| exercise.chapter));
    let mut ids = BTreeSet::new();
    for exercise in &exercises {
        let id = &exercise.id;
        assert!(ids.insert(id), "{id}");
        for [english, japanese] in [&exercise.title, &exercise.task, &exercise.lesson] {
            assert!(!english.is_empty() && !japanese.is_ascii(), "{id}");
        }
        assert!(exercise.piece.iter().all(|piece| Kind::from_symbol(piece).is_some()), "{id}");

        let position = *exercise.game().position();
        assert_eq!(position.side_to_move(), Color::Black, "{id}");
        assert!(!position.is_checked(Color::White), "{id}");
        let kings = position.placement().filter(|(_, piece)| piece.kind == Kind::King);
        assert_eq!(kings.count(), 2, "{id}");
    }
}

#[test]
fn each_unpromoted_piece_has_an_exercise_in_which_it_moves() {
    let mut taught = BTreeSet::new();
    for exercise in exercises().iter().filter(|exercise| exercise.chapter == Chapter::Pieces) {
        let moved = exercise.game().position().kind_at(exercise.moves()[0].from()).unwrap();
        assert_eq!(exercise.piece.as_deref(), Some(moved.symbol()), "{}", exercise.id);
        taught.insert(moved.symbol());
    }
    let unpromoted = Kind::ALL.into_iter().filter(|kind| !kind.is_promoted());
    assert_eq!(taught, unpromoted.map(Kind::symbol).collect());
}

#[test]
fn each_of_blacks_moves_in_a_mate_is_the_only_one_that_wins_so_fast() {
    for exercise in exercises_with(Goal::Mate) {
        let id = &exercise.id;
        let moves = exercise.moves();
        assert!(matches!(moves.len(), 1 | 3), "{id}");
        let mut game = exercise.game();
        for (played, &mv) in moves.iter().enumerate() {
            if game.position().side_to_move() == Color::Black {
                let plies_left = (moves.len() - played) as u32;
                let solution = prove(&game, plies_left);
                assert_eq!(
                    (solution.proof, solution.plies()),
                    (Proof::Mate, Some(plies_left)),
                    "{id}"
                );
                assert_eq!(
                    (solution.line[0], solution.alternatives),
                    (mv, Some(Vec::new())),
                    "{id}"
                );
            }
            game.play(mv).unwrap();
        }
        assert_eq!(game.outcome().map(|outcome| outcome.reason), Some(Reason::Checkmate), "{id}");
    }
}

#[test]
fn only_the_solutions_first_move_survives() {
    for exercise in exercises_with(Goal::Survive) {
        let id = &exercise.id;
        let moves = exercise.moves();
        let mut game = exercise.game();
        let survives = |&mv: &Move| {
            let mut after = game.clone();
            after.play(mv).unwrap();
            prove(&after, SURVIVAL_PLIES).proof == Proof::NoWin
        };
        let surviving: Vec<_> = game.legal_moves().into_iter().filter(survives).collect();
        assert_eq!(surviving, moves[..1], "{id}");

        for mv in moves {
            game.play(mv).unwrap();
        }
        assert_eq!(game.outcome(), None, "{id}");
        if exercise.chapter == Chapter::Prince {
            let royal = game.position().lone_royal(Color::Black).unwrap();
            assert_eq!(game.position().kind_at(royal), Some(Kind::Prince), "{id}");
        }
    }
}

#[test]
fn each_ending_is_a_short_win_in_the_built_in_tables() {
    for exercise in exercises_with(Goal::Ending) {
        let id = &exercise.id;
        let value = Knowledge::default().probe_tables(&exercise.game()).unwrap();
        assert_eq!(value.result(), "win", "{id}");
        assert!(value.plies().is_some_and(|plies| plies <= MAX_ENDING_PLIES), "{id}");
        assert!(exercise.solution.is_empty(), "{id}");
    }
}
