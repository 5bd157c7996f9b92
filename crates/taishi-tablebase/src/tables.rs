//! A set of tables, and the way from any placement to the slab that is stored for it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use taishi_core::{Color, Rules};

use crate::format::built_in;
use crate::format::file::{EXTENSION, TableFile};
use crate::index::cells::Cells;
use crate::index::placement::Placement;
use crate::index::slab::{self, Slab};
use crate::{Error, Name, Value};

/// Solved endings. The default has those of three pieces, which are built in. Cloning is cheap.
///
/// A file that proves damaged is dropped from the set. That is a fault, which goes to the
/// [listener](Self::on_fault), or else waits to be [taken](Self::take_faults).
#[derive(Clone)]
pub struct Tables(Arc<Set>);

struct Set {
    /// Each with whether it has been dropped.
    files: HashMap<Name, (TableFile, AtomicBool)>,
    in_folder: Vec<Name>,
    faults: Mutex<Vec<Error>>,
    listener: OnceLock<fn(Error)>,
    /// The presets that have tables, and those whose lack of any has been told of.
    settled: Mutex<HashSet<Rules>>,
    told_of_gap: AtomicBool,
}

impl Tables {
    fn new(in_folder: Vec<TableFile>, faults: Vec<Error>) -> Self {
        let (mut names, mut files) = (Vec::new(), HashMap::new());
        for file in in_folder {
            if let Entry::Vacant(place) = files.entry(file.name) {
                names.push(file.name);
                place.insert((file, AtomicBool::new(false)));
            }
        }
        names.sort_by_key(|name| (name.material.pieces(), std::cmp::Reverse(name.material)));
        let mut settled: HashSet<_> = names.iter().map(|name| name.rules).collect();
        settled.extend(settled.contains(&Rules::Standard).then_some(Rules::FairyStockfish));
        let (faults, settled) = (faults.into(), settled.into());
        let (listener, told_of_gap) = (OnceLock::new(), false.into());
        Self(Arc::new(Set { files, in_folder: names, faults, listener, settled, told_of_gap }))
    }

    /// The tables in a folder, of every preset, and the built-in ones.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_all([folder])
    }

    /// The same for several folders. A table that two have is taken from the first.
    pub fn open_all(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let (mut files, mut faults) = (Vec::new(), Vec::new());
        for folder in folders {
            let listing = std::fs::read_dir(&folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut paths: Vec<_> =
                listing.map_err(|error| Error::system(folder.as_ref(), &error))?;
            paths.retain(|path| path.extension().is_some_and(|ending| ending == EXTENSION));
            // macOS leaves a hidden twin of each file on a shared disk.
            paths.retain(|path| {
                path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
            });
            paths.sort();
            for path in paths {
                match TableFile::open(&path) {
                    Ok(file) => files.push(file),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        Ok(Self::new(files, faults))
    }

    /// Makes it a [fault](Self::take_faults), once, if the folder has tables but none for this preset.
    pub fn expect(&self, rules: Rules) {
        if let Some(&other) = self.names().first()
            && self.0.settled.lock().is_ok_and(|mut settled| settled.insert(rules))
        {
            self.tell_of_lack(other, rules);
        }
    }

    /// Names the folder that has the `other` table.
    fn tell_of_lack(&self, other: Name, rules: Rules) {
        let folder = self.0.files[&other].0.path.parent().unwrap_or(Path::new("."));
        self.report(Error::OtherPreset { folder: folder.display().to_string(), rules });
    }

    fn report(&self, fault: Error) {
        match self.0.listener.get() {
            Some(listener) => listener(fault),
            None => _ = self.0.faults.lock().map(|mut faults| faults.push(fault)),
        }
    }

    /// Gives the faults so far to a function, and each later one at once, on the thread that meets it.
    pub fn on_fault(&self, listener: fn(Error)) {
        self.0.listener.get_or_init(|| listener);
        self.take_faults().into_iter().for_each(listener);
    }

    /// The tables that the folder has, smallest first.
    pub fn names(&self) -> &[Name] {
        &self.0.in_folder
    }

    /// How many of them were made for a preset.
    pub fn count(&self, rules: Rules) -> usize {
        self.names().iter().filter(|name| name.rules == rules).count()
    }

    /// It tells this set from any with other contents, and changes when a file is dropped. There is none if no
    /// file is in use.
    pub fn checksum(&self) -> Option<u32> {
        let usable = self.0.files.values().filter(|(_, is_dropped)| !is_dropped.load(Relaxed));
        usable.map(|(file, _)| file.checksum).reduce(u32::wrapping_add)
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

    /// The file that has a table's values: its own, or else its [stand-in](Name::stand_in).
    pub(crate) fn source(&self, name: Name) -> Result<&TableFile, Error> {
        self.file(name).or_else(|missing| {
            let standard = Name { rules: Rules::Standard, ..name };
            match name.stand_in() {
                Some(other) => return self.file(other).or(Err(missing)),
                None if name.rules == Rules::FairyStockfish
                    && self.0.files.contains_key(&standard)
                    && !self.0.told_of_gap.swap(true, Relaxed) =>
                {
                    self.tell_of_lack(standard, name.rules);
                }
                None => {}
            }
            Err(missing)
        })
    }

    fn drop_file(&self, name: Name, fault: &Error) {
        let is_news =
            self.0.files.get(&name).is_some_and(|(_, is_dropped)| !is_dropped.swap(true, Relaxed));
        if is_news {
            self.report(fault.clone());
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
        let file = self.source(name)?;
        let mut slab = file.slab(number, mover).or_else(|fault| {
            self.drop_file(file.name, &fault);
            built_in::file(name).ok_or(fault)?.slab(number, mover)
        })?;
        if file.name.rules != rules {
            slab::draw_perpetual_checks(&mut slab);
        }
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
