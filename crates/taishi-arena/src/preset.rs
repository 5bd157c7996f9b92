//! The preset of a match for which the user names none.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use taishi_core::Rules;
use taishi_record::MATCH_SETTINGS;

use crate::store::read_settings;
use crate::{EngineSpec, player};

/// That of the match in the `folder`, or else the one that every engine plays. Unless it is the
/// standard one, it comes with the reason.
pub fn usual_preset(
    engines: &[EngineSpec],
    folder: Option<&Path>,
    timeout: Duration,
) -> Result<(Rules, Option<String>)> {
    if let Some(folder) = folder.filter(|folder| folder.join(MATCH_SETTINGS).exists()) {
        let rules = read_settings(folder)?.settings.rules.parse()?;
        return Ok((
            rules,
            (rules != Rules::Standard).then(|| "the stored match was begun under it".into()),
        ));
    }
    let others = engines.iter().filter(|spec| spec.cmd != "taishi");
    let mut bound = others.filter_map(|spec| Some((&spec.name, player::preset(spec, timeout)?)));
    let Some((name, rules)) = bound.next() else { return Ok((Rules::Standard, None)) };
    if let Some((other, theirs)) = bound.find(|&(_, theirs)| theirs != rules) {
        bail!(
            "{name} plays the preset {rules} and {other} plays {theirs}, so either may forfeit a game over a rule. Choose one with --rules"
        );
    }
    Ok((rules, Some(format!("{name} plays no other"))))
}
