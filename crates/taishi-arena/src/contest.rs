use std::path::PathBuf;
use std::time::Duration;

use taishi_tablebase::Tables;

use crate::{Openings, Settings};

/// A match: what decides its games, and how to go about playing them.
pub struct Match {
    pub settings: Settings,
    pub openings: Openings,
    /// A game ends as soon as these know its result.
    pub tables: Option<Tables>,
    pub concurrency: usize,
    /// How long to wait for an answer that no clock limits.
    pub timeout: Duration,
    pub folder: Option<PathBuf>,
    pub logs: Option<PathBuf>,
}
