//! Small questions about one file.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Read};
use std::path::Path;

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether a file exists, and holds anything but these bytes.
pub(crate) fn would_change(path: &Path, new: impl Read) -> bool {
    let bytes = |input| BufReader::<Box<dyn Read + '_>>::new(input).bytes().map(Result::ok);
    path.exists()
        && !File::open(path).is_ok_and(|old| bytes(Box::new(old)).eq(bytes(Box::new(new))))
}

/// Locks a file for as long as it is open, unless another process has. Only Unix does so: other
/// systems' locks are mandatory, and would shut out readers.
pub fn is_locked_by_another(file: &File) -> bool {
    cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}
