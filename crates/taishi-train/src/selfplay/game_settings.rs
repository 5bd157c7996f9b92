//! All that decides a self-play game, beside its seed and its number.

use std::num::NonZeroU32;

use serde::{Serialize, Serializer};
use taishi_core::Rules;
use taishi_search::Evaluator;
use taishi_tablebase::Tables;

use super::starts::Starts;
use crate::settings::StoredSettings;

/// The settings of a run's games. A player is given no other settings, and the file of games stores all of
/// these. So a setting cannot change the games without being compared when a run is resumed.
///
/// Files may move, so the network, the tablebases and the start positions are stored as checksums of their
/// contents.
#[derive(Serialize)]
pub(super) struct GameSettings {
    /// The preset, which is the version of the rules. `taishi-record` reads this setting too, to know the rules
    /// of the games.
    #[serde(rename = "the preset", serialize_with = "preset_name")]
    pub(super) rules: Rules,
    #[serde(rename = "the number of nodes")]
    pub(super) nodes: u64,
    #[serde(rename = "the deep search")]
    pub(super) deep_search: Option<DeepSearch>,
    #[serde(rename = "the network", serialize_with = "network_checksum")]
    pub(super) evaluator: Evaluator,
    /// The oldest files identify their tablebases only by this count.
    #[serde(rename = "the number of tables")]
    pub(super) table_count: usize,
    #[serde(rename = "the set of starts")]
    pub(super) starts: Starts,
    #[serde(rename = "contested play")]
    pub(super) contested: bool,
    #[serde(rename = "the tables' checksum", serialize_with = "tables_checksum")]
    pub(super) tables: Tables,
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a field by reference")]
fn preset_name<S: Serializer>(rules: &Rules, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(rules)
}

fn network_checksum<S: Serializer>(evaluator: &Evaluator, out: S) -> Result<S::Ok, S::Error> {
    match evaluator.checksum() {
        Some(checksum) => out.serialize_str(&format!("one with checksum {checksum:08x}")),
        None => out.serialize_str("handwritten"),
    }
}

fn tables_checksum<S: Serializer>(tables: &Tables, serializer: S) -> Result<S::Ok, S::Error> {
    tables.checksum().map(|checksum| format!("{checksum:08x}")).serialize(serializer)
}

/// More nodes for a random sample of the positions. No new run has this setting. But earlier releases offered
/// it, and a run that such a release began keeps the setting when it is resumed.
#[derive(Clone, Copy)]
pub(super) struct DeepSearch {
    pub(super) nodes: u64,
    pub(super) one_in: NonZeroU32,
}

impl DeepSearch {
    pub(super) fn stored_in(settings: &StoredSettings) -> Option<Self> {
        let (nodes, one_in) = settings.get("the deep search")?.split_once(", one in ")?;
        Some(Self { nodes: nodes.parse().ok()?, one_in: one_in.parse().ok()? })
    }
}

impl Serialize for DeepSearch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{}, one in {}", self.nodes, self.one_in))
    }
}
