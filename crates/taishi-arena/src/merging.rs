//! One result from several folders: the shards of a run, and runs from other openings.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::store::{read_games, read_settings};
use crate::{Settings, Standings};

/// The result of a match from the folders of its parts. They may differ in their shard, their seed
/// or openings, and their number of games. A game that is in two counts once.
pub fn merge(folders: &[PathBuf]) -> Result<Standings> {
    let files = folders.iter().map(|folder| read_settings(folder)).collect::<Result<Vec<_>>>()?;
    let first = files.first().context("no folder was given")?;
    // Each set of openings is a run, as long as the longest of its folders.
    let (mut runs, mut run_of_folder) = (Vec::<(&str, u64)>::new(), Vec::new());
    for (folder, file) in folders.iter().zip(&files) {
        let (Settings { openings, games, .. }, mut alike) = (&file.settings, file.clone());
        alike.settings.openings.clone_from(&first.settings.openings);
        (alike.settings.games, alike.settings.shard) = (first.settings.games, first.settings.shard);
        let differences = alike.differences(first);
        ensure!(
            differences.is_empty(),
            "{} is not part of the match in {}: {}",
            folder.display(),
            folders[0].display(),
            differences.join("; ")
        );
        let run = runs.iter().position(|run| run.0 == openings).unwrap_or_else(|| {
            runs.push((openings, 0));
            runs.len() - 1
        });
        runs[run].1 = runs[run].1.max(*games);
        run_of_folder.push(run);
    }

    let games = runs.iter().fold(0, |sum: u64, run| sum.saturating_add(run.1));
    let mut standings = Standings::new(Settings { games, shard: (1, 1), ..first.settings.clone() });
    standings.may_stop_early = first.settings.shard.1 == 1 && runs.len() == 1;
    let mut seen = HashSet::new();
    for ((folder, file), run) in folders.iter().zip(&files).zip(run_of_folder) {
        read_games(folder, &file.settings, |game| {
            if seen.insert((run, game.game)) {
                standings.add_from_run(run, game);
            }
            Ok(())
        })?;
    }
    Ok(standings)
}
