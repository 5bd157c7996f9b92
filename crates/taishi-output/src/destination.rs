//! Putting a finished result in place, without losing it or anybody else's work.
//!
//! A result gathers in a spool, which is a file with no name and so vanishes however the program ends. Once it is
//! whole, it is copied to a hidden draft beside its destination, and the draft is renamed.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, IntoInnerError, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

use crate::Inputs;
use crate::file::{cannot_write, is_locked_by_another, would_change};

/// A file's length and time of change, or none if there is no file.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

/// Checks, before any work, that a file can be written and is no input.
pub fn replaceable(path: &Path, inputs: &Inputs) -> Result<Destination> {
    inputs.protect_from(path)?;
    Destination::new(path)
}

/// [Saves](Destination::save) a file at once.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    Destination::new(path)?.save(write)
}

/// A file that is to be written, as it was when the work began.
pub struct Destination {
    /// With its links followed.
    path: PathBuf,
    stamp: Stamp,
}

impl Destination {
    /// It fails if the file cannot be written.
    pub fn new(path: &Path) -> Result<Self> {
        let check = || {
            match path.metadata() {
                Ok(existing) => {
                    ensure!(existing.is_file(), "it is not an ordinary file");
                    ensure!(!existing.permissions().readonly(), "it is read-only");
                    File::options().write(true).open(path)?;
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
                    ensure!(!names_a_folder, "it names a folder");
                }
                Err(error) => bail!(error),
            }
            let dangling = || {
                let target =
                    path.read_link().map_or(path.into(), |target| path.with_file_name(target));
                std::path::absolute(target)
            };
            let path = path.canonicalize().or_else(|_| dangling())?;
            let destination = Self { stamp: stamp(&path), path };
            ensure!(destination.folder().is_dir(), "its folder does not exist");
            tempfile::tempfile_in(destination.folder())?;
            Ok(destination)
        };
        check().with_context(|| cannot_write(path))
    }

    /// The file that the name leads to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn spool(&self) -> Result<BufWriter<File>> {
        tempfile::tempfile_in(self.folder())
            .map(BufWriter::new)
            .with_context(|| cannot_write(&self.path))
    }

    /// Gives the file new contents. A crash leaves either the old ones or the whole of the new. If they cannot take
    /// its place, as when another program has written there meanwhile, they are kept in a file that the error names.
    pub fn save(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let contents = self.gather(write)?;
        self.save_from(contents)
    }

    /// The same, for contents that are whole already.
    pub(crate) fn save_from(&mut self, contents: impl Read) -> Result<()> {
        let draft = self.draft(contents)?;
        match self.put_in_place(draft) {
            Ok(_) => Ok(()),
            Err(refusal) => Err(self.rescue(refusal)),
        }
    }

    /// What `write` writes, ready to be read.
    pub(crate) fn gather(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<File> {
        let mut spool = self.spool()?;
        write(&mut spool)?;
        rewound(spool).with_context(|| cannot_write(&self.path))
    }

    /// The draft's name is short, since the destination's may be as long as a name can be.
    pub(crate) fn draft(&self, mut contents: impl Read) -> Result<NamedTempFile> {
        let mut make = || -> io::Result<NamedTempFile> {
            let create =
                |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
            let mut draft =
                tempfile::Builder::new().prefix(".taishi-").make_in(self.folder(), create)?;
            if let Ok(old) = self.path.metadata() {
                inherit(draft.as_file(), &old);
            }
            io::copy(&mut contents, draft.as_file_mut())?;
            draft.as_file().sync_all()?;
            Ok(draft)
        };
        make().with_context(|| cannot_write(&self.path))
    }

    /// Gives the file that now has the name. One that the draft has replaced is locked for as long as it is open.
    pub(crate) fn put_in_place(
        &mut self,
        mut draft: NamedTempFile,
    ) -> Result<Option<File>, Refusal> {
        if stamp(&self.path) != self.stamp {
            // Two runs of one command may well have the same result.
            let is_same =
                draft.rewind().is_ok() && self.path.exists() && !would_change(&self.path, &draft);
            if self.path.exists() && !is_same {
                return Err(Refusal { draft, cause: self.changed_meanwhile() });
            }
            self.stamp = stamp(&self.path);
        }
        is_locked_by_another(draft.as_file());
        let renamed = if self.stamp.is_some() {
            draft.persist(&self.path)
        } else {
            draft.persist_noclobber(&self.path)
        };
        let file = match renamed {
            Ok(file) => Some(file),
            Err(failure)
                if failure.error.kind() == ErrorKind::AlreadyExists
                    && stamp(&self.path) != self.stamp =>
            {
                return self.put_in_place(failure.file);
            }
            // No file can take the place of one that is mounted by itself, as in a container, but it can be filled.
            Err(mut failure) => match self.fill_from(&mut failure.file) {
                Ok(()) => None,
                Err(error) => {
                    let cause = anyhow!(error).context(cannot_write(&self.path));
                    return Err(Refusal { draft: failure.file, cause });
                }
            },
        };
        self.stamp = stamp(&self.path);
        Ok(file)
    }

    fn fill_from(&self, draft: &mut NamedTempFile) -> io::Result<()> {
        draft.rewind()?;
        let mut file = File::create(&self.path)?;
        io::copy(draft, &mut file)?;
        file.sync_all()
    }

    fn changed_meanwhile(&self) -> anyhow::Error {
        anyhow!(
            "{} has been changed by another program, and is left as that made it",
            self.path.display()
        )
    }

    /// Keeps a draft under a name that is not hidden, with the destination's ending.
    fn rescue(&self, Refusal { draft, cause }: Refusal) -> anyhow::Error {
        let hidden = draft.path().file_name().unwrap_or_default().to_string_lossy();
        let ending = self.path.extension().filter(|ending| ending.len() < 16).unwrap_or_default();
        let visible = self.folder().join(hidden.trim_start_matches('.')).with_extension(ending);
        match draft.persist(&visible) {
            Ok(_) => anyhow!("{cause:#}. This result is in {}", visible.display()),
            Err(_) => cause,
        }
    }
}

/// A draft that could not take its place.
pub(crate) struct Refusal {
    draft: NamedTempFile,
    pub(crate) cause: anyhow::Error,
}

pub(crate) fn rewound(spool: BufWriter<File>) -> io::Result<File> {
    let mut file = spool.into_inner().map_err(IntoInnerError::into_error)?;
    file.rewind()?;
    Ok(file)
}

/// Gives a new file the owner and the permissions of the old, as far as the system and its disk allow.
fn inherit(new: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }
    let _ = new.set_permissions(old.permissions());
}
