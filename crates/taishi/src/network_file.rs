//! Loading a network that the user names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use taishi_search::{Evaluator, NetworkError};

/// Names the built-in network, in options and arguments.
pub(crate) const BUILT_IN: &str = "<built-in>";
/// Names the evaluation that plays before there is any network.
pub(crate) const HANDWRITTEN: &str = "handwritten";

pub(crate) fn read<T>(path: &Path, parse: fn(&[u8]) -> Result<T, NetworkError>) -> Result<T> {
    let load = || -> Result<T> {
        // Reading a pipe or a terminal could block for ever.
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let mut bytes = Vec::new();
        File::open(path)?.take(Evaluator::MAX_FILE_SIZE as u64).read_to_end(&mut bytes)?;
        Ok(parse(&bytes)?)
    };
    load().with_context(|| format!("cannot load the network {}", path.display()))
}

pub(crate) fn evaluator(name: &str) -> Result<Evaluator> {
    match name {
        "" | "<empty>" | BUILT_IN => Ok(Evaluator::default()),
        HANDWRITTEN => Ok(Evaluator::handwritten()),
        path => read(Path::new(path), Evaluator::from_bytes),
    }
}
