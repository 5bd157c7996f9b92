//! Replacing one file.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, ErrorKind, IntoInnerError, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

use crate::Inputs;

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The file that a name leads to, and a file with no name beside it.
pub(crate) fn prepare(path: &Path) -> Result<(PathBuf, File)> {
    let prepare = || {
        match path.metadata() {
            Ok(existing) => {
                ensure!(existing.is_file(), "it is not an ordinary file");
                ensure!(!existing.permissions().readonly(), "it is read-only");
                File::options().write(true).open(path)?;
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                ensure!(
                    !path.to_string_lossy().ends_with(std::path::is_separator),
                    "it names a folder"
                );
            }
            Err(error) => bail!(error),
        }
        let dangling = || {
            std::path::absolute(
                path.read_link().map_or(path.into(), |target| path.with_file_name(target)),
            )
        };
        let target = path.canonicalize().or_else(|_| dangling())?;
        let folder = target.parent().filter(|folder| folder.is_dir());
        let spool = tempfile::tempfile_in(folder.context("its folder does not exist")?)?;
        Ok((target, spool))
    };
    prepare().with_context(|| cannot_write(path))
}

/// Checks, before any work, that a file can be written and is no input. It gives the file that the
/// name leads to.
pub fn replaceable(path: &Path, inputs: &Inputs) -> Result<PathBuf> {
    inputs.protect_from(path)?;
    prepare(path).map(|(target, _)| target)
}

/// A crash leaves either the old file or the whole of the new.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    draft(path, write)?.commit().with_context(|| cannot_write(path))
}

/// The new contents of a file, ready to take its place.
pub(crate) fn draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<AtomicWriteFile> {
    let file = AtomicWriteFile::open(prepare(path)?.0).with_context(|| cannot_write(path))?;
    let mut file = BufWriter::new(file);
    write(&mut file)?;
    file.into_inner().map_err(IntoInnerError::into_error).with_context(|| cannot_write(path))
}

/// Locks a file for as long as it is open, unless another process has. Only Unix does so: other
/// systems' locks are mandatory, and would shut out readers.
pub fn is_locked_by_another(file: &File) -> bool {
    cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}
