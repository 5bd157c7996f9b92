//! A set of tables, and the way from any placement to the slab that is stored for it.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use taishi_core::{Color, Rules};

use crate::cells::Cells;
use crate::file::{EXTENSION, TableFile};
use crate::placement::Placement;
use crate::slab::{self, Slab};
use crate::{Error, Name, Value, built_in};

/// Solved endings. The default has those of three pieces, which are built in. Cloning is cheap.
///
/// A file that proves damaged is dropped from the set, and [`take_faults`](Self::take_faults)
/// names it.
#[derive(Clone)]
pub struct Tables(Arc<Set>);

struct Set {
    /// Each with whether it has been dropped.
    files: HashMap<Name, (TableFile, AtomicBool)>,
    in_folder: Vec<Name>,
    faults: Mutex<Vec<Error>>,
}

impl Tables {
    fn new(in_folder: Vec<TableFile>, faults: Vec<Error>) -> Self {
        let mut names: Vec<_> = in_folder.iter().map(|file| file.name).collect();
        names.sort_by_key(|name| (name.material.pieces(), std::cmp::Reverse(name.material)));
        let files =
            in_folder.into_iter().map(|file| (file.name, (file, AtomicBool::new(false)))).collect();
        Self(Arc::new(Set { files, in_folder: names, faults: faults.into() }))
    }

    /// The tables in a folder, of every preset, and the built-in ones.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let listing = std::fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = listing.map_err(|error| Error::system(folder, &error))?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == EXTENSION));
        paths.sort();
        let (mut files, mut faults) = (Vec::new(), Vec::new());
        for path in paths {
            match TableFile::open(&path) {
                Ok(file) => files.push(file),
                Err(fault) => faults.push(fault),
            }
        }
        Ok(Self::new(files, faults))
    }

    /// The tables that the folder has, smallest first.
    pub fn names(&self) -> &[Name] {
        &self.0.in_folder
    }

    /// How many of them were made for a preset.
    pub fn count(&self, rules: Rules) -> usize {
        self.names().iter().filter(|name| name.rules == rules).count()
    }

    /// The most pieces that a table has.
    pub fn max_pieces(&self) -> usize {
        self.names().last().map_or(built_in::PIECES, |name| name.material.pieces())
    }

    /// The files that have been found unusable since the last call.
    pub fn take_faults(&self) -> Vec<Error> {
        self.0.faults.lock().map(|mut faults| std::mem::take(&mut *faults)).unwrap_or_default()
    }

    /// The folder's file, or else the built-in one.
    pub(crate) fn file(&self, name: Name) -> Result<&TableFile, Error> {
        let usable = self.0.files.get(&name).filter(|(_, is_dropped)| !is_dropped.load(Relaxed));
        usable
            .map(|(file, _)| file)
            .or_else(|| built_in::file(name))
            .ok_or_else(|| Error::Missing { name: name.to_string() })
    }

    fn drop_file(&self, name: Name, fault: &Error) {
        let is_news =
            self.0.files.get(&name).is_some_and(|(_, is_dropped)| !is_dropped.swap(true, Relaxed));
        if is_news && let Ok(mut faults) = self.0.faults.lock() {
            faults.push(fault.clone());
        }
    }

    /// The values of a placement, as it stands.
    pub(crate) fn slab(
        &self,
        rules: Rules,
        placement: &Placement,
        mover: Color,
    ) -> Result<Box<Slab>, Error> {
        if placement.0.is_empty() {
            let mut bare_kings = slab::filled(Value::NONE);
            Cells::legal(placement, mover).mark(&mut bare_kings, Value::DRAW);
            return Ok(bare_kings);
        }
        let (material, is_flipped) = placement.material();
        let ((number, is_mirrored), mover) = if is_flipped {
            (placement.flipped().stored(), !mover)
        } else {
            (placement.stored(), mover)
        };
        let name = Name { material, rules };
        let mut slab = self.file(name)?.slab(number, mover).or_else(|fault| {
            self.drop_file(name, &fault);
            built_in::file(name).ok_or(fault)?.slab(number, mover)
        })?;
        if is_mirrored {
            slab::mirror(&mut slab);
        }
        if is_flipped {
            slab::flip(&mut slab);
        }
        Ok(slab)
    }
}

impl Default for Tables {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

/// How many tables the folder has, as in `134 tables for standard, 11 for bare-king`.
impl fmt::Display for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = Rules::ALL
            .iter()
            .map(|&rules| (self.count(rules), rules))
            .filter(|&(count, _)| count > 0);
        match counts.next() {
            None => f.write_str("no tables")?,
            Some((1, rules)) => write!(f, "1 table for {rules}")?,
            Some((count, rules)) => write!(f, "{count} tables for {rules}")?,
        }
        counts.try_for_each(|(count, rules)| write!(f, ", {count} for {rules}"))
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tables").field(&self.names()).finish()
    }
}
