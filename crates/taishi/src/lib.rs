//! The `taishi` binary. It is a library only so that fuzz targets can reach its parsers.

mod analysis;
mod cli;
mod engine;
mod files;
#[cfg(fuzzing)]
pub mod fuzz;
mod kif_output;
mod lines;
mod network_file;
mod output;
mod position_stream;
mod protocol;
mod record_stream;
mod review;
mod serve;

#[doc(hidden)]
pub use cli::main;
