//! A match's `match.json`, and whether two such files describe the same match.
//!
//! The files are compared in their serialised form, so a new field counts without being listed anywhere. Only the
//! fields that *may* differ are named.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use taishi_output::replace;
use taishi_record::MATCH_SETTINGS;
use taishi_tablebase::Tables;

use crate::Settings;
use crate::changes::{self, Change};
use crate::error::{Error, OrCannot, Result};

/// Version 2 added `no_swap`, which changes what a game's number means.
const VERSION: u32 = 2;

/// A match can grow or shrink when it is resumed, since no game depends on how many there are.
const MAY_DIFFER_WHEN_RESUMING: &[&str] = &["games"];
/// Folders that are pooled may also be other shards, or runs from other openings.
const MAY_DIFFER_WHEN_POOLING: &[&str] = &["games", "openings", "shard"];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SettingsFile {
    version: u32,
    pub(crate) settings: Settings,
    /// How many endgame tablebases adjudicate, beside the built-in ones, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tables: Option<usize>,
    /// The checksum of those tablebases, which distinguishes two sets of the same size. Older files
    /// lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tables_checksum: Option<u32>,
}

/// The part of the file that every version has.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl SettingsFile {
    pub(crate) fn new(settings: &Settings, tables: Option<&Tables>) -> Result<Self> {
        let rules = settings.rules.parse()?;
        Ok(Self {
            version: VERSION,
            settings: settings.clone(),
            tables: tables.map(|tables| tables.count(rules)),
            tables_checksum: tables.and_then(Tables::checksum),
        })
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MATCH_SETTINGS);
        Self::read_file(&path).or_cannot("read", &path)
    }

    pub(crate) fn read_if_present(folder: &Path) -> Result<Option<Self>> {
        if folder.join(MATCH_SETTINGS).exists() { Self::read(folder).map(Some) } else { Ok(None) }
    }

    fn read_file(path: &Path) -> Result<Self> {
        let text = taishi_record::text::decode(&fs::read(path)?).map_err(Error::invalid)?;
        // The version is read first, because another version's settings may have any shape.
        let Header { version } = serde_json::from_str(&text)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Invalid(format!(
                "it has format version {version}, and this Taishi reads only versions 1 to {VERSION}"
            )));
        }
        let file: Self = serde_json::from_str(&text)?;
        if file.settings.engines.len() < 2 || !file.settings.shard.is_valid() {
            return Err(Error::invalid("it needs two engines, and a shard I/N with I from 1 to N"));
        }
        Ok(file)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        replace(&folder.join(MATCH_SETTINGS), |file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    /// Each change that keeps this match from resuming in the folder of an `earlier` one.
    pub(crate) fn obstacles_to_resuming(&self, earlier: &Self) -> Result<Vec<Change>> {
        self.differences(earlier, MAY_DIFFER_WHEN_RESUMING)
    }

    /// Each change that keeps this match's games from being counted with those of `other`.
    pub(crate) fn obstacles_to_pooling(&self, other: &Self) -> Result<Vec<Change>> {
        self.differences(other, MAY_DIFFER_WHEN_POOLING)
    }

    fn differences(&self, earlier: &Self, ignored: &[&str]) -> Result<Vec<Change>> {
        let mut now = self.fields()?;
        let mut before = earlier.fields()?;
        let mut ignored = ignored.to_vec();
        // The checksum adds nothing if the counts differ, and cannot be compared if one is missing.
        if self.tables != earlier.tables
            || self.tables_checksum.is_none()
            || earlier.tables_checksum.is_none()
        {
            ignored.push("tables_checksum");
        }
        now.retain(|name, _| !ignored.contains(&name.as_str()));
        before.retain(|name, _| !ignored.contains(&name.as_str()));
        Ok(changes::list(&before.into(), &now.into()))
    }

    /// The serialised fields of the settings, and then those of the tables, which the file has beside them.
    fn fields(&self) -> Result<Map<String, Value>> {
        let mut fields = fields_of(&self.settings)?;
        let is_setting = |name: &str| !["version", "settings"].contains(&name);
        fields.extend(fields_of(self)?.into_iter().filter(|(name, _)| is_setting(name)));
        Ok(fields)
    }
}

fn fields_of(value: impl Serialize) -> Result<Map<String, Value>> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

#[cfg(test)]
mod tests {
    use taishi_pool::Shard;

    use super::*;
    use crate::{EloModel, EngineSpec, Sprt};

    fn file(tables: Option<usize>, tables_checksum: Option<u32>) -> SettingsFile {
        let settings = Settings {
            engines: EngineSpec::parse_all(&[], &[]).unwrap(),
            gauntlet: false,
            no_swap: false,
            games: 4,
            rules: "standard".into(),
            max_plies: 512,
            openings: "random with seed 1".into(),
            draw: None,
            resign: None,
            sprt: None,
            shard: Shard::WHOLE,
        };
        SettingsFile { version: VERSION, settings, tables, tables_checksum }
    }

    fn obstacles(later: &SettingsFile, earlier: &SettingsFile) -> Vec<String> {
        later.obstacles_to_resuming(earlier).unwrap().iter().map(Change::over_time).collect()
    }

    #[test]
    fn another_shard_can_be_pooled_but_not_resumed() {
        let whole = file(None, None);
        let mut part = whole.clone();
        part.settings.games = 8;
        part.settings.shard = Shard { index: 1, count: 3 };
        assert!(part.obstacles_to_pooling(&whole).unwrap().is_empty());
        assert_eq!(obstacles(&part, &whole), ["--shard was 1/1 and is now 2/3"]);
    }

    #[test]
    fn tables_are_compared_by_their_number_and_by_any_checksum() {
        let stored = file(Some(2), Some(7));
        let with = |tables, checksum| obstacles(&file(tables, checksum), &stored);
        assert!(with(Some(2), None).is_empty());
        assert_eq!(with(Some(2), Some(8)), ["the checksum of --tables was 7 and is now 8"]);
        assert_eq!(
            with(Some(3), Some(8)),
            ["--tables was a folder of 2 tables and is now a folder of 3 tables"]
        );
        assert_eq!(with(None, None), ["--tables was a folder of 2 tables and is now not set"]);
    }

    #[test]
    fn each_change_is_told_in_the_words_of_the_command_line() {
        let earlier = file(None, None);
        let mut later = earlier.clone();
        let engines = ["tc=40/60+0.5 option.Threads=2 arg=-v", "ponder=true", ""];
        later.settings = Settings {
            engines: EngineSpec::parse_all(&engines.map(String::from), &[]).unwrap(),
            gauntlet: true,
            no_swap: true,
            rules: "bare-king".into(),
            max_plies: 20,
            openings: "random with seed 2".into(),
            resign: Some("score=500".parse().unwrap()),
            sprt: Some(Sprt::parse("0,5", EloModel::Logistic, 2).unwrap()),
            ..later.settings
        };
        let expected = [
            "the number of engines was 2 and is now 3",
            "the key args of engine 1 was '' and is now '-v'",
            "the key option.Threads of engine 1 was not set and is now 2",
            "the key tc of engine 1 was 10+0.1 and is now 40/60+0.5",
            "the key ponder of engine 2 was not set and is now true",
            "--tournament was round-robin and is now gauntlet",
            "--max-plies was 512 and is now 20",
            "--no-swap was not set and is now set",
            "the choice of openings (--openings or --seed) was random with seed 1 and is now random with seed 2",
            "--resign was not set and is now 'movecount=4 score=500 twosided=false'",
            "--rules was standard and is now bare-king",
            "--sprt was not set and is now 0.0,5.0,0.05,0.05 with --sprt-model logistic",
        ];
        assert_eq!(obstacles(&later, &earlier), expected);
    }
}
