//! A match's folder. `games.jsonl` is the authoritative record: each game is one appended line, and
//! all else can be rebuilt from it, so a crash at any moment costs only the games in play.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use taishi_output::is_locked_by_another;
use taishi_record::{MATCH_GAMES, MATCH_PGN, MATCH_SETTINGS, pgn};
use taishi_tablebase::Tables;

use crate::changes::Change;
use crate::error::{Error, OrCannot, Result};
use crate::pgn_file::PgnFile;
use crate::settings_file::SettingsFile;
use crate::{GameLine, Settings, Standings};

const MAX_LINE_BYTES: u64 = 64 << 20;

/// A set of places in the schedule. Games finish nearly in order, so it stays small.
#[derive(Clone, Default)]
pub(crate) struct PlaceSet {
    /// Every place below this one is in the set.
    first_missing: u64,
    /// The places above `first_missing` that are in the set.
    later: BTreeSet<u64>,
}

impl PlaceSet {
    pub(crate) fn contains(&self, place: u64) -> bool {
        place < self.first_missing || self.later.contains(&place)
    }

    /// Adds a place, and says whether it is new.
    fn insert(&mut self, place: u64) -> bool {
        if self.contains(place) {
            return false;
        }
        self.later.insert(place);
        while self.later.remove(&self.first_missing) {
            self.first_missing += 1;
        }
        true
    }
}

/// A match's folder, open for adding games.
pub(crate) struct Store {
    folder: PathBuf,
    games_file: File,
    pub(crate) pgn: PgnFile,
    /// The games that were in the folder when it was opened.
    pub(crate) played: PlaceSet,
}

impl Store {
    /// Opens or creates a folder, and adds the games that it has to `standings`.
    pub(crate) fn open(
        folder: &Path,
        settings: &Settings,
        tables: Option<&Tables>,
        standings: &mut Standings,
    ) -> Result<Self> {
        let mut games_file = open_games_file(folder).or_cannot("write to", folder)?;
        if is_locked_by_another(&games_file) {
            return Err(Error::Claimed(folder.to_owned()));
        }

        let mut wanted = SettingsFile::new(settings, tables)?;
        let earlier = SettingsFile::read_if_present(folder)?;
        match &earlier {
            Some(earlier) => ensure_same_match(folder, &wanted, earlier)?,
            None => ensure_no_games(folder, &games_file)?,
        }

        let stored_settings = earlier.as_ref().map_or(settings, |earlier| &earlier.settings);
        let mut played = PlaceSet::default();
        let intact_length = read_games(folder, stored_settings, |game| {
            let number = game.game - 1;
            // A match shrinks no further than to the last opening that it has played.
            let openings_played = settings.fixture(number).opening + 1;
            let games_played = openings_played * settings.games_per_round();
            wanted.settings.games = wanted.settings.games.max(games_played);
            if played.insert(settings.place_in_schedule(number)) {
                standings.add(game);
            }
            Ok(())
        })?;
        let pgn =
            PgnFile::open(folder, &|visit| read_games_as_pgn(folder, stored_settings, visit))?;

        if earlier.is_none_or(|earlier| earlier.settings.games != wanted.settings.games) {
            wanted.write(folder)?;
        }
        prepare_to_append(&mut games_file, intact_length).or_cannot("write to", folder)?;
        Ok(Self { folder: folder.to_owned(), games_file, pgn, played })
    }

    pub(crate) fn append(&mut self, game: &GameLine) -> Result<()> {
        self.append_to_both_files(game).or_cannot("record a game in", &self.folder)
    }

    fn append_to_both_files(&mut self, game: &GameLine) -> Result<()> {
        let line = serde_json::to_string(game)? + "\n";
        self.games_file.write_all(line.as_bytes())?;
        self.pgn.append(&pgn::write(&game.to_record()?))
    }

    /// Frees the folder for a corrected command, if the match failed before its first game.
    pub(crate) fn abandon_if_empty(self) {
        if self.games_file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(self.folder.join(MATCH_SETTINGS));
        }
    }
}

fn open_games_file(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // The file is not in append mode, because Windows will not shorten such a file.
    File::options()
        .create(true)
        .truncate(false)
        .read(true)
        .write(true)
        .open(folder.join(MATCH_GAMES))
}

fn ensure_same_match(folder: &Path, wanted: &SettingsFile, earlier: &SettingsFile) -> Result<()> {
    let changes = wanted.obstacles_to_resuming(earlier)?;
    if !changes.is_empty() {
        let differences = changes.iter().map(Change::over_time).collect();
        return Err(Error::OtherSettings { folder: folder.to_owned(), differences });
    }
    Ok(())
}

/// Games whose settings are unknown must be neither added to nor overwritten.
fn ensure_no_games(folder: &Path, games_file: &File) -> Result<()> {
    let has_games = games_file.metadata()?.len() > 0
        || fs::metadata(folder.join(MATCH_PGN)).is_ok_and(|pgn| pgn.len() > 0);
    if has_games {
        return Err(Error::Invalid(format!(
            "{} has games but no {MATCH_SETTINGS}. Use another folder",
            folder.display()
        )));
    }
    Ok(())
}

/// Visits a folder's games, and returns the file's intact length, which excludes a truncated last
/// line.
pub(crate) fn read_games(
    folder: &Path,
    settings: &Settings,
    mut visit: impl FnMut(&GameLine) -> Result<()>,
) -> Result<u64> {
    let path = folder.join(MATCH_GAMES);
    let file = File::open(&path).or_cannot("read", &path)?;
    let mut reader = BufReader::new(file);
    let mut check_and_visit = |game: GameLine| {
        let is_scheduled = (1..=settings.total_games()).contains(&game.game);
        if !is_scheduled {
            return Err(Error::Invalid(format!("this match has no game {}", game.game)));
        }
        visit(&game)
    };
    let mut intact_length = 0;
    let mut bytes = Vec::new();
    for line_number in 1_u64.. {
        bytes.clear();
        if reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            let game = GameLine::parse(text).map_err(Error::from);
            let was_cut_short =
                game.is_err() && !bytes.ends_with(b"\n") && reader.fill_buf()?.is_empty();
            if was_cut_short {
                break;
            }
            game.and_then(&mut check_and_visit)
                .map_err(|error| error.at(format!("{}, line {line_number}", path.display())))?;
        }
        intact_length += bytes.len() as u64;
    }
    Ok(intact_length)
}

/// Visits the PGN of a folder's games. A game that is stored twice is visited once.
fn read_games_as_pgn(
    folder: &Path,
    settings: &Settings,
    visit: &mut dyn FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut seen = PlaceSet::default();
    read_games(folder, settings, |game| {
        if seen.insert(settings.place_in_schedule(game.game - 1)) {
            visit(&pgn::write(&game.to_record()?))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Cuts a file to a length, and leaves its cursor at the start of a new line at its end.
fn prepare_to_append(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    if length == 0 {
        return Ok(());
    }
    let mut last_byte = [0];
    file.seek(SeekFrom::Start(length - 1))?;
    file.read_exact(&mut last_byte)?;
    if last_byte != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(())
}
