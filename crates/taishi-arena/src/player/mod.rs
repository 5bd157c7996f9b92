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

use taishi_core::Rules;

use crate::spec::Protocol;
use crate::{EngineSpec, Settings};
pub(crate) use contract::{Fault, GameResult, Player, Turn};
use contract::{Greeted, StartError};
use process::Process;

/// Starts an engine and sets it up for the match. It gets `timeout` for each answer that is not a move.
pub(crate) fn start(
    spec: &EngineSpec,
    settings: &Settings,
    timeout: Duration,
    log: Option<File>,
) -> Result<Box<dyn Player>, StartError> {
    let defaults =
        [("Rules", settings.rules.clone()), ("MaxPlies", settings.max_plies.to_string())];
    let (mut player, offer) = greet(spec, timeout, log)?;
    player.set_up(spec, &offer, &defaults)?;
    Ok(player)
}

fn greet(spec: &EngineSpec, timeout: Duration, log: Option<File>) -> Result<Greeted, StartError> {
    match spec.proto {
        Protocol::Xboard => xboard::greet(Process::spawn(spec, log, xboard::classify)?, timeout),
        proto => usi::greet(Process::spawn(spec, log, usi::classify)?, proto, timeout),
    }
}

/// The only rule preset that an engine plays, if its greeting shows that. A failure to start is
/// ignored here, since the match will meet it again, and can log it.
pub(crate) fn only_preset(spec: &EngineSpec, timeout: Duration) -> Option<Rules> {
    let (engine, offer) = greet(spec, timeout, None).ok()?;
    engine.quit();
    offer.only_preset(spec.proto == Protocol::Uci)
}
