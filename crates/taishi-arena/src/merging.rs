//! One result from several folders: the shards of a run, and runs from other openings.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use taishi_pool::Shard;

use crate::error::{Error, Result};
use crate::settings_file::SettingsFile;
use crate::standings::hash;
use crate::store::read_games;
use crate::{Settings, Standings};

/// The games of one or more folders that are numbered as one series.
struct Run {
    /// The fingerprint of its openings.
    openings: String,
    /// The games planned for each pairing, in the longest of its folders.
    planned_games: u64,
    /// The hash of each game, by the game's number.
    game_hashes: HashMap<u64, u64>,
}

impl Run {
    fn read(folder: &Path, settings: &Settings) -> Result<Self> {
        let mut game_hashes = HashMap::new();
        read_games(folder, settings, |game| {
            game_hashes.entry(game.game).or_insert(hash((&game.sfen, &game.moves, &game.winner)));
            Ok(())
        })?;
        Ok(Self { openings: settings.openings.clone(), planned_games: settings.games, game_hashes })
    }

    /// Whether the two runs have the same openings, and the same game under each number that both
    /// have. Equal openings are not enough: games on a clock are not repeatable, so a second match
    /// from the same openings counts as another run.
    fn agrees_with(&self, other: &Self) -> bool {
        self.openings == other.openings
            && other.game_hashes.iter().all(|(number, other_hash)| {
                self.game_hashes.get(number).is_none_or(|own_hash| own_hash == other_hash)
            })
    }

    fn absorb(&mut self, other: Self) {
        self.planned_games = self.planned_games.max(other.planned_games);
        self.game_hashes.extend(other.game_hashes);
    }
}

/// Adds a folder's games to the run that they agree with, or else as a new run. Gives that run's index.
fn add_to_runs(runs: &mut Vec<Run>, part: Run) -> usize {
    if let Some(index) = runs.iter().position(|run| run.agrees_with(&part)) {
        runs[index].absorb(part);
        return index;
    }
    runs.push(part);
    runs.len() - 1
}

/// The result of a match from the folders of its parts. The parts may differ in their shard, their
/// seed or openings, and their number of games. A game that is in two folders counts once.
pub fn merge(folders: &[PathBuf]) -> Result<Standings> {
    let files: Vec<_> =
        folders.iter().map(|folder| SettingsFile::read(folder)).collect::<Result<_>>()?;
    let first = files.first().ok_or_else(|| Error::invalid("no folder was given"))?;

    let mut runs = Vec::new();
    let mut run_of_folder = Vec::new();
    for (folder, file) in folders.iter().zip(&files) {
        let changes = file.obstacles_to_pooling(first)?;
        if !changes.is_empty() {
            let differences =
                changes.iter().map(|change| change.between(&folders[0], folder)).collect();
            return Err(Error::OtherMatch {
                folder: folder.clone(),
                first: folders[0].clone(),
                differences,
            });
        }
        run_of_folder.push(add_to_runs(&mut runs, Run::read(folder, &file.settings)?));
    }

    let games = runs.iter().map(|run| run.planned_games).fold(0, u64::saturating_add);
    let mut standings =
        Standings::new(Settings { games, shard: Shard::WHOLE, ..first.settings.clone() });
    standings.may_stop_early = first.settings.shard.is_whole() && runs.len() == 1;
    let mut counted = HashSet::new();
    for ((folder, file), run) in folders.iter().zip(&files).zip(run_of_folder) {
        read_games(folder, &file.settings, |game| {
            if counted.insert((run, game.game)) {
                standings.add_from_run(run, game);
            }
            Ok(())
        })?;
    }
    Ok(standings)
}
