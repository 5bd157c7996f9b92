//! The positions that `--starts` names.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use taishi_core::{Game, Position, Rules};
use taishi_record::{Found, Handicap, Source};

use super::sources;
use super::terminal::warn_user;

/// Each name is a handicap's, a position, or a file or folder of positions or games. Of a game, the last position is taken.
pub(crate) fn read(names: &[PathBuf], rules: Rules) -> Result<Vec<Position>> {
    let mut starts = Vec::new();
    for name in names {
        if let Some(handicap) =
            Handicap::USUAL.iter().find(|it| name.as_os_str() == it.name() && !name.exists())
        {
            starts.push(handicap.position());
            continue;
        }
        let before = starts.len();
        for found in
            sources::expand(std::slice::from_ref(name))?.into_iter().flat_map(Source::positions)
        {
            match found {
                Found::Note(note) => warn_user!("note: {note}"),
                Found::Bad(place, cause) => bail!(place.describe(&cause)),
                Found::Game(place, record, _) => {
                    let start = *record.game(rules).position();
                    let is_open = Game::new(start, rules).outcome().is_none()
                        && !start.is_checked(!start.side_to_move());
                    ensure!(
                        is_open,
                        place.describe("no game can start here, as it is decided already")
                    );
                    starts.push(start);
                }
            }
        }
        ensure!(starts.len() > before, "{} has no position to start from", name.display());
    }
    Ok(starts)
}
