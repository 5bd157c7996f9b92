//! The engine as a library's user meets it.

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};

use taishi_engine::{
    Engine, Error, Files, Game, Knowledge, Limits, MateLimits, Options, Progress, Proof, Score,
    Skill, Watch,
};
use taishi_record::Record;

fn engine(threads: usize) -> Engine {
    Engine::new(Options { hash_megabytes: 1, threads, ..Options::default() }, Knowledge::default())
        .unwrap()
}

fn record() -> Record {
    Record::from_game(&"startpos moves 7g7f 3c3d 2g2f 2b8h+ 7i8h".parse().unwrap())
}

struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _: &str) -> io::Result<(Box<dyn io::Read + '_>, u64)> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Whatever its name, a file holds a network that never changes.
struct FrozenNetwork;

impl Files for FrozenNetwork {
    fn open(&self, _: &str) -> io::Result<(Box<dyn io::Read + '_>, u64)> {
        let bytes = include_bytes!("../../../tests/data/frozen.nnue");
        Ok((Box::new(&bytes[..]), bytes.len() as u64))
    }
}

#[test]
fn a_callback_stops_each_kind_of_work_that_has_no_limit() {
    for threads in [1, 3] {
        let mut engine = engine(threads);
        let game = Game::default();
        let endless = Limits::default();
        let no_limit = MateLimits { nodes: Some(u64::MAX), ..MateLimits::default() };
        let stop =
            || {
                Watch::new(|progress| {
                    if matches!(progress, Progress::Working) { Break(()) } else { Continue(()) }
                })
            };
        assert!(engine.choose_move(&game, &endless, stop()).report.best_move().is_some());
        assert!(engine.analyse(&game, &endless, stop()).depth > 1);
        assert!(matches!(
            engine.prove(&game, &no_limit, stop()).unwrap().solution.proof,
            Proof::Unknown
        ));
        assert!(matches!(
            engine.review(record(), Skill::MAX, &endless, stop()),
            Err(Error::Stopped)
        ));
    }
}

#[test]
fn a_panic_in_the_callback_hangs_nothing_and_leaves_the_engine_sound() {
    let mut engine = engine(3);
    let game = Game::default();
    let endless = Limits::default();
    let panic = || Watch::new(|_| panic!("on purpose"));
    assert!(
        catch_unwind(AssertUnwindSafe(|| engine.choose_move(&game, &endless, panic()))).is_err()
    );
    assert!(
        catch_unwind(AssertUnwindSafe(|| engine.review(record(), Skill::MAX, &endless, panic())))
            .is_err()
    );
    engine.set_option("Threads", "1", &NoFiles).unwrap();
    let [used, fresh] = [engine, self::engine(1)]
        .map(|mut engine| engine.analyse(&game, &Limits::depth(8), Watch::default()));
    assert_eq!((used.report.lines, used.report.nodes), (fresh.report.lines, fresh.report.nodes));
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads_and_counts_its_positions() {
    let review = |threads| {
        let mut counts = Vec::new();
        let watch = Watch::new(|progress| {
            if let Progress::Positions { done, total } = progress {
                counts.push((done, total));
            }
            Continue(())
        });
        let review =
            engine(threads).review(record(), Skill::MAX, &Limits::nodes(3_000), watch).unwrap();
        assert!(counts.into_iter().eq((1..=6).map(|done| (done, 6))));
        review
    };
    assert_eq!(review(1), review(4));
}

#[test]
fn with_no_limit_only_the_positions_around_a_doubtful_mark_are_searched_deeply() {
    let moves = "7g7f 3c3d 8h2b+ 3a2b 6g6f 8c8d 1g1f 8d8e 1f1e 8e8f 5i4h 8f8g+";
    let game = format!("startpos moves {moves}").parse().unwrap();
    let mut engine = engine(2);
    engine.set_option("EvalFile", "frozen.nnue", &FrozenNetwork).unwrap();
    let review = |limits: Limits, watch| {
        let record = Record::from_game(&game);
        engine.review(record, Skill::new(8), &limits, watch).unwrap().moves
    };
    let mut glanced = Vec::new();
    let mut shares = Vec::new();
    let watch = Watch::default().with_observer(|progress| match progress {
        Progress::Glanced(chances) => glanced = chances.to_vec(),
        Progress::Positions { done, total } => shares.push(done as f64 / total as f64),
        _ => (),
    });
    let usual = review(Limits::default(), watch);
    let quick = review(Limits::nodes(30_000), Watch::default());
    let deep = review(Limits::nodes(300_000), Watch::default());

    let is_in_doubt = |index: usize| {
        let severity = quick.get(index).map_or(0.0, |judged| judged.severity);
        [5.0, 10.0, 15.0].iter().any(|threshold| (severity - threshold).abs() < 1.0)
    };
    for (index, judged) in usual.iter().enumerate() {
        let expected = if is_in_doubt(index) || is_in_doubt(index + 1) { &deep } else { &quick };
        assert_eq!((judged.score, judged.depth), (expected[index].score, expected[index].depth));
    }
    assert!(usual != quick && usual != deep);
    assert!(glanced[1..].iter().eq(quick.iter().map(|judged| &judged.chance)));
    assert!(shares.is_sorted() && shares.last() == Some(&1.0));
}

#[test]
fn a_hung_bishop_is_marked_even_where_the_game_is_won_without_it() {
    let six_pieces = "2sgkgs2/4e4/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w";
    let game = format!("{six_pieces} moves 4a3b 7g7f 6a7b 8h3c+ 3b3c 2g2f").parse().unwrap();
    let record = Record::from_game(&game);
    let limits = Limits::nodes(20_000);
    let review = engine(1).review(record, Skill::new(10), &limits, Watch::default()).unwrap();
    let marked = review.moves.iter().filter(|judged| judged.lapse.is_some());
    assert!(marked.map(|judged| judged.mv.to_string()).eq(["8h3c+"]));
    assert!(review.moves[3].loss < 5.0);
}

#[test]
fn a_game_that_is_over_scores_as_won_or_lost_for_the_side_to_move() {
    let score = |text: &str| {
        engine(1).analyse(&text.parse().unwrap(), &Limits::depth(1), Watch::default()).score
    };
    assert_eq!(score("4k4/4G4/4P4/9/9/9/9/9/4K4 w"), Score::Lost);
    let checks = "4e5e 5a4a 5e4e 4a5a ".repeat(3);
    assert_eq!(score(&format!("4k4/9/p8/9/5R3/9/P8/9/K8 b moves {checks}")), Score::Lost);
    assert_eq!(
        score(&format!("4k4/9/p8/9/4R4/9/P8/9/K8 w moves {}", "5a4a 5e4e 4a5a 4e5e ".repeat(3))),
        Score::Won
    );
}

#[test]
fn a_refused_option_has_a_typed_error_and_changes_nothing() {
    let mut engine = engine(1);
    let before = engine.options().clone();
    assert!(matches!(engine.set_option("Nonsense", "1", &NoFiles), Err(Error::UnknownOption(_))));
    for (name, value) in [("Hash", "0"), ("EvalFile", "a.nnue"), ("UCI_Elo", "9")] {
        assert!(matches!(engine.set_option(name, value, &NoFiles), Err(Error::OptionValue { .. })));
    }
    assert_eq!(
        (engine.options(), engine.knowledge().network_name()),
        (&before, Knowledge::BUILT_IN)
    );
}

#[test]
fn a_rating_picks_the_level_only_while_strength_is_limited() {
    let mut engine = engine(1);
    for (name, value, level) in [
        ("UCI_Elo", "500", 20),
        ("UCI_LimitStrength", "true", 1),
        ("UCI_Elo", "2850", 19),
        ("UCI_LimitStrength", "false", 20),
        ("Skill Level", "-20", 1),
    ] {
        engine.set_option(name, value, &NoFiles).unwrap();
        assert_eq!(engine.options().level(), Skill::new(level), "{name} {value}");
    }
}

#[test]
fn the_built_in_book_is_whole_and_gives_games_that_differ() {
    let (book, faults) =
        taishi_engine::book::Index::read(&include_bytes!("../books/taishi.db")[..]).unwrap();
    assert!(faults.is_empty() && &book == Knowledge::default().book());

    let mut options = Options { hash_megabytes: 1, ..Options::default() };
    options.own_book = true;
    let mut engine = Engine::new(options, Knowledge::default()).unwrap();
    engine.seed(1);
    let opening = |_| {
        let mut game = Game::default();
        engine.new_game();
        for _ in 0..10 {
            let choice = engine.choose_move(&game, &Limits::depth(1), Watch::default());
            game.play(choice.report.best_move().unwrap()).unwrap();
        }
        game.position().hash()
    };
    let distinct = (0..400).map(opening).collect::<std::collections::HashSet<_>>().len();
    assert!(distinct >= 200, "{distinct}");
}

#[test]
fn an_analysis_gives_the_chances_for_its_own_material() {
    let mut engine =
        Engine::new(Options { hash_megabytes: 1, ..Options::default() }, Knowledge::default())
            .unwrap();
    let draws = ["startpos", "3gk4/9/4p4/9/9/9/4P4/9/4KG3 b"].map(|text| {
        let game: Game = text.parse().unwrap();
        let analysis = engine.analyse(&game, &Limits::depth(6), Watch::default());
        let wdl = analysis.wdl;
        assert_eq!(
            wdl,
            taishi_search::Wdl::of(analysis.score, game.position().occupied().len(), Skill::MAX)
        );
        wdl.draw
    });
    assert!(draws[0] < 700 && draws[1] > 900, "{draws:?}");
}
