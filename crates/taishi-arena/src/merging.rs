//! One result from several folders: the shards of a run, and runs from other openings.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::standings::hash;
use crate::store::{read_games, read_settings};
use crate::{Settings, Standings};

/// The folders whose games are numbered as one series.
struct Run<'a> {
    openings: &'a str,
    /// For each pairing, in the longest of them.
    length: u64,
    /// The hash of each game, by its number.
    games: HashMap<u64, u64>,
}

/// The result of a match from the folders of its parts. They may differ in their shard, their seed
/// or openings, and their number of games. A game that is in two counts once.
pub fn merge(folders: &[PathBuf]) -> Result<Standings> {
    let files = folders.iter().map(|folder| read_settings(folder)).collect::<Result<Vec<_>>>()?;
    let first = files.first().context("no folder was given")?;
    let (mut runs, mut run_of_folder) = (Vec::<Run<'_>>::new(), Vec::new());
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
        let mut own = HashMap::new();
        read_games(folder, &file.settings, |game| {
            own.entry(game.game).or_insert(hash((&game.sfen, &game.moves, &game.winner)));
            Ok(())
        })?;
        // On a clock the same openings give other games, and those are another run.
        let agrees = |run: &Run<'_>| {
            run.openings == openings
                && own
                    .iter()
                    .all(|(number, game)| run.games.get(number).is_none_or(|known| known == game))
        };
        let run = runs.iter().position(agrees).unwrap_or_else(|| {
            runs.push(Run { openings, length: 0, games: HashMap::new() });
            runs.len() - 1
        });
        runs[run].length = runs[run].length.max(*games);
        runs[run].games.extend(own);
        run_of_folder.push(run);
    }

    let games = runs.iter().fold(0, |sum: u64, run| sum.saturating_add(run.length));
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
