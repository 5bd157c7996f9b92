//! An outside engine, whichever protocol it speaks.

mod contract;
mod guard;
mod offer;
mod pace;
mod process;
mod usi;
mod xboard;

use std::fs::File;
use std::time::Duration;

use anyhow::Result;
use taishi_core::Rules;

use crate::spec::Protocol;
use crate::{EngineSpec, Settings};
pub(crate) use contract::{Fault, Player, Turn};

/// Starts an engine and sets it up for the match. It gets `timeout` for each answer that is not a move.
pub(crate) fn start(
    spec: &EngineSpec,
    settings: &Settings,
    timeout: Duration,
    log: Option<File>,
) -> Result<Box<dyn Player>> {
    let offered = [("Rules", settings.rules.clone()), ("MaxPlies", settings.max_plies.to_string())];
    Ok(match spec.proto {
        Protocol::Usi | Protocol::Uci => {
            Box::new(usi::Engine::start(spec, &offered, timeout, log)?)
        }
        Protocol::Xboard => Box::new(xboard::Engine::start(spec, &offered, timeout, log)?),
    })
}

/// The one preset that an engine plays, if its greeting shows that. One that cannot start is left for
/// the match to tell of, which has a log.
pub(crate) fn preset(spec: &EngineSpec, timeout: Duration) -> Option<Rules> {
    let (engine, offer): (Box<dyn Player>, _) = match spec.proto {
        Protocol::Usi | Protocol::Uci => usi::Engine::greet(spec, timeout, None)
            .map(|(engine, offer)| (Box::new(engine) as _, offer)),
        Protocol::Xboard => xboard::Engine::greet(spec, timeout, None)
            .map(|(engine, offer)| (Box::new(engine) as _, offer)),
    }
    .ok()?;
    engine.quit();
    offer.preset(spec.proto == Protocol::Uci)
}
