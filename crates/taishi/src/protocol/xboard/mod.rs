//! XBoard's protocol, version 2.

mod clock;
mod command;
mod session;
mod speech;

#[cfg(feature = "fuzz")]
pub(super) use command::Command;
pub(super) use session::Session;
