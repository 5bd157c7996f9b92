//! A match's folder. `games.jsonl` is the truth: each game is one appended line, and all else can be
//! rebuilt from it, so a crash at any moment costs only the games in play.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use taishi_output::{is_locked_by_another, replace};
use taishi_record::{MATCH_GAMES as GAMES, MATCH_SETTINGS as SETTINGS, pgn};
use taishi_tablebase::Tables;

use crate::pgn_file::{self, PgnFile};
use crate::{GameLine, Settings, Standings};

const VERSION: u32 = 1;
const MAX_LINE: u64 = 64 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SettingsFile<T> {
    version: u32,
    pub(crate) settings: T,
    /// How many tables of solved endings adjudicate, beside the built-in ones, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tables: Option<usize>,
    /// It tells them from others of the same number. A match that an earlier release began has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tables_checksum: Option<u32>,
}

impl SettingsFile<Settings> {
    pub(crate) fn differences(&self, earlier: &Self) -> Vec<String> {
        let mut differences = self.settings.differences(&earlier.settings);
        if self.tables != earlier.tables {
            let [was, is] = [earlier, self].map(|file| {
                file.tables.map_or("unset".into(), |count| format!("a folder of {count}"))
            });
            differences.push(format!("tables was {was} and is now {is}"));
        } else if self
            .tables_checksum
            .zip(earlier.tables_checksum)
            .is_some_and(|(is, was)| is != was)
        {
            differences.push("tables was a folder with other endings".into());
        }
        differences
    }
}

/// A set of places in the schedule. Games finish nearly in order, so it stays small.
#[derive(Clone, Default)]
pub(crate) struct Done {
    all_below: u64,
    others: BTreeSet<u64>,
}

impl Done {
    pub(crate) fn contains(&self, place: u64) -> bool {
        place < self.all_below || self.others.contains(&place)
    }

    fn insert(&mut self, place: u64) -> bool {
        let is_new = !self.contains(place) && self.others.insert(place);
        while self.others.remove(&self.all_below) {
            self.all_below += 1;
        }
        is_new
    }
}

pub(crate) struct Store {
    folder: PathBuf,
    games: File,
    pub(crate) pgn: PgnFile,
    /// The games that were in the folder when it was opened.
    pub(crate) done: Done,
}

pub(crate) fn read_settings(folder: &Path) -> Result<SettingsFile<Settings>> {
    let path = folder.join(SETTINGS);
    let read = || {
        let text = taishi_record::text::decode(&fs::read(&path)?)?;
        let SettingsFile::<serde_json::Value> { version, settings, tables, tables_checksum } =
            serde_json::from_str(&text)?;
        ensure!(
            version == VERSION,
            "it has format version {version}, and this Taishi reads only version {VERSION}"
        );
        let settings: Settings = serde_json::from_value(settings)?;
        let is_sound =
            settings.engines.len() > 1 && (1..=settings.shard.1).contains(&settings.shard.0);
        ensure!(is_sound, "it needs two engines, and a shard I/N with I from 1 to N");
        Ok(SettingsFile { version, settings, tables, tables_checksum })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Visits a folder's games, and gives the length of the file without a last line that was cut short.
pub(crate) fn read_games(
    folder: &Path,
    settings: &Settings,
    mut visit: impl FnMut(&GameLine) -> Result<()>,
) -> Result<u64> {
    let path = folder.join(GAMES);
    let mut file = BufReader::new(
        File::open(&path).with_context(|| format!("cannot read {}", path.display()))?,
    );
    let (mut length, mut bytes) = (0, Vec::new());
    for number in 1_u64.. {
        bytes.clear();
        if file.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            let game = GameLine::parse(text);
            if game.is_err() && !bytes.ends_with(b"\n") && file.fill_buf()?.is_empty() {
                break;
            }
            let checked = game.and_then(|game| {
                ensure!(
                    (1..=settings.total_games()).contains(&game.game),
                    "this match has no game {}",
                    game.game
                );
                visit(&game)
            });
            checked.with_context(|| format!("{}, line {number}", path.display()))?;
        }
        length += bytes.len() as u64;
    }
    Ok(length)
}

impl Store {
    /// Opens or creates a folder, and adds the games that it has to `standings`.
    pub(crate) fn open(
        folder: &Path,
        settings: &Settings,
        tables: Option<&Tables>,
        standings: &mut Standings,
    ) -> Result<Self> {
        let shown = folder.display();
        // Windows will not shorten a file that is open only for appending.
        let open = |()| {
            File::options()
                .create(true)
                .truncate(false)
                .read(true)
                .write(true)
                .open(folder.join(GAMES))
        };
        let mut games = fs::create_dir_all(folder)
            .and_then(open)
            .with_context(|| format!("cannot write to {shown}"))?;
        if is_locked_by_another(&games) {
            bail!("another match is running in {shown}. Give each shard its own folder");
        }
        let rules = settings.rules.parse()?;
        let mut wanted = SettingsFile {
            version: VERSION,
            settings: settings.clone(),
            tables: tables.map(|tables| tables.count(rules)),
            tables_checksum: tables.and_then(Tables::checksum),
        };
        let earlier = folder.join(SETTINGS).exists().then(|| read_settings(folder)).transpose()?;
        if let Some(earlier) = &earlier {
            // A match can grow or shrink, since no game depends on how many there are.
            let mut resized = earlier.clone();
            resized.settings.games = settings.games;
            let differences = wanted.differences(&resized);
            ensure!(
                differences.is_empty(),
                "{shown} holds a match with other settings: {}. Use another folder",
                differences.join("; ")
            );
        } else {
            let has_games = games.metadata()?.len() > 0
                || fs::metadata(folder.join(pgn_file::NAME)).is_ok_and(|pgn| pgn.len() > 0);
            ensure!(!has_games, "{shown} has games but no {SETTINGS}. Use another folder");
        }
        let stored = earlier.as_ref().map_or(settings, |earlier| &earlier.settings);
        let mut done = Done::default();
        let length = read_games(folder, stored, |game| {
            // It shrinks to no fewer than the games that it has.
            wanted.settings.games =
                wanted.settings.games.max(2 * settings.fixture(game.game - 1).opening + 2);
            if done.insert(settings.place(game.game - 1)) {
                standings.add(game);
            }
            Ok(())
        })?;
        let pgn = PgnFile::open(folder, &|visit| {
            let mut seen = Done::default();
            let visited = read_games(folder, stored, |game| {
                if seen.insert(settings.place(game.game - 1)) {
                    visit(&pgn::write(&game.to_record()?))?;
                }
                Ok(())
            });
            visited.map(drop)
        })?;
        if earlier.is_none_or(|earlier| earlier.settings.games != wanted.settings.games) {
            replace(&folder.join(SETTINGS), |file| {
                Ok(serde_json::to_writer_pretty(file, &wanted)?)
            })?;
        }
        end_with_a_line(&mut games, length).with_context(|| format!("cannot write to {shown}"))?;
        Ok(Self { folder: folder.to_owned(), games, pgn, done })
    }

    pub(crate) fn append(&mut self, game: &GameLine) -> Result<()> {
        let mut write = || -> Result<()> {
            self.games.write_all((serde_json::to_string(game)? + "\n").as_bytes())?;
            self.pgn.append(&pgn::write(&game.to_record()?))
        };
        write().with_context(|| format!("cannot record a game in {}", self.folder.display()))
    }

    /// Frees the folder for a corrected command, if the match failed before its first game.
    pub(crate) fn abandon_if_empty(self) {
        if self.games.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(self.folder.join(SETTINGS));
        }
    }
}

/// Cuts a file to a length, and leaves it ready for a new line at its end.
fn end_with_a_line(file: &mut File, length: u64) -> std::io::Result<()> {
    let mut last = [b'\n'];
    file.set_len(length)?;
    if length > 0 {
        file.seek(SeekFrom::Start(length - 1)).and_then(|_| file.read_exact(&mut last))?;
    }
    file.write_all(if last == [b'\n'] { b"" } else { b"\n" })
}
