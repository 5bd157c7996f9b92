//! A run's settings as its file stores them, so that a resumed run can tell whether they have changed.
//!
//! The stored form is a struct's serialised form, with a line of `NAME: VALUE` for each field. A new
//! field is therefore stored and compared with no further code. Released files hold the serde
//! names, so those must never change.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// How a field that is `None` is stored.
pub(crate) const NONE: &str = "none";

/// The name and the value of each setting, in the order of the struct's fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredSettings(Vec<(String, String)>);

impl StoredSettings {
    /// Serialises a struct whose fields are numbers, flags and texts.
    pub(crate) fn of(settings: &impl Serialize) -> Self {
        let fields = fields_of(settings).into_iter();
        Self(fields.map(|(name, value)| (name, to_text(value))).collect())
    }

    /// Reads the lines that `Display` writes.
    pub(crate) fn parse(text: &str) -> Self {
        let lines = text.lines().filter_map(|line| line.split_once(": "));
        Self(lines.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(stored_name, _)| stored_name == name)?;
        Some(value)
    }

    /// These settings and one more, which replaces any of the same name.
    pub(crate) fn with(mut self, name: &str, value: &str) -> Self {
        self.0.retain(|(stored_name, _)| stored_name != name);
        self.0.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Reads a struct of numbers and flags back. A field that is not stored is taken from `defaults`.
    pub(crate) fn to_struct<T>(&self, defaults: &T) -> serde_json::Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let mut fields = fields_of(defaults);
        for (name, value) in &mut fields {
            if let Some(stored) = self.get(name) {
                *value = serde_json::from_str(stored)?;
            }
        }
        serde_json::from_value(Value::Object(fields))
    }

    /// Lists each stored setting that has a different value in `now`. An older release stored fewer settings,
    /// and what it did not store cannot be compared.
    pub(crate) fn differences(&self, now: &Self) -> Differences {
        let mut differences = Vec::new();
        for (name, then) in &self.0 {
            let now = now.get(name).unwrap_or(NONE);
            if then != now {
                differences.push(Difference::changed(name, then, now));
            }
        }
        Differences(differences)
    }
}

impl fmt::Display for StoredSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        f.write_str(&lines.join("\n"))
    }
}

fn fields_of(settings: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(settings) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("settings are a struct, which serialises as an object"),
    }
}

fn to_text(value: Value) -> String {
    match value {
        Value::Null => NONE.to_owned(),
        Value::String(text) => text,
        // Fractions are `f32`s, which JSON has widened. Narrowed again, 0.699999988 prints as 0.7.
        Value::Number(number) if number.is_f64() => {
            (number.as_f64().unwrap_or_default() as f32).to_string()
        }
        other => other.to_string(),
    }
}

/// One way in which a run differs from the stored run that it would resume.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Difference {
    #[error("{name} was {then} and is now {now}")]
    Changed { name: String, then: String, now: String },
    #[error("it has had {done} epochs, and {wanted} are asked for")]
    TooManyEpochs { done: u32, wanted: u32 },
}

impl Difference {
    pub(crate) fn changed(name: &str, then: impl fmt::Display, now: impl fmt::Display) -> Self {
        Self::Changed { name: name.to_owned(), then: then.to_string(), now: now.to_string() }
    }

    pub(crate) fn is_about(&self, setting: &str) -> bool {
        matches!(self, Self::Changed { name, .. } if name == setting)
    }
}

/// The settings in which two runs differ. It displays as in `the seed was 1 and is now 2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Differences(pub(crate) Vec<Difference>);

impl Differences {
    pub(crate) const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentences: Vec<_> = self.0.iter().map(Difference::to_string).collect();
        f.write_str(&sentences.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Example {
        #[serde(rename = "the rate")]
        rate: f32,
        #[serde(rename = "the seed")]
        seed: u64,
    }

    #[test]
    fn settings_are_read_as_they_were_written() {
        let defaults = Example { rate: 9.0, seed: 9 };
        for rate in [0.0, 0.7, 8.0, 0.000_04, 1e-30] {
            let example = Example { rate, seed: u64::MAX };
            let text = StoredSettings::of(&example).to_string();
            assert_eq!(text, format!("the rate: {rate}\nthe seed: {}", u64::MAX));
            assert_eq!(StoredSettings::parse(&text).to_struct(&defaults).unwrap(), example);
        }
        let older = StoredSettings::parse("the seed: 2");
        assert_eq!(older.to_struct(&defaults).unwrap(), Example { rate: 9.0, seed: 2 });
    }

    #[test]
    fn settings_are_compared_by_name() {
        let now = StoredSettings::of(&Example { rate: 0.7, seed: 1 });
        for (stored, differences) in [
            ("the seed: 1\nthe rate: 0.7", ""),
            ("the seed: 1", ""),
            ("the seed: 2", "the seed was 2 and is now 1"),
            ("the seed: 1\nthe colour: red", "the colour was red and is now none"),
        ] {
            assert_eq!(StoredSettings::parse(stored).differences(&now).to_string(), differences);
        }
    }
}
