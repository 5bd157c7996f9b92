//! The search's tunable parameters as options, in a build for tuning.

use anyhow::Result;
use taishi_search::TUNABLES;

/// A line for each tunable, in the form that `scripts/tune.py` reads.
pub(super) fn list() -> impl Iterator<Item = String> {
    TUNABLES.iter().map(|tunable| {
        format!(
            "info string tunable {} value {} step {}",
            tunable.name,
            tunable.value(),
            tunable.step
        )
    })
}

/// Sets a tunable, and says whether there was one of that name.
pub(super) fn set(name: &str, value: &str) -> Result<bool> {
    let Some(tunable) = TUNABLES.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    else {
        return Ok(false);
    };
    tunable.set(value.parse()?);
    Ok(true)
}
