//! The commands other than the engine.

mod analyse;
mod books;
mod copies;
#[cfg(unix)]
mod fair_matches;
#[cfg(unix)]
mod files;
mod fronts;
mod library;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod matches;
mod mates;
#[cfg(unix)]
mod no_swap;
mod openings;
mod origins;
mod pondering;
#[cfg(unix)]
mod ratings;
mod records;
mod resuming;
mod review;
mod serve;
mod stats;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod training;
