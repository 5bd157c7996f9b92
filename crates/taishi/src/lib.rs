//! The `taishi` binary. It is a library only so that fuzz targets can reach its parsers.

mod cli;
mod io;
mod protocol;
mod serve;

#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "fuzz")]
pub use protocol::fuzz;
