//! Choosing the rule preset (the variant of the rules) for a match in which the user names no
//! preset.

use std::path::Path;
use std::time::Duration;

use taishi_core::Rules;

use crate::error::{Error, Result};
use crate::settings_file::SettingsFile;
use crate::spec::THIS_PROGRAM;
use crate::{EngineSpec, player};

/// The preset that a match is to be played under.
pub struct PresetChoice {
    /// The chosen preset.
    pub rules: Rules,
    /// Why the preset was chosen. It is `None` for the standard preset.
    pub reason: Option<String>,
}

/// Chooses the preset of the match that is stored in `folder`, or else the one that every engine plays.
pub fn choose_preset(
    engines: &[EngineSpec],
    folder: Option<&Path>,
    timeout: Duration,
) -> Result<PresetChoice> {
    if let Some(folder) = folder
        && let Some(stored) = SettingsFile::read_if_present(folder)?
    {
        let rules = stored.settings.rules.parse()?;
        let reason =
            (rules != Rules::Standard).then(|| "the stored match was begun under it".into());
        return Ok(PresetChoice { rules, reason });
    }

    // Taishi plays every preset, so only other engines are asked.
    let mut engines_with_one_preset = engines
        .iter()
        .filter(|spec| spec.cmd != THIS_PROGRAM)
        .filter_map(|spec| Some((&spec.name, player::only_preset(spec, timeout)?)));
    let Some((name, rules)) = engines_with_one_preset.next() else {
        return Ok(PresetChoice { rules: Rules::Standard, reason: None });
    };
    for (other, other_rules) in engines_with_one_preset {
        if other_rules != rules {
            return Err(Error::Invalid(format!(
                "{name} plays the preset {rules} and {other} plays {other_rules}, so either may forfeit a game over a rule. Choose one with --rules"
            )));
        }
    }
    Ok(PresetChoice { rules, reason: Some(format!("{name} plays no other")) })
}
