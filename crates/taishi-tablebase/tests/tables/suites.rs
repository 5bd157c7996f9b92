//! The tables against the results of an independent solver, and against themselves.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use taishi_core::{Position, Rules};
use taishi_tablebase::{Build, Material, Name, Prober, Tables, Value};

use crate::{build, named};

/// The fields of each case of a suite whose ending, which is the first field, is `wanted`.
fn cases(suite: &str, wanted: impl Fn(Material) -> bool) -> Vec<Vec<&str>> {
    let lines = suite.lines().filter(|line| !line.starts_with('#'));
    let cases = lines.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    cases.filter(|fields| wanted(fields[0].parse().unwrap())).collect()
}

/// Checks the cases of the endings that are `wanted`. It gives how many single positions it has
/// checked, and how many totals of a whole table.
fn check_suites(tables: &Tables, wanted: impl Fn(Material) -> bool) -> (usize, usize) {
    let mut prober = Prober::new(tables);
    let positions = cases(include_str!("../data/endings.txt"), &wanted);
    for case in &positions {
        check_position(&mut prober, case);
    }
    let totals = cases(include_str!("../data/ending-totals.txt"), &wanted);
    for case in &totals {
        check_totals(tables, &mut prober, case);
    }
    (positions.len(), totals.len())
}

/// Checks a position's value, and that of its three images under the symmetries.
fn check_position(prober: &mut Prober, case: &[&str]) {
    let [ending, sfen, value, rules, ..] = *case else { panic!("too few fields: {case:?}") };
    let position: Position = sfen.parse().unwrap();
    assert_eq!(Material::of(&position), ending.parse().ok());
    for image in [position, position.mirrored(), position.flipped(), position.flipped().mirrored()]
    {
        let found = prober.probe(&image, rules.parse().unwrap());
        assert_eq!(found.unwrap().to_string(), value, "{image} {rules}");
    }
}

/// Checks a table's counts of results, and its longest win.
fn check_totals(tables: &Tables, prober: &mut Prober, case: &[&str]) {
    let [ending, won, drawn, lost, plies, sfen, ..] = *case else {
        panic!("too few fields: {case:?}")
    };
    let name = Name { material: ending.parse().unwrap(), rules: Rules::FairyStockfish };
    let stats = tables.stats(name).unwrap().remove(0);
    assert_eq!(stats.ending, ending);
    let counts = [stats.won, stats.drawn, stats.lost].map(|count| count.to_string());
    assert_eq!(counts, [won, drawn, lost], "{ending}");
    let (longest_plies, longest) = stats.longest_win.unwrap();
    assert_eq!(longest_plies.to_string(), plies, "{ending}");
    for position in [longest, sfen.parse().unwrap()] {
        assert_eq!(prober.probe(&position, name.rules), Some(Value::win(longest_plies as u16)));
    }
}

#[test]
fn the_built_in_tables_agree_with_the_suites() {
    assert_eq!(check_suites(&Tables::default(), |material| material.pieces() == 3), (99, 11));
}

#[test]
fn the_built_in_tables_are_what_a_build_makes_and_pass_verification() {
    let folder = tempfile::tempdir().unwrap();
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("built-in");
    let mut counts = HashMap::new();
    for &rules in Rules::ALL {
        let tables = build(folder.path(), &Material::all(3), rules);
        for &name in tables.names().iter().filter(|name| name.rules == rules) {
            if rules == Rules::FairyStockfish {
                assert_eq!(tables.stats(name), Tables::default().stats(name));
            } else {
                let read_from = |folder: &Path| fs::read(folder.join(name.to_string())).unwrap();
                assert!(read_from(folder.path()) == read_from(&built_in), "{name}");
            }
            *counts.entry(rules).or_insert(0) += 1;
        }
        for material in named("K+EvK KEvK KLvK") {
            assert_eq!(tables.verify(Name { material, rules }, |_| ()), Ok(()));
        }
    }
    assert_eq!(counts.into_values().collect::<Vec<_>>(), [11; 3]);
}

#[test]
fn gold_against_gold_agrees_with_the_suites_and_each_preset_has_its_own_table() {
    let folder = tempfile::tempdir().unwrap();
    let golds = named("KGvKG");
    let lost_by_checking: Position = "G8/1k7/9/K1g6/9/9/9/9/9 b".parse().unwrap();
    let tables = build(folder.path(), &golds, Rules::FairyStockfish);
    assert_eq!(Prober::new(&tables).probe(&lost_by_checking, Rules::Standard), None);
    let tables = build(folder.path(), &golds, Rules::Standard);
    assert_eq!(check_suites(&tables, |material| material == golds[0]), (13, 1));
    crate::games::check_perpetual_check(&tables, lost_by_checking);

    // Without its own table, the other preset gets the same values from the standard one.
    let own = tempfile::tempdir().unwrap();
    let file = "KGvKG.fairy-stockfish.table";
    fs::rename(folder.path().join(file), own.path().join(file)).unwrap();
    let mut made = Prober::new(&Tables::open(&own).unwrap());
    let mut derived = Prober::new(&Tables::open(&folder).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut position = lost_by_checking;
    for _ in 0..3_000 {
        let value = made.probe(&position, Rules::FairyStockfish);
        assert!(
            value.is_some() && value == derived.probe(&position, Rules::FairyStockfish),
            "{position}"
        );
        // The random walk starts again at the end of a game, and after about 40 plies.
        position = match rng.choice(position.legal_moves(Rules::Standard)) {
            Some(mv) if rng.u8(..40) > 0 => position.after_unchecked(mv),
            _ => lost_by_checking,
        };
    }
}

#[test]
fn a_plain_build_adds_only_the_tables_in_which_the_presets_differ() {
    let plan = Build::plan("no such folder", &Material::all(4), None).unwrap();
    let (standard, others) = plan.names().split_at(134);
    assert!(standard.iter().all(|name| name.rules == Rules::Standard));
    let names: Vec<_> = others.iter().map(ToString::to_string).collect();
    assert_eq!(names.len(), 11, "{names:?}");
    assert!(names.contains(&"KRvKE.fairy-stockfish.table".into()), "{names:?}");
}

#[test]
#[ignore = "needs TAISHI_TABLES, a folder with all four-piece tables of standard and fairy-stockfish"]
fn all_tables_agree_with_the_suites() {
    let tables = Tables::open(std::env::var("TAISHI_TABLES").unwrap()).unwrap();
    assert_eq!(check_suites(&tables, |_| true), (260, 26));
}

#[test]
#[ignore = "takes minutes, and 5 GB of memory"]
fn a_table_of_five_pieces_gives_each_position_the_value_of_its_best_move() {
    let folder = tempfile::tempdir().unwrap();
    let rules = Rules::Standard;
    let mut prober = Prober::new(&build(folder.path(), &named("KGGvKG"), rules));
    let longest: Position = "1g2G4/9/9/9/9/9/9/K6G1/8k b".parse().unwrap();
    assert_eq!(prober.probe(&longest, rules), Some(Value::win(195)));

    let mut rng = fastrand::Rng::with_seed(1);
    let mut position = longest;
    for _ in 0..5_000 {
        let moves = position.legal_moves(rules);
        let best = moves.iter().map(|&mv| prober.probe_move(&position, mv, rules).unwrap()).max();
        assert!(best.is_none() || prober.probe(&position, rules) == best, "{position}");
        let next = rng.choice(moves).map(|mv| position.after_unchecked(mv));
        position = next.filter(|next| next.occupied().len() == 5).unwrap_or(longest);
    }
}

#[test]
fn endings_are_named_and_ordered() {
    for (typed, name) in
        [("kgvk", "KGvK"), ("KvK+P", "KGvK"), ("KGGvK+R", "K+RvKGG"), (" +E+SvKPL", "KGvKLP")]
    {
        assert_eq!(typed.parse::<Material>().unwrap().to_string(), name);
    }
    for (typed, cause) in [
        ("KG", "a v"),
        ("KQvK", "'Q'"),
        ("GvK", "needs a king"),
        ("KR+RvK", "more rooks"),
        ("KKvK", "+E"),
        ("K+GvK", "'+G'"),
    ] {
        assert!(typed.parse::<Material>().unwrap_err().to_string().contains(cause), "{typed}");
    }
    assert_eq!([3, 4].map(|pieces| Material::all(pieces).len()), [11, 11 + 66 + 57]);
    assert_eq!(Material::with_successors(named("KRvKG")), named("K+RvK KGvK KRvK K+RvKG KRvKG"));
}
