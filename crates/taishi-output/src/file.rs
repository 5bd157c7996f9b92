//! Comparing a file with its new contents, and locking it.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read};
use std::path::Path;

/// Whether a file exists, and holds anything but these bytes. A file that cannot be read counts as
/// different.
pub(crate) fn would_change(path: &Path, new: impl Read) -> bool {
    if !path.exists() {
        return false;
    }
    let Ok(old) = File::open(path) else { return true };
    let old_bytes = BufReader::new(old).bytes().map(Result::ok);
    let new_bytes = BufReader::new(new).bytes().map(Result::ok);
    old_bytes.ne(new_bytes)
}

/// Tries to lock a file for as long as it is open, and says whether another process has it locked.
///
/// Only Unix locks here. Other systems' locks are mandatory, and would shut out readers.
pub fn is_locked_by_another(file: &File) -> bool {
    cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Locks a file that we have just made, so that no other process can have locked it yet. The test
/// `is_locked_by_another` takes the lock as its side effect.
pub(crate) fn lock_new_file(file: &File) {
    let _ = is_locked_by_another(file);
}
