//! The `taishi` binary. It is a library only so that fuzz targets can reach its parsers.

mod cli;
mod engine;
mod files;
mod lines;
mod network_file;
mod output;
mod protocol;

#[doc(hidden)]
pub use cli::main;
