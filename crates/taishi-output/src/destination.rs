//! Putting a finished result in place, without losing it or anybody else's work.
//!
//! A result is first written to a *spool*: an anonymous temporary file, which vanishes however the
//! program ends. Once the result is complete, it is copied to a hidden *draft* beside its
//! destination, and the draft is renamed.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, IntoInnerError, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::Inputs;
use crate::error::{Error, OrCannot, Result};
use crate::file::{lock_new_file, would_change};

/// The longest file extension that is copied to the name of a rescued draft. A longer suffix is not
/// treated as an extension.
const MAX_EXTENSION_BYTES: usize = 15;

/// A file's length and time of change, which show whether someone else has written to it.
#[derive(PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: SystemTime,
}

/// The stamp that a file has now, or `None` if there is no file.
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some(Stamp { length: metadata.len(), modified: metadata.modified().ok()? })
}

/// Checks, before any work, that a file can be written and is no input.
pub fn check_replaceable(path: &Path, inputs: &Inputs) -> Result<Destination> {
    inputs.protect_from(path)?;
    Destination::new(path)
}

/// [Saves](Destination::save) a file at once.
pub fn replace<E: From<Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    Destination::new(path)?.save(write)
}

/// A file that is to be written, as it was when the work began.
pub struct Destination {
    /// The absolute path with its links followed, so that saving replaces the file and not a link to it.
    path: PathBuf,
    /// The file's stamp when we last looked at it or wrote it.
    stamp: Option<Stamp>,
}

impl Destination {
    /// Records a file's current state. This fails if the file is not writable, so that no work is
    /// wasted.
    pub fn new(path: &Path) -> Result<Self> {
        check_file(path)?;
        let target = follow_links(path).or_cannot("write", path)?;
        let destination = Self { stamp: stamp(&target), path: target };
        if !destination.folder().is_dir() {
            return Err(Error::unsuitable("write", path, "its folder does not exist"));
        }
        // Creating a file is the only sure test that the folder accepts new files.
        tempfile::tempfile_in(destination.folder()).or_cannot("write", path)?;
        Ok(destination)
    }

    /// The file that the name leads to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A new, empty spool. It is in the destination's folder, and so on the disk that must hold the result.
    pub(crate) fn spool(&self) -> Result<BufWriter<File>> {
        tempfile::tempfile_in(self.folder()).map(BufWriter::new).or_cannot("write", &self.path)
    }

    /// Replaces the file's contents with what `write` produces. A crash leaves either the old
    /// contents or the complete new contents. `write` may fail with the caller's own type of error.
    ///
    /// The replacement can be refused, for example if another program has written to the file
    /// meanwhile. The new contents are then kept in another file, which the error names.
    pub fn save<E: From<Error>>(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let contents = self.gather(write)?;
        Ok(self.save_from(contents)?)
    }

    /// Like [`save`](Self::save), for contents that are already complete.
    pub(crate) fn save_from(&mut self, contents: impl Read) -> Result<()> {
        let draft = self.draft(contents)?;
        match self.put_in_place(draft) {
            Ok(_) => Ok(()),
            Err(refusal) => Err(self.rescue(refusal)),
        }
    }

    /// Runs `write` into a spool, and gives the spool ready to be read from its start.
    pub(crate) fn gather<E: From<Error>>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<File, E> {
        let mut spool = self.spool()?;
        write(&mut spool)?;
        Ok(rewound(spool).or_cannot("write", &self.path)?)
    }

    /// Copies contents to a hidden file beside the destination, and waits until they are on the disk.
    pub(crate) fn draft(&self, contents: impl Read) -> Result<NamedTempFile> {
        self.write_draft(contents).or_cannot("write", &self.path)
    }

    fn write_draft(&self, mut contents: impl Read) -> io::Result<NamedTempFile> {
        // The `tempfile` crate's own way to create the file would let only its owner read it.
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        // The draft's name is short, since the destination's may be as long as a name can be.
        let mut draft =
            tempfile::Builder::new().prefix(".taishi-").make_in(self.folder(), create)?;
        if let Ok(old) = self.path.metadata() {
            inherit(draft.as_file(), &old);
        }
        io::copy(&mut contents, draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        Ok(draft)
    }

    /// Gives a draft the destination's name, unless another program has written there meanwhile.
    ///
    /// It returns the new file, which stays locked for as long as it is kept open. It returns `None` if
    /// the old file could not be replaced, and has been filled with the draft's contents instead.
    pub(crate) fn put_in_place(
        &mut self,
        mut draft: NamedTempFile,
    ) -> Result<Option<File>, Refusal> {
        if self.has_changed() {
            if self.holds_other_contents(&mut draft) {
                let cause = Error::ChangedMeanwhile(self.path.clone());
                return Err(Refusal { draft, cause });
            }
            // Nothing would be lost: the file is gone, or a second run has had the same result.
            self.stamp = stamp(&self.path);
        }
        lock_new_file(draft.as_file());
        let renamed = if self.stamp.is_some() {
            draft.persist(&self.path)
        } else {
            draft.persist_noclobber(&self.path)
        };
        let file = match renamed {
            Ok(file) => Some(file),
            // Another program has made the file since we looked, so we must look again.
            Err(failure)
                if failure.error.kind() == ErrorKind::AlreadyExists && self.has_changed() =>
            {
                return self.put_in_place(failure.file);
            }
            // A file that is itself a mount point, as in a container, cannot be replaced by
            // renaming. Its contents can still be overwritten.
            Err(mut failure) => {
                if let Err(error) = self.fill_from(&mut failure.file) {
                    let cause = Error::cannot("write", &self.path, error);
                    return Err(Refusal { draft: failure.file, cause });
                }
                None
            }
        };
        self.stamp = stamp(&self.path);
        Ok(file)
    }

    /// Whether the file has been made, written or removed since we last looked.
    fn has_changed(&self) -> bool {
        stamp(&self.path) != self.stamp
    }

    /// Whether the file exists, and is not known to hold the same bytes as the draft.
    fn holds_other_contents(&self, draft: &mut NamedTempFile) -> bool {
        self.path.exists() && (draft.rewind().is_err() || would_change(&self.path, draft))
    }

    /// Copies a draft into the destination's own file. Unlike renaming, this is not safe from a crash.
    fn fill_from(&self, draft: &mut NamedTempFile) -> io::Result<()> {
        draft.rewind()?;
        let mut file = File::create(&self.path)?;
        io::copy(draft, &mut file)?;
        file.sync_all()
    }

    /// Keeps a refused draft under a name that is not hidden, with the destination's extension.
    /// Returns the refusal's cause, with that name added.
    fn rescue(&self, Refusal { draft, cause }: Refusal) -> Error {
        let hidden = draft.path().file_name().unwrap_or_default().to_string_lossy();
        let ending = self
            .path
            .extension()
            .filter(|ending| ending.len() <= MAX_EXTENSION_BYTES)
            .unwrap_or_default();
        let visible = self.folder().join(hidden.trim_start_matches('.')).with_extension(ending);
        match draft.persist(&visible) {
            Ok(_) => Error::Rescued { kept_in: visible, cause: Box::new(cause) },
            Err(_) => cause,
        }
    }
}

/// Checks that a path names an ordinary file that we may write, or one that does not exist yet.
fn check_file(path: &Path) -> Result<()> {
    let refuse = |reason| Err(Error::unsuitable("write", path, reason));
    match path.metadata() {
        Ok(existing) if !existing.is_file() => refuse("it is not an ordinary file"),
        Ok(existing) if existing.permissions().readonly() => refuse("it is read-only"),
        Ok(_) => File::options().write(true).open(path).map(drop).or_cannot("write", path),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            if names_a_folder { refuse("it names a folder") } else { Ok(()) }
        }
        Err(error) => Err(Error::cannot("write", path, error)),
    }
}

/// The absolute path of the file that a name leads to, even if that file does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Ok(existing);
    }
    match path.read_link() {
        // A link's target is relative to the folder that the link is in.
        Ok(target) => std::path::absolute(path.with_file_name(target)),
        Err(_) => std::path::absolute(path),
    }
}

/// A draft that could not take its place, and why not. Dropping it deletes the draft.
pub(crate) struct Refusal {
    draft: NamedTempFile,
    pub(crate) cause: Error,
}

/// Flushes a spool, and gives its file ready to be read from the start.
pub(crate) fn rewound(spool: BufWriter<File>) -> io::Result<File> {
    let mut file = spool.into_inner().map_err(IntoInnerError::into_error)?;
    file.rewind()?;
    Ok(file)
}

/// Gives a new file the owner and the permissions of the old file, as far as the system and its
/// disk allow.
fn inherit(new: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }
    let _ = new.set_permissions(old.permissions());
}
