//! Files that are not what they should be.

use std::fs;

use taishi_core::{Position, Rules};
use taishi_tablebase::{Build, Error, Name, Prober, Tables, Value};

use crate::{build, named};

const GOLD: &str = "KGvK.standard.table";

#[test]
fn a_cut_renamed_or_foreign_file_is_named_and_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(GOLD);
    // The pawn promotes to a gold, so this builds the gold's table too.
    let endings = named("KPvK");
    build(folder.path(), &endings, Rules::Standard);
    build(folder.path(), &endings, Rules::BareKing);
    fs::write(folder.path().join("notes.txt"), "not ours").unwrap();
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    let whole = read(GOLD);
    let other_ending = read("KPvK.standard.table");
    let other_preset = read("KGvK.bare-king.table");
    let version_2 = [&whole[..8], &[2], &whole[9..]].concat();
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "should have"),
        (&whole[..20], "cut short"),
        (&other_ending, "another ending"),
        (&other_preset, "another ending or preset"),
        (&version_2, "version 2"),
        (&[b'x'; 500], "not a Taishi table"),
    ] {
        fs::write(&path, bytes).unwrap();
        let tables = Tables::open(folder.path()).unwrap();
        let faults: Vec<_> = tables.take_faults().iter().map(Error::to_string).collect();
        assert!(
            matches!(&faults[..], [fault] if fault.contains(GOLD) && fault.contains(cause)),
            "{faults:?}"
        );
        assert_eq!(tables.to_string(), "1 table for standard, 2 for bare-king");
        let plan = Build::plan(folder.path(), &endings, Rules::Standard).unwrap();
        assert_eq!((plan.names().len(), plan.faults().len()), (1, 1));
        plan.run(|_| ()).unwrap();
        assert!(fs::read(&path).unwrap() == whole);
    }
}

/// The gold on each square of the first eight ranks, with each side to move.
fn gold_positions() -> Vec<Position> {
    let mut positions = Vec::new();
    for square in 0..72 {
        let mut ranks = vec!["9".to_owned(); 8];
        ranks[square / 9] = format!("{}G{}", square % 9, 8 - square % 9).replace('0', "");
        for side in ["b", "w"] {
            positions.push(format!("{}/K7k {side}", ranks.join("/")).parse().unwrap());
        }
    }
    positions
}

#[test]
fn a_changed_byte_is_found_and_never_gives_a_wrong_value() {
    const END_OF_HEADER: usize = 48;
    const END_OF_INDEX: usize = 700;
    let folder = tempfile::tempdir().unwrap();
    let rules = Rules::Standard;
    let name = Name { material: named("KGvK")[0], rules };
    build(folder.path(), &[name.material], rules);
    let path = folder.path().join(GOLD);
    let whole = fs::read(&path).unwrap();
    let positions = gold_positions();
    let mut sound = Prober::new(&Tables::default());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refusals = 0;
    for round in 0..24 {
        let mut bytes = whole.clone();
        // Every other round damages the index.
        let end = if round % 2 == 0 { END_OF_INDEX } else { whole.len() };
        let bit = 1 << rng.u8(..8);
        bytes[rng.usize(END_OF_HEADER..end)] ^= bit;
        fs::write(&path, bytes).unwrap();
        let tables = Tables::open(folder.path()).unwrap();
        assert!(tables.verify(name, |_| ()).unwrap_err().to_string().contains(GOLD));
        let mut prober = Prober::new(&tables);
        for position in &positions {
            assert_eq!(prober.probe(position, rules), sound.probe(position, rules));
        }
        refusals += tables.take_faults().len();
    }
    assert!(refusals > 10, "{refusals}");
}

#[test]
fn version_1_still_opens() {
    let tables = Tables::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1")).unwrap();
    let stats = tables.stats(tables.names()[0]).unwrap().remove(0);
    assert_eq!(
        (stats.ending.as_str(), stats.won, stats.drawn, stats.lost),
        ("KPvK", 285_879, 125_738, 4)
    );
    let (_, longest) = stats.longest_win.unwrap();
    assert_eq!(Prober::new(&tables).probe(&longest, Rules::Standard), Some(Value::win(113)));
}

#[cfg(target_os = "linux")]
#[test]
fn no_table_stays_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut prober = Prober::new(&build(folder.path(), &named("KGvK"), Rules::Standard));
    assert!(prober.probe(&"8K/9/9/9/9/9/G8/1k7/9 b".parse().unwrap(), Rules::Standard).is_some());
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
    let mut open_files = descriptors.flat_map(|descriptor| descriptor.path().read_link());
    assert!(!open_files.any(|file| file.starts_with(folder.path())));
}
