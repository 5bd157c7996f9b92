//! How the settings of two matches differ, in the words of the command line.
//!
//! Whether a setting differs is decided by its serialised form alone. The special cases here only choose its name and
//! the spelling of its values, so a field that has none is still compared, and is named as its flag would be.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::limit::TimeControl;

/// One setting that differs between an earlier match and a later one.
pub(crate) struct Change {
    setting: String,
    earlier: String,
    later: String,
}

impl Change {
    fn new(setting: String, values: [&Value; 2], show: impl Fn(&Value) -> String) -> Self {
        let [earlier, later] =
            values.map(|value| if value.is_null() { "not set".into() } else { show(value) });
        Self { setting, earlier, later }
    }

    /// The change as a clause about one folder's match, then and now.
    pub(crate) fn over_time(&self) -> String {
        format!("{} was {} and is now {}", self.setting, self.earlier, self.later)
    }

    /// The change as a clause about the matches in two folders.
    pub(crate) fn between(&self, earlier_folder: &Path, later_folder: &Path) -> String {
        let Self { setting, earlier, later } = self;
        let [earlier_folder, later_folder] = [earlier_folder, later_folder].map(Path::display);
        format!("{setting} is {earlier} in {earlier_folder} but {later} in {later_folder}")
    }
}

/// Every change from the `earlier` serialised settings to the `later` ones.
pub(crate) fn list(earlier: &Value, later: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    for (field, values) in differing_fields([earlier, later]) {
        match (field, values) {
            ("engines", [Value::Array(earlier), Value::Array(later)]) => {
                changes.extend(engine_changes(earlier, later));
            }
            _ => {
                changes
                    .push(Change::new(flag_name(field), values, |value| flag_text(field, value)));
            }
        }
    }
    changes
}

/// Each field that differs between two objects, with its two values. A missing field is null.
fn differing_fields(objects: [&Value; 2]) -> impl Iterator<Item = (&str, [&Value; 2])> {
    let names: BTreeSet<_> =
        objects.into_iter().filter_map(Value::as_object).flat_map(Map::keys).collect();
    names
        .into_iter()
        .map(move |name| (name.as_str(), objects.map(|object| &object[name])))
        .filter(|(_, [earlier, later])| earlier != later)
}

fn engine_changes(earlier: &[Value], later: &[Value]) -> Vec<Change> {
    let mut changes = Vec::new();
    if earlier.len() != later.len() {
        let counts = [earlier, later].map(|engines| Value::from(engines.len()));
        changes.push(Change::new("the number of engines".into(), counts.each_ref(), plain_text));
    }
    for ((earlier, later), number) in earlier.iter().zip(later).zip(1..) {
        changes
            .extend(of_engine([earlier, later], |key| format!("the key {key} of engine {number}")));
    }
    changes
}

/// Every change between the serialised keys of two engines. `setting` gives the words for a key.
pub(crate) fn of_engine(engines: [&Value; 2], setting: impl Fn(&str) -> String) -> Vec<Change> {
    let mut changes = Vec::new();
    for (key, values) in differing_fields(engines) {
        match key {
            "options" => changes.extend(differing_fields(values).map(|(name, values)| {
                Change::new(setting(&format!("option.{name}")), values, plain_text)
            })),
            "tc" => changes.push(Change::new(setting(key), values, time_control_text)),
            _ => changes.push(Change::new(setting(key), values, plain_text)),
        }
    }
    changes
}

/// What the user calls a field of the settings.
fn flag_name(field: &str) -> String {
    match field {
        "gauntlet" => "--tournament".into(),
        "openings" => "the choice of openings (--openings or --seed)".into(),
        "tables_checksum" => "the checksum of --tables".into(),
        _ => format!("--{}", field.replace('_', "-")),
    }
}

/// A field's value as the user would give it to the flag.
fn flag_text(field: &str, value: &Value) -> String {
    match (field, value) {
        ("gauntlet", Value::Bool(true)) => "gauntlet".into(),
        ("gauntlet", Value::Bool(false)) => "round-robin".into(),
        (_, Value::Bool(true)) => "set".into(),
        (_, Value::Bool(false)) => "not set".into(),
        ("shard", _) => format!("{}/{}", value[0], value[1]),
        ("sprt", _) => {
            let numbers = ["elo0", "elo1", "alpha", "beta"].map(|name| plain_text(&value[name]));
            format!("{} with --sprt-model {}", numbers.join(","), plain_text(&value["model"]))
        }
        ("tables", _) => format!("a folder of {value} tables"),
        _ => plain_text(value),
    }
}

fn time_control_text(value: &Value) -> String {
    TimeControl::deserialize(value).map_or_else(|_| plain_text(value), |tc| tc.to_string())
}

/// A value without JSON's punctuation. A list and a set of keys are quoted as they are in a shell.
fn plain_text(value: &Value) -> String {
    let quoted = |words: Vec<String>| format!("'{}'", words.join(" "));
    match value {
        Value::String(text) if text.is_empty() => "''".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => quoted(items.iter().map(word_text).collect()),
        Value::Object(keys) => {
            quoted(keys.iter().map(|(key, value)| format!("{key}={}", plain_text(value))).collect())
        }
        _ => value.to_string(),
    }
}

/// One word of a list. It keeps its double quotes if it has spaces, so that it does not look like several.
fn word_text(word: &Value) -> String {
    match word.as_str() {
        Some(text) if !text.is_empty() && !text.contains(' ') => text.into(),
        _ => word.to_string(),
    }
}
