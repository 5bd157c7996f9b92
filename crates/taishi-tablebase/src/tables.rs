//! A set of tables, and the way from any placement to the slab that is stored for it.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use taishi_core::{Color, Rules};

use crate::format::built_in;
use crate::format::file::TableFile;
use crate::index::placement::{Canonical, Placement};
use crate::index::position_set::PositionSet;
use crate::index::slab::{self, Slab};
use crate::name::EXTENSION;
use crate::{Error, Name, Value};

/// A set of endgame tablebases. The default set has the tables of three pieces, which are built in.
/// Cloning is cheap.
///
/// A file that proves damaged is dropped from the set. That is a fault, which goes to the
/// [listener](Self::on_fault), or else waits to be [taken](Self::take_faults).
#[derive(Clone)]
pub struct Tables {
    shared: Arc<Shared>,
}

/// What all the clones of a set share.
struct Shared {
    files: HashMap<Name, FolderFile>,
    /// The names of those files, smallest first.
    names: Vec<Name>,
    /// The faults that have been neither passed to a listener nor taken.
    faults: Mutex<Vec<Error>>,
    listener: OnceLock<fn(Error)>,
    /// The presets that need no warning, because they have tables or have had their warning.
    presets_without_warning: Mutex<HashSet<Rules>>,
    /// Whether the user has been told that a table of `standard` cannot stand in for one of `fairy-stockfish`.
    has_warned_of_stand_in: AtomicBool,
}

/// A table that was found in a folder.
struct FolderFile {
    file: TableFile,
    /// Whether the file has proved damaged, and is no longer used.
    is_dropped: AtomicBool,
}

impl FolderFile {
    fn if_usable(&self) -> Option<&TableFile> {
        (!self.is_dropped.load(Relaxed)).then_some(&self.file)
    }
}

impl Tables {
    /// Makes a set from the files that were found. If two files have the same name, the first is
    /// kept.
    fn new(found: Vec<TableFile>, faults: Vec<Error>) -> Self {
        let mut names = Vec::new();
        let mut files = HashMap::new();
        for file in found {
            if let Entry::Vacant(place) = files.entry(file.name) {
                names.push(file.name);
                place.insert(FolderFile { file, is_dropped: AtomicBool::new(false) });
            }
        }
        names.sort_by_key(|name| (name.material.pieces(), Reverse(name.material)));

        let mut presets_served: HashSet<_> = names.iter().map(|name| name.rules).collect();
        if presets_served.contains(&Rules::Standard) {
            // Most tables of `standard` stand in for those of this preset.
            presets_served.insert(Rules::FairyStockfish);
        }
        let shared = Shared {
            files,
            names,
            faults: Mutex::new(faults),
            listener: OnceLock::new(),
            presets_without_warning: Mutex::new(presets_served),
            has_warned_of_stand_in: AtomicBool::new(false),
        };
        Self { shared: Arc::new(shared) }
    }

    /// The tables in a folder, of every preset, and the built-in ones.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_all([folder])
    }

    /// The tables in several folders. A table that two of them have is taken from the first.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut files = Vec::new();
        let mut faults = Vec::new();
        for folder in folders {
            let folder = folder.as_ref();
            for path in table_paths(folder).map_err(|error| Error::system(folder, &error))? {
                match TableFile::open(&path) {
                    Ok(file) => files.push(file),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        Ok(Self::new(files, faults))
    }

    /// The tables that the folders have, smallest first. The built-in ones are not listed.
    pub fn names(&self) -> &[Name] {
        &self.shared.names
    }

    /// How many of the folders' tables were made for a preset.
    pub fn count(&self, rules: Rules) -> usize {
        self.names().iter().filter(|name| name.rules == rules).count()
    }

    /// A checksum that distinguishes this set from a set with other contents, and changes when a
    /// file is dropped. It is `None` if only the built-in tables are in use.
    pub fn checksum(&self) -> Option<u32> {
        let usable = self.shared.files.values().filter_map(FolderFile::if_usable);
        usable.map(|file| file.checksum).reduce(u32::wrapping_add)
    }

    /// The most pieces that a table has.
    pub fn max_pieces(&self) -> usize {
        self.names().last().map_or(built_in::PIECES, |name| name.material.pieces())
    }
}

/// Telling the user of faults.
impl Tables {
    /// Passes the faults so far to `listener`. Each later fault is passed at once, on the thread
    /// that meets it.
    pub fn on_fault(&self, listener: fn(Error)) {
        self.shared.listener.get_or_init(|| listener);
        for fault in self.take_faults() {
            listener(fault);
        }
    }

    /// The faults that have been met since the last call.
    pub fn take_faults(&self) -> Vec<Error> {
        let Ok(mut faults) = self.shared.faults.lock() else { return Vec::new() };
        std::mem::take(&mut faults)
    }

    /// Reports a [fault](Self::take_faults), once, if the folders have tables but no table for this
    /// rule preset.
    pub fn warn_if_preset_is_missing(&self, rules: Rules) {
        let Some(&any_table) = self.names().first() else { return };
        let presets = &self.shared.presets_without_warning;
        let needs_warning = presets.lock().is_ok_and(|mut presets| presets.insert(rules));
        if needs_warning {
            self.report_missing_preset(any_table, rules);
        }
    }

    /// Reports that the folder which has the table `present` lacks tables for `rules`.
    fn report_missing_preset(&self, present: Name, rules: Rules) {
        let folder = self.shared.files[&present].file.path.parent().unwrap_or(Path::new("."));
        self.report(Error::OtherPreset { folder: folder.display().to_string(), rules });
    }

    fn report(&self, fault: Error) {
        if let Some(listener) = self.shared.listener.get() {
            listener(fault);
        } else if let Ok(mut faults) = self.shared.faults.lock() {
            faults.push(fault);
        }
    }

    /// Stops using a damaged file. Of the threads that meet the fault, only the first reports it.
    fn drop_file(&self, name: Name, fault: &Error) {
        let Some(file) = self.shared.files.get(&name) else { return };
        let was_dropped = file.is_dropped.swap(true, Relaxed);
        if !was_dropped {
            self.report(fault.clone());
        }
    }
}

/// Finding values.
impl Tables {
    /// The folder's file of exactly this name, or else the built-in one.
    pub(crate) fn file(&self, name: Name) -> Result<&TableFile, Error> {
        let in_folder = self.shared.files.get(&name).and_then(FolderFile::if_usable);
        in_folder
            .or_else(|| built_in::file(name))
            .ok_or_else(|| Error::Missing { name: name.to_string() })
    }

    /// The file that has a table's values: its own, or else its [stand-in](Name::stand_in).
    pub(crate) fn file_or_stand_in(&self, name: Name) -> Result<&TableFile, Error> {
        let missing = match self.file(name) {
            Ok(file) => return Ok(file),
            Err(missing) => missing,
        };
        if let Some(stand_in) = name.stand_in() {
            return self.file(stand_in).or(Err(missing));
        }
        // Most tables of `standard` also serve `fairy-stockfish`, so a user who has this one would
        // expect it to. It cannot, so the user is warned, once.
        let standard = Name { rules: Rules::Standard, ..name };
        if name.rules == Rules::FairyStockfish && self.shared.files.contains_key(&standard) {
            let has_warned = self.shared.has_warned_of_stand_in.swap(true, Relaxed);
            if !has_warned {
                self.report_missing_preset(standard, name.rules);
            }
        }
        Err(missing)
    }

    /// The values of any placement. This reads the slab of the canonical placement, and undoes the
    /// symmetries.
    pub(crate) fn slab(
        &self,
        rules: Rules,
        placement: &Placement,
        mover: Color,
    ) -> Result<Box<Slab>, Error> {
        if placement.spares.is_empty() {
            let mut bare_kings = slab::filled(Value::NONE);
            PositionSet::legal(placement, mover).assign(&mut bare_kings, Value::DRAW);
            return Ok(bare_kings);
        }
        let (material, is_flipped) = placement.material();
        let Canonical { number, is_mirrored } =
            if is_flipped { placement.flipped().canonical() } else { placement.canonical() };
        let stored_mover = if is_flipped { !mover } else { mover };

        let mut slab = self.stored_slab(Name { material, rules }, number, stored_mover)?;
        if is_mirrored {
            slab::mirror(&mut slab);
        }
        if is_flipped {
            slab::flip(&mut slab);
        }
        Ok(slab)
    }

    /// The slab of the canonical placement with this number.
    fn stored_slab(&self, name: Name, number: u32, mover: Color) -> Result<Box<Slab>, Error> {
        let file = self.file_or_stand_in(name)?;
        let mut slab = match file.slab(number, mover) {
            Ok(slab) => slab,
            Err(fault) => {
                self.drop_file(file.name, &fault);
                built_in::file(name).ok_or(fault)?.slab(number, mover)?
            }
        };
        let is_stand_in = file.name.rules != name.rules;
        if is_stand_in {
            slab::draw_perpetual_checks(&mut slab);
        }
        Ok(slab)
    }
}

/// The files of a folder that are named like tables, in order.
fn table_paths(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        // macOS leaves a hidden file of metadata (`._NAME`) beside each file on a shared disk.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let path = entry.path();
        if !is_hidden && path.extension().is_some_and(|extension| extension == EXTENSION) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

impl Default for Tables {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

/// Says how many tables the folders have, as in `134 tables for standard, 11 for bare-king`.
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
        for (count, rules) in counts {
            write!(f, ", {count} for {rules}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tables").field(&self.names()).finish()
    }
}
