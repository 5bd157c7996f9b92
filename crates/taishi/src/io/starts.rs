//! The positions that `--starts` names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use taishi_core::{Game, Position, Rules};
use taishi_record::{Found, Handicap, Source};

use super::sources;
use super::terminal::print_to_stderr;

/// Reads the start positions. Each name is a handicap, a position, or a file or folder of positions or games. A game
/// supplies its last position.
pub(crate) fn read(names: &[PathBuf], rules: Rules) -> Result<Vec<Position>> {
    let mut starts = Vec::new();
    for name in names {
        let handicap = Handicap::USUAL.iter().find(|handicap| name.as_os_str() == handicap.name());
        match handicap {
            Some(handicap) if !name.exists() => starts.push(handicap.position()),
            _ => starts.extend(positions_in(name, rules)?),
        }
    }
    Ok(starts)
}

fn positions_in(name: &Path, rules: Rules) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for found in sources::expand(&[name.into()])?.into_iter().flat_map(Source::positions) {
        match found {
            Found::Note(note) => print_to_stderr!("note: {note}"),
            Found::Bad(place, cause, _) => bail!(place.describe(&cause)),
            Found::Game(place, record, _) => {
                let start = *record.game(rules).position();
                let is_open = Game::new(start, rules).outcome().is_none()
                    && !start.is_checked(!start.side_to_move());
                ensure!(
                    is_open,
                    place.describe("no game can start here, as it is decided already")
                );
                positions.push(start);
            }
        }
    }
    ensure!(!positions.is_empty(), "{} has no position to start from", name.display());
    Ok(positions)
}
