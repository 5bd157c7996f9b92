//! Our binary files. They are large and end in a checksum, so the input is a list of changes to a
//! sound file, whose checksum is then put right.

use std::path::Path;

use taishi_core::{Position, Rules};
use taishi_nnue::{Network, Weights};
use taishi_tablebase::{Prober, Tables};
use taishi_train::Recipe;

const NETWORK: &[u8] = include_bytes!("../../data/v2/network.nnue");
const CHECKPOINT: &[u8] = include_bytes!("../../data/v2/checkpoint.bin");
const GAMES: &[u8] = include_bytes!("../../data/v1/games.bin");
const TABLE: &[u8] =
    include_bytes!("../../../crates/taishi-tablebase/built-in/KGvK.standard.table");
const GAMES_HEADER: usize = 12;

/// Each change is an offset, from the end if it is negative, and a byte. The checksum is of all that follows `summed_from`.
fn changed(sound: &[u8], changes: &[(i16, u8)], cut: u8, summed_from: usize) -> Vec<u8> {
    let mut bytes = sound[..sound.len() - 4 - usize::from(cut).saturating_sub(250)].to_vec();
    for &(offset, byte) in changes {
        let index = isize::from(offset).rem_euclid(bytes.len() as isize);
        bytes[index as usize] = byte;
    }
    bytes.extend(crc32fast::hash(&bytes[summed_from..]).to_le_bytes());
    bytes
}

fn probe(folder: &Path) {
    let mut prober = Prober::new(&Tables::open(folder).unwrap());
    for sfen in ["8K/9/9/9/9/9/G8/1k7/9 b", "4k3G/9/4K4/9/9/9/9/9/9 w"] {
        // The built-in table stands in for a damaged one.
        assert!(prober.probe(&sfen.parse().unwrap(), Rules::Standard).is_some());
    }
}

pub fn file((kind, cut, changes): (u8, u8, Vec<(i16, u8)>)) {
    let folder = tempfile::tempdir().unwrap();
    let store = |name: &str, sound: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, changed(sound, &changes, cut, 0)).map(|()| path).unwrap()
    };
    match kind % 4 {
        0 => {
            if let Ok(weights) = Weights::from_bytes(&changed(NETWORK, &changes, cut, 0)) {
                Network::new(&weights).evaluate(&Position::start());
            }
        }
        1 => _ = Recipe::of_checkpoint(&store("checkpoint", CHECKPOINT)),
        2 => probe(store("KGvK.standard.table", TABLE).parent().unwrap()),
        _ => {
            let plies = u16::from_le_bytes([GAMES[GAMES_HEADER], GAMES[GAMES_HEADER + 1]]);
            let first_game = &GAMES[..GAMES_HEADER + 22 + 4 * usize::from(plies)];
            crate::text::games(&changed(first_game, &changes, cut, GAMES_HEADER));
        }
    }
}
