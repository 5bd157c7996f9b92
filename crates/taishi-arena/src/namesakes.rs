//! Finding engines that have one name in several matches, though their settings differ.

use std::collections::BTreeMap;
use std::path::Path;

use taishi_core::excerpt;

use crate::settings_file::SettingsFile;
use crate::{EngineSpec, changes};

/// A note for each name that stands for different engines in these matches' folders. Games know their players only by
/// name, so whatever adds them up takes such engines for one player.
pub fn notes_on_namesakes(folders: &[&Path]) -> Vec<String> {
    let mut bearers: BTreeMap<String, Vec<(&Path, EngineSpec)>> = BTreeMap::new();
    for &folder in folders {
        // The games can be read without their settings, so a missing or damaged file is no error here.
        let Ok(file) = SettingsFile::read(folder) else { continue };
        for engine in file.settings.engines {
            bearers.entry(engine.name.clone()).or_default().push((folder, engine));
        }
    }
    bearers.values().filter_map(|bearers| note_on(bearers)).collect()
}

/// Tells how the first engine of a name differs from the next one that is unlike it, if there is one.
fn note_on(bearers: &[(&Path, EngineSpec)]) -> Option<String> {
    let (first_folder, first) = bearers.first()?;
    let (other_folder, other) = bearers.iter().find(|(_, engine)| engine != first)?;
    let keys = [first, other].map(|engine| serde_json::json!(engine));
    let differences: Vec<_> = changes::of_engine(keys.each_ref(), |key| key.into())
        .iter()
        .map(|change| change.between(first_folder, other_folder))
        .collect();
    Some(format!(
        "different engines are named '{}', and count as one player: {}. Give each its own name= in `taishi match`",
        excerpt(&first.name),
        differences.join("; ")
    ))
}
