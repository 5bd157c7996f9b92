//! The commands that convert, draw and count games.

pub(crate) mod convert;
pub(crate) mod diagram;
pub(crate) mod png;
pub(crate) mod stats;
pub(crate) mod xboard_theme;
