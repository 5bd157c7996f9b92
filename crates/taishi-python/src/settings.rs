//! An engine's settings, which are all that a pickle of the engine holds.
//!
//! A pool of processes unpickles the engine anew for each task. So a pickle names the engine's files and does not
//! contain them, and each process remembers what it has loaded.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use taishi_engine::{Disk, Files, Knowledge, Options};

use crate::arguments::value_error;
use crate::waiting;

/// How many sets of files a process remembers. A few engines may take turns, as when two networks are compared.
const REMEMBERED: usize = 4;

/// The arguments of `Engine`, after they have been checked.
#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) threads: usize,
    pub(crate) hash: Option<usize>,
    pub(crate) skill: u8,
    pub(crate) seed: Option<u64>,
    pub(crate) own_book: bool,
    pub(crate) book_margin: u32,
    pub(crate) sources: Sources,
}

impl Settings {
    pub(crate) fn options(&self) -> Options {
        Options {
            hash_megabytes: self.hash.unwrap_or(1),
            threads: self.threads,
            skill: self.skill.into(),
            own_book: self.own_book,
            book_margin: self.book_margin,
            ..Options::default()
        }
    }
}

/// Where an engine's [`Knowledge`] came from.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sources {
    network: Source,
    tables: Source,
    book: Source,
}

/// The name of a file or folder, and the checksum of what it held when it was loaded.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Source {
    name: String,
    checksum: Option<u32>,
}

impl Sources {
    /// Loads the network, tables and book that have these names, and warns of their faults.
    pub(crate) fn load(
        py: Python<'_>,
        network: &str,
        tables: &str,
        book: &str,
    ) -> PyResult<(Self, Knowledge)> {
        let knowledge = Knowledge::default()
            .with_network(network, &Disk)
            .and_then(|knowledge| knowledge.with_tables(tables, &Disk))
            .and_then(|knowledge| knowledge.with_book(book, &Disk))
            .map_err(value_error)?;
        waiting::warn_of_faulty_tables(py, knowledge.tables())?;
        knowledge.book_faults().iter().try_for_each(|fault| waiting::warn(py, fault))?;

        // The built-in book is no file, and so has no checksum.
        let book_checksum =
            Disk.read(book, Knowledge::MAX_BOOK_SIZE).ok().map(|bytes| crc32fast::hash(&bytes));
        let sources = Self {
            network: Source { name: absolute(network), checksum: knowledge.evaluator().checksum() },
            tables: Source {
                name: absolute_folders(tables),
                checksum: knowledge.tables().checksum(),
            },
            book: Source { name: absolute(book), checksum: book_checksum },
        };
        Ok((sources, knowledge))
    }

    /// Returns the same knowledge as these sources first gave. Files with other contents are refused, because some
    /// workers would then answer differently from the others, and nobody would know.
    pub(crate) fn reload(&self, py: Python<'_>) -> PyResult<Knowledge> {
        if let Some((_, knowledge)) = remembered().iter().find(|(sources, _)| sources == self) {
            return Ok(knowledge.clone());
        }
        let (found, knowledge) =
            Self::load(py, &self.network.name, &self.tables.name, &self.book.name)?;
        self.network.ensure_same("network", &found.network)?;
        self.tables.ensure_same("tablebase", &found.tables)?;
        self.book.ensure_same("book", &found.book)?;

        let mut remembered = remembered();
        remembered.push_front((self.clone(), knowledge.clone()));
        remembered.truncate(REMEMBERED);
        Ok(knowledge)
    }
}

impl Source {
    fn ensure_same(&self, kind: &str, found: &Self) -> PyResult<()> {
        if found.checksum == self.checksum {
            return Ok(());
        }
        Err(value_error(format!(
            "{}: this {kind} differs from the one that the engine was made with. \
             Give every machine the same files, or make a new Engine",
            self.name
        )))
    }
}

/// What this process has loaded for unpickled engines, newest first. The lock is held only together with the GIL,
/// and while no Python code runs, so a forked child never inherits it in its locked state.
fn remembered() -> MutexGuard<'static, VecDeque<(Sources, Knowledge)>> {
    static LOADED: Mutex<VecDeque<(Sources, Knowledge)>> = Mutex::new(VecDeque::new());
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file's name absolute, because a worker may have another working folder. A name that stands for something
/// built in is left as it is.
fn absolute(name: &str) -> String {
    match std::path::absolute(name) {
        Ok(path) if path.exists() && name != Knowledge::HANDWRITTEN => path.display().to_string(),
        _ => name.to_owned(),
    }
}

/// Does the same as [`absolute`] for one folder, or for several folders that are joined as in `PATH`.
fn absolute_folders(name: &str) -> String {
    if Path::new(name).is_dir() {
        return absolute(name);
    }
    let each = |folder: PathBuf| absolute(&folder.to_string_lossy());
    let joined = std::env::join_paths(std::env::split_paths(name).map(each));
    joined.map_or_else(|_| name.to_owned(), |joined| joined.display().to_string())
}
