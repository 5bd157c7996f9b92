//! What the user says about each engine.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use taishi_core::{excerpt, is_same_option};

use crate::error::{Error, Result};
use crate::keys;
use crate::limit::{Limit, milliseconds};

const KNOWN_KEYS: &str = "cmd, arg, args, dir, name, proto, option.NAME, tc, byoyomi, movetime, nodes, depth, ponder, timemargin";
const DEFAULT_TIME_MARGIN_MS: u64 = 20;
/// The `cmd` that means the running program, whether or not it is installed.
pub(crate) const THIS_PROGRAM: &str = "taishi";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Usi,
    Uci,
    Xboard,
}

/// An engine's keys, from `--engine` and `--each`. The fields are named as the keys are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSpec {
    /// The engine's name in the records and the results. No two engines of a match have the same
    /// name.
    pub name: String,
    pub(crate) cmd: String,
    pub(crate) args: Vec<String>,
    pub(crate) dir: Option<String>,
    pub(crate) proto: Protocol,
    pub(crate) options: BTreeMap<String, String>,
    #[serde(flatten)]
    pub(crate) limit: Limit,
    /// By how many milliseconds the engine may overstep its clock.
    pub(crate) timemargin: u64,
    /// Whether the engine may think on its opponent's time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) ponder: bool,
}

impl EngineSpec {
    /// Reads each engine's keys, which override the common keys in `each`. If fewer than two
    /// engines are given, Taishi fills the empty places.
    pub fn parse_all(engines: &[String], each: &[String]) -> Result<Vec<Self>> {
        let mut common =
            Self { timemargin: DEFAULT_TIME_MARGIN_MS, limit: Limit::DEFAULT, ..Self::default() };
        common.apply(&each.join(" ")).map_err(|error| error.at("--each"))?;
        let mut specs: Vec<Self> = Vec::new();
        for index in 0..engines.len().max(2) {
            let mut spec = common.clone();
            let text = engines.get(index).map_or("", String::as_str);
            spec.apply(text)
                .and_then(|()| spec.limit.check())
                .map_err(|error| error.at(format!("engine {}", index + 1)))?;
            if spec.cmd.is_empty() {
                spec.cmd = THIS_PROGRAM.into();
            }
            if spec.name.is_empty() {
                spec.name = unused_name(&spec.cmd, &specs);
            }
            if is_taken(&spec.name, &specs) {
                return Err(Error::Invalid(format!(
                    "two engines are named '{}'",
                    excerpt(&spec.name)
                )));
            }
            specs.push(spec);
        }
        Ok(specs)
    }

    /// The threads that the engine's options ask for.
    pub(crate) fn threads(&self) -> usize {
        let is_threads =
            |name: &str| ["Threads", "cores"].iter().any(|known| is_same_option(known, name));
        let asked = self.options.iter().find(|(name, _)| is_threads(name));
        asked.and_then(|(_, value)| value.parse().ok()).unwrap_or(1)
    }

    /// Sets each key of a list.
    fn apply(&mut self, text: &str) -> Result<()> {
        // An engine's own limit replaces the whole common limit. Otherwise an engine that is given
        // `nodes=1000`, for example, would also keep the common clock.
        let mut limit = Limit::default();
        let mut has_limit = false;
        for (key, value) in keys::pairs(text)? {
            if format!("{key}{value}").contains(char::is_control) {
                return Err(Error::Invalid(format!("{} has a control character", excerpt(&key))));
            }
            match key.as_str() {
                "cmd" => self.cmd = value,
                "arg" => self.args.push(value),
                "args" => self.args.extend(keys::words(&value)?),
                "dir" => self.dir = Some(value),
                "name" => self.name = value,
                "timemargin" => self.timemargin = milliseconds(&key, &value)?,
                "ponder" => {
                    self.ponder = value.to_lowercase().parse().map_err(|cause| {
                        let shown = excerpt(&value);
                        Error::Invalid(format!(
                            "ponder must be true or false, not '{shown}': {cause}"
                        ))
                    })?;
                }
                "proto" => {
                    self.proto = match value.to_lowercase().as_str() {
                        "usi" => Protocol::Usi,
                        "uci" => Protocol::Uci,
                        "xboard" | "cecp" => Protocol::Xboard,
                        _ => {
                            return Err(Error::Invalid(format!(
                                "proto must be usi, uci or xboard, not '{}'",
                                excerpt(&value)
                            )));
                        }
                    }
                }
                _ if limit.set(&key, &value)? => has_limit = true,
                _ => {
                    let name = key.strip_prefix("option.").ok_or_else(|| {
                        Error::Invalid(format!("unknown key '{}': use {KNOWN_KEYS}", excerpt(&key)))
                    })?;
                    self.options.insert(name.to_owned(), value);
                }
            }
        }
        if has_limit {
            self.limit = limit;
        }
        Ok(())
    }
}

fn is_taken(name: &str, others: &[EngineSpec]) -> bool {
    others.iter().any(|other| other.name == name)
}

/// The program's file name, with `-2`, `-3` and so on if another engine has that name.
fn unused_name(cmd: &str, others: &[EngineSpec]) -> String {
    let program = Path::new(cmd).file_name().unwrap_or_default().to_string_lossy();
    let mut name = program.to_string();
    let mut number = 1;
    while is_taken(&name, others) {
        number += 1;
        name = format!("{program}-{number}");
    }
    name
}
